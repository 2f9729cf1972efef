#pragma once

#include <Sundog_Halo.hpp>
#include <Sundog_Links.hpp>
#include <Sundog_ParticleDomain.hpp>
#include <impl/kokkos/Sundog_PlanState.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog {
namespace Impl {
template <class Exec>
class GhostSearch;
}

enum class ParticleRouting {
  staged,  ///< pulse by pulse: ghosts are handed on, so a rank needs only its face neighbours
  direct,  ///< one pulse, from each owner straight to each rank that needs its particles
};

/// For building a ParticleHalo.
struct ParticleHaloOptions : HaloOptions {
  ParticleRouting routing = ParticleRouting::staged;
};

/// One send of a caller's own lists. What arrives is put behind all earlier rows.
struct ParticlePulse {
  static constexpr int no_rank = -1;

  int to = no_rank;
  Selection rows = {};  ///< home particles, and ghosts of earlier pulses
  Image image = {};     ///< the periods that they are shifted by

  std::optional<std::int64_t> receive_count = {};  ///< if given, it is checked
  bool joins_previous = false;  ///< needs nothing of the pulse before, and so travels with it
};

/// Where the particle in a row comes from.
struct ParticleOrigin {
  int owner;      ///< a rank
  int index;      ///< its row there
  int image[3];   ///< the periods between the owner's position and this one
  int offset[3];  ///< the owner's cell, less this rank's; zero with the caller's own lists
};

/// The ghosts of one cell. They are in the order of their rows on the owner.
struct GhostZone {
  std::array<int, 3> offset;
  int owner;
  Image image;
  RowRange rows;
};

/// A plan for ghost particles. The fields of a call are any Views with a row for each home particle
/// and then for each ghost. Pass positions as `shifted(x, box)`, with the box of that step.
template <class Exec = Kokkos::DefaultExecutionSpace>
class ParticleHalo : public Halo<Exec> {
 public:
  using Origins =
      Kokkos::View<const ParticleOrigin*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

  /// Collective. A plan of no particles, until the first `rebuild`.
  ParticleHalo(const Exec& exec, const Context& context, const ParticleHaloOptions& options = {});

  /// Collective. Finds the ghosts from the first `home_count` rows of `positions`, which are floats
  /// or doubles in three or more columns. The caller then makes room for row_count() rows.
  ParticleHalo(const Exec& exec, const Context& context, const ParticleDomain& domain,
               const Field& positions, std::int64_t home_count,
               const ParticleHaloOptions& options = {});

  /// Collective. Takes the caller's own lists. All ranks number their pulses alike.
  ParticleHalo(const Exec& exec, const Context& context, const std::vector<ParticlePulse>& pulses,
               std::int64_t home_count, const ParticleHaloOptions& options = {});

  /// Collective, after each repartition. They keep the options and the buffers. Bad input throws on
  /// all ranks and leaves the plan as it was.
  void rebuild(const Exec& exec, const ParticleDomain& domain, const Field& positions,
               std::int64_t home_count);
  void rebuild(const Exec& exec, const std::vector<ParticlePulse>& pulses, std::int64_t home_count);

  std::int64_t home_count() const;
  std::int64_t ghost_count() const { return row_count() - home_count(); }
  std::int64_t row_count() const;

  /// Of every row. They are made on demand, and the call waits for them. Valid until the next
  /// rebuild.
  Origins origins() const;

  /// Their offsets alone, as (row, xyz) of int.
  Field cell_offsets() const;

  /// In the order of their rows. There are none with the caller's own lists.
  const std::vector<GhostZone>& zones() const;

 private:
  ParticleRouting routing_;
  Impl::PlanState<Impl::GhostSearch<Exec>> search_;
};

}  // namespace Sundog
