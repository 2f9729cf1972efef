#pragma once

#include <Sundog_DomainBondedPlan.hpp>
#include <Sundog_ParticleHalo.hpp>
#include <Sundog_VirtualSitePlan.hpp>
#include <harness/Measure.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Tools {

/// A system that is split over MPI_COMM_WORLD, with as narrow a halo as holds its interactions.
/// Every rank knows the whole system, which must outlast this. All members are collective.
template <class Real>
class DomainRunner {
 public:
  /// The atoms are dealt out in `order`, or else in that of the topology, and then migrate.
  DomainRunner(const Context& context, const BondedSystem& system,
               const std::vector<int>& order = {}, const HaloOptions& options = {});

  std::vector<RankShare> shares() const;

  /// Of the whole system, on every rank.
  BondedReference evaluate(const BondedOptions& options = {true});

  /// The mean of `calls` that are queued back to back, each with its two exchanges.
  double time_forces(const BondedOptions& options, int calls = 1);

  /// Likewise as replays of one captured graph, whose box may be a DeviceBox that each step sets.
  double time_replays(int calls, bool box_changes);

  double time_bind();

  /// Plans and binds.
  double time_rebuild();

 private:
  using Exec = Kokkos::DefaultExecutionSpace;
  using Table = Kokkos::View<Real* [3], Kokkos::LayoutRight>;

  std::int64_t migrate(const std::vector<int>& order, const HaloOptions& options);
  void resize(std::int64_t rows);
  void fit_halo();
  void bind();
  template <class AnyBox>
  void add_forces(const AnyBox& box, BondedOptions options);

  Context context_;
  const BondedSystem& system_;
  Exec exec_;
  ParticleDomain domain_;
  Kokkos::View<int*> ids_;
  Kokkos::View<double* [3], Kokkos::LayoutRight> in_box_;  // these choose owners and ghosts
  Table positions_, restraint_positions_, restraint_positions_b_,
      forces_;  // rounded as one rank's are
  std::int64_t home_count_;
  ParticleHalo<> halo_;
  DomainBondedPlan<Real> plan_;
  VirtualSitePlan<Real> sites_;
};

}  // namespace Sundog::Tools
