#pragma once

#include <Sundog_DomainBondedPlan.hpp>

namespace Sundog {

/// Places the virtual sites of a topology, and spreads the forces on them over the atoms that they
/// are built on. Each is one launch, and one more for every level of sites that are built on sites.
/// Until `bind`, atom i of the topology is in row i, and the first call waits for `exec`.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
class VirtualSitePlan : public BondedPlanBase<Real, Exec> {
 public:
  /// The topology is that of the whole system.
  VirtualSitePlan(const Exec& exec, const BondedTopology& topology);

  /// Plans for another topology, keeping the memory, and forgets the last `bind`. A bad one leaves
  /// the plan as it was.
  void rebuild(const Exec& exec, const BondedTopology& topology);

  /// Whether the whole system has any. If not, a program can skip the exchanges that they need.
  bool has_sites() const;

  /// For another order of atoms, or for one rank's part of them with a full shell of ghosts. From
  /// now on the plan works on the sites that are at home. It waits for `exec`.
  void bind(const Exec& exec, const DomainAtoms& atoms);

  /// Collective, after `bind`. Throws LostInteractions on all ranks if one of them lacks an atom
  /// that a site of its own is built on. Without it, only that rank throws, in its next call.
  void check_complete(const Exec& exec, const Field& positions, const Box& box,
                      const RankGroup& ranks);

  /// Overwrites the sites' rows of `positions`, (atom, xyz) of Real. A site takes the periodic
  /// image that is nearest to where it was, if that was within a few boxes.
  void place(const Exec& exec, const Field& positions, const Box& box) {
    place(exec, positions, box, {});
  }
  void place(const Exec& exec, const Field& positions, const DeviceBox& box) {
    place(exec, positions, box.box(), Impl::with_box(BondedOptions(), box));
  }

  /// Moves the force on each site to its atoms, and leaves it zero. With `energies_and_virial`,
  /// `results` then gives what this adds to the virial. On a GPU, the last bits of forces vary.
  /// Across ranks, call it between two reverse exchanges: it first clears the ghosts' forces.
  void spread(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
              const BondedOptions& options = {});
  void spread(const Exec& exec, const Field& positions, const DeviceBox& box, const Field& forces,
              const BondedOptions& options = {}) {
    spread(exec, positions, box.box(), forces, Impl::with_box(options, box));
  }

 private:
  struct Engine;
  Engine& engine() const;
  void place(const Exec& exec, const Field& positions, const Box& box,
             const BondedOptions& options);
};

}  // namespace Sundog
