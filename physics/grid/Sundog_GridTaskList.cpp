#include <Sundog_GridTaskList.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/tasks/Sundog_TaskFault.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace Sundog {

GridLevel GridLevel::whole(const Matrix3& cell, const std::array<int, 3>& points) {
  const Impl::CallName call("Sundog::GridLevel::whole");
  GridLevel level{points, points, {}, {}, {}, {}};
  for (int d = 0; d < 3; ++d) {
    for (int c = 0; c < 3; ++c) level.steps[d][c] = cell[d][c] / points[d];
  }
  const auto cofactor = [&s = level.steps](int d, int c) {
    return s[(d + 1) % 3][(c + 1) % 3] * s[(d + 2) % 3][(c + 2) % 3] -
           s[(d + 1) % 3][(c + 2) % 3] * s[(d + 2) % 3][(c + 1) % 3];
  };
  double volume = 0;
  for (int c = 0; c < 3; ++c) volume += level.steps[0][c] * cofactor(0, c);
  SUNDOG_IMPL_REQUIRE(std::isnormal(volume), "this cell with ", Impl::format_extents(points),
                      " points has a volume element of ", volume);
  for (int d = 0; d < 3; ++d) {
    for (int c = 0; c < 3; ++c) level.inverse_steps[c][d] = cofactor(d, c) / volume;
  }
  return level;
}

void GridTaskList::validate() const {
  const Impl::CallName call("Sundog::GridTaskList::validate");
  const Impl::ListTables tables(*this);
  Impl::require_a_position_for_each_atom(*this);
  Impl::require_valid_offsets(*this);
  const Impl::ListArrays arrays = Impl::arrays_of(*this, tables);
  for (int t = 0; t < arrays.task_count; ++t) {
    if (const Impl::TaskFault fault = Impl::fault_of(arrays, tasks[t]))
      Impl::fail_at_task(t, fault);
  }
}

std::int64_t GridTaskList::matrix_size() const {
  std::int64_t size = 0;
  for (const GridTask& task : tasks) {
    const std::int64_t rows = basis_of(task.atom_a).function_count;
    size = std::max(size, block_offsets[task.block] + rows * basis_of(task.atom_b).function_count);
  }
  return size;
}

}  // namespace Sundog
