#pragma once

#include <Sundog_BondedPlanBase.hpp>
#include <Sundog_BondedTopology.hpp>

#include <cstdint>

namespace Sundog {

/// For building a BondedPlan.
struct BondedPlanOptions {
  /// Lets calls ask for shift forces, for which the plan keeps the interactions as they were
  /// listed.
  bool shift_forces = false;
};

/// The fused path: a plan for the bonded forces of a topology. Results repeat bit for bit from run
/// to run, and for any number of threads.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
class BondedPlan : public BondedPlanBase<Real, Exec> {
 public:
  BondedPlan(const Exec& exec, const BondedTopology& topology,
             const BondedPlanOptions& options = {});

  /// Plans for another topology, in its own order of atoms, keeping the memory and the options.
  /// A bad one leaves the plan as it was. A fault that is not yet thrown is kept.
  void rebuild(const Exec& exec, const BondedTopology& topology);

  /// From now on, atom i of the topology is in row rows(i) of the caller's Views. `rows` is a View
  /// of int, all different and below `row_count`. The work is on the device, but the call waits for
  /// `exec`, to refuse a bad order.
  void set_order(const Exec& exec, const Field& rows, std::int64_t row_count);

  /// Adds to `forces` (float or double). Both Views are indexed (atom, xyz), in any layout, and may
  /// have more rows and columns than are used. Molecules may be split across the boundary.
  /// If an earlier call has run and found a fault, this one throws it as `check` does, and adds
  /// nothing.
  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const BondedOptions& options = {});
  void add_forces(const Exec& exec, const Field& positions, const DeviceBox& box,
                  const Field& forces, const BondedOptions& options = {}) {
    add_forces(exec, positions, box.box(), forces, Impl::with_box(options, box));
  }

 private:
  struct Engine;
  Engine& engine() const;
};

}  // namespace Sundog
