#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/tasks/Sundog_ListInput.hpp>
#include <impl/tasks/Sundog_TaskFault.hpp>

#include <vector>

namespace Sundog::Impl {
namespace {

template <class Exec>
void check_views(const GridListViews& views, std::int64_t atoms) {
  const auto check = [](const char* name, const Field& field, bool fits, const auto&... needed) {
    if (!field) return;
    SUNDOG_IMPL_REQUIRE(fits, named(field, name), " is ", describe(field.impl_shape()),
                        ", but must be ", needed...);
    require_access<Exec>(field, Access::read, name);
  };
  check("tasks", views.tasks,
        is_list_of<GridTask>(views.tasks, 0) &&
            views.tasks.impl_shape().extents[0] <= GridTaskList::max_tasks,
        "a list of at most ", GridTaskList::max_tasks, " of GridTask");
  check("block_offsets", views.block_offsets, is_list_of<std::int64_t>(views.block_offsets, 0),
        "a list of 64-bit integers");
  check("positions", views.positions, is_table_of<double>(views.positions, atoms, 3), "at least ",
        atoms, " x 3 of double");
}

template <class Exec, class T>
const T* uploaded(const Exec& exec, const std::vector<T>& values, Buffer<T, Exec>& copy) {
  if constexpr (runs_on_host<Exec>) {
    return values.data();
  } else {
    copy.assign(exec, values);
    return copy.data();
  }
}

struct GatherKernel {
  ListArrays list;
  Span<GridTask> tasks;
  Span<std::int64_t> block_offsets;
  Span<double> positions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i < list.task_count) tasks[i] = list.tasks(i);
    if (i < list.block_count) block_offsets[i] = list.block_offsets(i);
    if (i < 3 * list.atom_count) positions[i] = list.positions(i / 3, i % 3);
  }
};

}  // namespace

template <class Exec>
ListArrays ListInput<Exec>::load(const Exec& exec, const GridTaskList& list,
                                 const GridListViews& views) {
  tables_ = ListTables(list);
  ListArrays arrays = arrays_of(list, tables_);
  check_views<Exec>(views, arrays.atom_count);
  const auto span = [&](const auto& values, auto& copy) {
    return Span(uploaded(exec, values, copy), std::int64_t(values.size()));
  };
  arrays.atom_kinds = span(list.atom_kinds, atom_kinds_);
  arrays.levels = span(tables_.levels, levels_);
  arrays.kinds = span(tables_.kinds, kinds_);
  arrays.sets = span(tables_.sets, sets_);
  arrays.primitives = span(tables_.primitives, primitives_);
  if (views.positions) {
    arrays.positions = strided_of<const double, 2>(views.positions);
  } else {
    require_a_position_for_each_atom(list);
    arrays.positions = as_rows(uploaded(exec, list.positions, positions_), arrays.atom_count);
  }
  if (views.block_offsets) {
    arrays.block_count = views.block_offsets.impl_shape().extents[0];
    arrays.block_offsets = strided_of<const std::int64_t, 1>(views.block_offsets);
  } else {
    require_valid_offsets(list);
    arrays.block_offsets =
        as_list(uploaded(exec, list.block_offsets, block_offsets_), arrays.block_count);
  }
  if (views.tasks) {
    arrays.task_count = int(views.tasks.impl_shape().extents[0]);
    arrays.tasks = strided_of<const GridTask, 1>(views.tasks);
  } else {
    arrays.tasks = as_list(uploaded(exec, list.tasks, tasks_), arrays.task_count);
  }
  return arrays;
}

template <class Exec>
GridTaskList ListInput<Exec>::download(const Exec& exec, GridTaskList list,
                                       const ListArrays& arrays) {
  tasks_.resize(exec, arrays.task_count);
  block_offsets_.resize(exec, arrays.block_count);
  positions_.resize(exec, arrays.atom_count);
  const std::int64_t coordinates = 3 * arrays.atom_count;
  for_range("Sundog::GridPlan::gather_list", exec,
            larger<std::int64_t>(arrays.task_count, larger(arrays.block_count, coordinates)),
            GatherKernel{arrays,
                         tasks_,
                         block_offsets_,
                         {reinterpret_cast<double*>(positions_.data()), coordinates}});
  list.tasks = tasks_.to_host(exec);
  list.block_offsets = block_offsets_.to_host(exec);
  list.positions = positions_.to_host(exec);
  return list;
}

SUNDOG_IMPL_INSTANTIATE(ListInput)

}  // namespace Sundog::Impl
