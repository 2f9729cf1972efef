#pragma once

#include <impl/kokkos/Sundog_SideQueues.hpp>
#include <impl/points/cpu/Sundog_SweepPlan.hpp>

#include <vector>

namespace Sundog::Impl {

/// The tasks that the fast kernel leaves: steep or very wide ones, those whose degree in this call
/// is too high, and on a CPU those that a slab or a border mask cuts.
template <class Exec>
class GeneralMapper {
 public:
  explicit GeneralMapper(bool uses_vector_lanes) : uses_vector_lanes_(uses_vector_lanes) {}

  /// As GridMapper::run.
  void run(const Exec& exec, SideQueues<Exec>& queues, const SphereLayout& layout,
           GridOperation operation, const MapArguments& in);

 private:
  struct Stretch {
    int first_task, first_slot;
  };

  bool uses_vector_lanes_;
  PlaneLocks locks_;
  std::vector<Stretch> stretches_;  // of a CPU's one launch
};

}  // namespace Sundog::Impl
