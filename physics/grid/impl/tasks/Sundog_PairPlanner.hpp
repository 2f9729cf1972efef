#pragma once

#include <impl/tasks/Sundog_KeySort.hpp>
#include <impl/tasks/Sundog_ListTables.hpp>
#include <impl/tasks/Sundog_Pairs.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// Lays out the pairs of a valid list, on the instance. It keeps its memory from list to list.
template <class Exec>
class PairPlanner {
 public:
  /// Throws if the list is beyond what the keys can hold.
  static void require_room_in_keys(const ListArrays& list, const ListTables& tables);

  const PairLayout& lay_out(const Exec& exec, const ListArrays& list, const ListTables& tables,
                            const SphereLayout& spheres);

  const PairLayout& layout() const { return layout_; }

 private:
  KeySort<Exec> sort_;
  PairLayout layout_;
  Buffer<int, Exec> pair_starts_{"Sundog::GridPlan::set_pair_starts"};
  Buffer<int, Exec> pair_of_task_{"Sundog::GridPlan::set_pair_of_task"};
  Buffer<int, Exec> shell_starts_{"Sundog::GridPlan::shell_pair_starts"};
  Buffer<SetPair, Exec> set_pairs_{"Sundog::GridPlan::set_pairs"};
  Buffer<PrimitivePair, Exec> tasks_{"Sundog::GridPlan::tasks"};
};

}  // namespace Sundog::Impl
