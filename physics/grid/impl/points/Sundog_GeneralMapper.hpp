#pragma once

#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/points/Sundog_GridMapper.hpp>
#include <impl/points/cpu/Sundog_SweepPlan.hpp>

namespace Sundog::Impl {

/// The tasks that the fast kernels leave: steep or very wide ones, those that a slab or a
/// border mask cuts, and all whose degree in this call is too high.
template <class Exec>
class GeneralMapper final : public GridMapper<Exec> {
 public:
  explicit GeneralMapper(bool uses_vector_lanes) : uses_vector_lanes_(uses_vector_lanes) {}

  void rebuild(const Exec& exec, const SphereLayout& layout, const MapArguments& uploaded) override;
  void run(const Exec& exec, SideQueues<Exec>& queues, GridOperation operation,
           const MapArguments& in) override;

 private:
  bool uses_vector_lanes_;
  PlaneLocks locks_;
  Buffer<int, Exec> slots_{"Sundog::GridPlan::general_slots"};
  int slot_count_ = 0;
  int listed_counts_[max_extra_degree + 1] = {};  // below the degrees that are too high
};

}  // namespace Sundog::Impl
