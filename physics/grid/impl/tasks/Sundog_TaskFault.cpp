#include <impl/base/Sundog_Require.hpp>
#include <impl/tasks/Sundog_TaskFault.hpp>

#include <cstddef>
#include <string>

namespace Sundog::Impl {
namespace {

std::string describe(const TaskFault& fault) {
  constexpr const char* indices[] = {"level", "block", "border_mask", "atom_a",     "atom_b",
                                     "set_a", "set_b", "primitive_a", "primitive_b"};
  const auto& [a, b, c, d] = fault.values;
  switch (fault.kind) {
    case TaskFault::block_offset: return concatenate("block ", a, " starts at ", b);
    case TaskFault::exponents: return "both exponents are zero";
    case TaskFault::radius: return concatenate("the radius is ", a);
    case TaskFault::too_wide:
      return concatenate("the radius ", a, " is ", b, " grid steps; the limit is ",
                         GridTaskList::max_radius_in_steps);
    case TaskFault::too_far:
      return concatenate("its atoms lie ", a, " grid steps from the origin; the limit is ",
                         max_distance_in_steps);
    case TaskFault::leaves_slab:
      return concatenate("its sphere covers planes ", a, " to ", b, " along ", "xyz"[int(c)],
                         ", and leaves a slab of ", d);
    default:
      return concatenate(indices[fault.kind - TaskFault::level], " is ", a, ", outside [0, ", b,
                         ") (counting from zero)");
  }
}

}  // namespace

void fail_at_task(int index, const TaskFault& fault) {
  fail("task ", index, ": ", describe(fault));
}

void require_a_position_for_each_atom(const GridTaskList& list) {
  SUNDOG_IMPL_REQUIRE(list.atom_kinds.size() == list.positions.size(), "the list has ",
                      list.positions.size(), " positions, but ", list.atom_kinds.size(),
                      " atom kinds");
}

void require_valid_offsets(const GridTaskList& list) {
  for (std::size_t b = 0; b < list.block_offsets.size(); ++b) {
    const std::int64_t offset = list.block_offsets[b];
    SUNDOG_IMPL_REQUIRE(offset >= 0 && offset <= max_block_offset, "block ", b, " starts at ",
                        offset);
  }
}

}  // namespace Sundog::Impl
