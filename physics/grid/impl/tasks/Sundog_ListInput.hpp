#pragma once

#include <Sundog_GridPlan.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/tasks/Sundog_ListTables.hpp>

namespace Sundog::Impl {

/// The list that is being planned, where an instance can read it. A device gets a copy of what is
/// not in the caller's Views.
template <class Exec>
class ListInput {
 public:
  /// Checks all but the tasks. The result may refer to both arguments.
  ListArrays load(const Exec& exec, const GridTaskList& list, const GridListViews& views);

  const ListTables& tables() const { return tables_; }

  /// The whole of what `load` has returned, for the plain reference.
  GridTaskList download(const Exec& exec, GridTaskList list, const ListArrays& arrays);

 private:
  ListTables tables_;
  Buffer<GridTask, Exec> tasks_{"Sundog::GridPlan::given_tasks"};
  Buffer<std::int64_t, Exec> block_offsets_{"Sundog::GridPlan::block_offsets"};
  Buffer<Vector3, Exec> positions_{"Sundog::GridPlan::positions"};
  Buffer<int, Exec> atom_kinds_{"Sundog::GridPlan::atom_kinds"};
  Buffer<LevelEntry, Exec> levels_{"Sundog::GridPlan::given_levels"};
  Buffer<KindEntry, Exec> kinds_{"Sundog::GridPlan::kinds"};
  Buffer<SetEntry, Exec> sets_{"Sundog::GridPlan::sets"};
  Buffer<PrimitiveEntry, Exec> primitives_{"Sundog::GridPlan::primitives"};
};

}  // namespace Sundog::Impl
