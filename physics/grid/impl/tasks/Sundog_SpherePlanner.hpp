#pragma once

#include <impl/tasks/Sundog_KeySort.hpp>
#include <impl/tasks/Sundog_TaskFault.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// Lays out the spheres of a list, on the instance. It keeps its memory from list to list.
template <class Exec>
class SpherePlanner {
 public:
  /// Throws for the first bad task, and changes no earlier layout. Returns the least length of the
  /// matrices.
  std::int64_t classify(const Exec& exec, const ListArrays& list, const ListTables& tables,
                        const FastKernelLimits& kernel);

  /// For the list that was just classified.
  const SphereLayout& lay_out(const Exec& exec, const ListArrays& list, const ListTables& tables);

  const SphereLayout& layout() const { return layout_; }

 private:
  void find_classes(const Exec& exec, const Span<const KeyedItem>& sorted, const ListArrays& list);

  KeySort<Exec> sort_;
  SphereLayout layout_;
  Buffer<TaskFault, Exec> fault_{"Sundog::GridPlan::fault"};
  Buffer<int, Exec> class_starts_{"Sundog::GridPlan::class_starts"};
  Buffer<int, Exec> class_of_slot_{"Sundog::GridPlan::class_of_slot"};
  Buffer<int, Exec> slot_of_task_{"Sundog::GridPlan::slot_of_task"};
  Buffer<int, Exec> stencil_is_used_{"Sundog::GridPlan::stencil_is_used"};
  Buffer<SphereClass, Exec> classes_{"Sundog::GridPlan::classes"};
  Buffer<LevelGeometry, Exec> levels_{"Sundog::GridPlan::levels"};
  Buffer<Sphere, Exec> spheres_{"Sundog::GridPlan::spheres"};
  Buffer<SphereCutoff, Exec> cutoffs_{"Sundog::GridPlan::cutoffs"};
};

}  // namespace Sundog::Impl
