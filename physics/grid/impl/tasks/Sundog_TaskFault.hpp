#pragma once

#include <impl/tasks/Sundog_ListTables.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// What is wrong with a task, in a form that a device can hand to the host.
struct TaskFault {
  enum Kind : int {
    none,
    level,
    block,
    border_mask,
    atom_a,
    atom_b,
    set_a,
    set_b,
    primitive_a,
    primitive_b,  // the last of the indices
    block_offset,
    exponents,
    radius,
    too_wide,
    too_far,
    leaves_slab,
  };

  Kind kind = none;
  double values[4] = {};  // for the message

  SUNDOG_IMPL_INLINE explicit operator bool() const { return kind != none; }
};

inline constexpr std::int64_t max_block_offset = std::int64_t(1) << 48;
inline constexpr double max_distance_in_steps = 1e8;

SUNDOG_IMPL_INLINE TaskFault index_fault_of(const ListArrays& list, const GridTask& task) {
  TaskFault fault;
  const auto outside = [&](TaskFault::Kind kind, int index, std::int64_t count) {
    if (index >= 0 && index < count) return false;
    fault = {kind, {double(index), double(count)}};
    return true;
  };
  const bool found =
      outside(TaskFault::level, task.level, list.level_count) ||
      outside(TaskFault::block, task.block, list.block_count) ||
      outside(TaskFault::border_mask, task.border_mask, 64) ||
      outside(TaskFault::atom_a, task.atom_a, list.atom_count) ||
      outside(TaskFault::atom_b, task.atom_b, list.atom_count) ||
      outside(TaskFault::set_a, task.set_a, list.kind_of(task.atom_a).set_count) ||
      outside(TaskFault::set_b, task.set_b, list.kind_of(task.atom_b).set_count) ||
      outside(TaskFault::primitive_a, task.primitive_a, list.set_a(task).primitive_count) ||
      outside(TaskFault::primitive_b, task.primitive_b, list.set_b(task).primitive_count);
  return found ? fault : TaskFault{};
}

/// The bounds also catch numbers that are not finite. Slabs are left to the planner.
SUNDOG_IMPL_INLINE TaskFault fault_of(const ListArrays& list, const GridTask& task) {
  if (const TaskFault fault = index_fault_of(list, task)) return fault;
  const std::int64_t offset = list.block_offsets(task.block);
  if (offset < 0 || offset > max_block_offset)
    return {TaskFault::block_offset, {double(task.block), double(offset)}};
  if (list.primitive_a(task).exponent + list.primitive_b(task).exponent == 0)
    return {TaskFault::exponents, {}};
  if (!(task.radius >= 0)) return {TaskFault::radius, {task.radius}};

  const LevelEntry& level = list.levels[task.level];
  for (int d = 0; d < 3; ++d) {
    const double steps = task.radius * level.planes_per_length[d];
    if (steps > GridTaskList::max_radius_in_steps)
      return {TaskFault::too_wide, {task.radius, steps}};
    double distance = 0;
    for (int c = 0; c < 3; ++c) {
      distance += (Math::fabs(list.positions(task.atom_a, c)) + Math::fabs(rab_of(task)[c])) *
                  Math::fabs(level.inverse_steps[c][d]);
    }
    if (!(distance <= max_distance_in_steps)) return {TaskFault::too_far, {distance}};
  }
  return {};
}

[[noreturn]] void fail_at_task(int index, const TaskFault& fault);

void require_a_position_for_each_atom(const GridTaskList& list);
void require_valid_offsets(const GridTaskList& list);

}  // namespace Sundog::Impl
