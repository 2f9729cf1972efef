#pragma once

#include <Sundog_BondedPlanBase.hpp>
#include <Sundog_BondedTopology.hpp>
#include <Sundog_RankGroup.hpp>

#include <cstdint>

namespace Sundog {

/// The atoms that a rank holds. The rows of its Views are the home atoms, and then the ghosts.
struct DomainAtoms {
  Field ids;  ///< (row) of 32- or 64-bit integers: the atom's place in the topology, from 0
  std::int64_t home_count = 0, ghost_count = 0;

  /// For an eighth shell: (row, xyz) of int, the cell of the row's owner less this rank's.
  /// Without it the shell is taken to be full.
  Field cell_offsets = {};
};

/// The fused path for one rank's part of a system. The plan holds the molecule types, and `bind`
/// fits it to the rank's atoms on the device. Each interaction is computed on exactly one rank,
/// which adds forces to ghosts too: send those to their owners. Sums are atomic, so their last bits
/// vary.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
class DomainBondedPlan : public BondedPlanBase<Real, Exec> {
 public:
  /// The topology is that of the whole system.
  DomainBondedPlan(const Exec& exec, const BondedTopology& topology);

  /// Plans for another topology, keeping the memory, and needs a new `bind`. A bad one leaves the
  /// plan as it was.
  void rebuild(const Exec& exec, const BondedTopology& topology);

  /// After each repartition. A ghost may repeat any atom, as periodic images do. It waits for
  /// `exec`. An id out of range, or at home twice, throws and leaves the plan unbound.
  void bind(const Exec& exec, const DomainAtoms& atoms);

  /// Collective, after `bind`. Throws on all ranks unless every atom is at home on one of them and
  /// every interaction is computed on one: LostInteractions if the halo is too narrow. It costs one
  /// sum of five numbers. The home atoms' positions are read only to explain a failure.
  void check_complete(const Exec& exec, const Field& positions, const Box& box,
                      const RankGroup& ranks);

  /// Those that this rank computes.
  std::int64_t interaction_count() const;

  /// As BondedPlan::add_forces, but there are no shift forces. It throws on a rank whose full shell
  /// lacks an atom that it needs. In an eighth shell, it throws on a rank that shares interactions
  /// with others, unless check_complete has passed since `bind`.
  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const BondedOptions& options = {});
  void add_forces(const Exec& exec, const Field& positions, const DeviceBox& box,
                  const Field& forces, const BondedOptions& options = {}) {
    add_forces(exec, positions, box.box(), forces, Impl::with_box(options, box));
  }

  /// The same in two halves. The first needs no ghost, so it can overlap their exchange. The second
  /// does the rest, on the same Views.
  void start_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                    const BondedOptions& options = {});
  void start_forces(const Exec& exec, const Field& positions, const DeviceBox& box,
                    const Field& forces, const BondedOptions& options = {}) {
    start_forces(exec, positions, box.box(), forces, Impl::with_box(options, box));
  }
  void finish_forces(const Exec& exec);

 private:
  struct Engine;
  Engine& engine() const;
};

}  // namespace Sundog
