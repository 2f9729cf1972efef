#pragma once

#include <Sundog_Halo.hpp>
#include <Sundog_ParticleDomain.hpp>
#include <impl/kokkos/Sundog_PlanState.hpp>

#include <cstdint>

namespace Sundog {

/// Where a home particle was before a migration.
struct ParticleMove {
  int owner;     ///< a rank
  int index;     ///< its row there
  int image[3];  ///< the box vectors that were taken off its position, to put it into the box
};

/// Hands particles to the ranks whose cells they are in, however far away those are.
/// A repartition is `assign`, room for row_count() rows, and `move`.
template <class Exec = Kokkos::DefaultExecutionSpace>
class ParticleMigration {
 public:
  using Moves =
      Kokkos::View<const ParticleMove*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

  /// Collective.
  ParticleMigration(const Exec& exec, const Context& context, const HaloOptions& options = {});

  /// Collective. Puts the first `home_count` positions into the box, and finds their owners. They
  /// are floats or doubles in three or more columns. The domain's cutoff, shell and slack do not
  /// count. Bad input throws on all ranks, and changes no position.
  void assign(const Exec& exec, const ParticleDomain& domain, const Field& positions,
              std::int64_t home_count);

  /// The rows that `move` needs: those that were at home, and those that arrive.
  std::int64_t row_count() const;

  /// After the move.
  std::int64_t home_count() const;

  /// Collective. Moves the rows of these fields in place; the positions are one of them. Further
  /// calls move other fields alike, each once. Arrivals and rows from the end fill the gaps, and
  /// the others keep theirs. It waits until the arrivals are here.
  void move(const Exec& exec, Fields fields);

  /// Of every home particle after the move. They are made on demand, and the call waits for them.
  /// Valid until the next `assign`.
  Moves moves() const;

 private:
  struct Engine;
  Impl::PlanState<Engine> engine_;
};

}  // namespace Sundog
