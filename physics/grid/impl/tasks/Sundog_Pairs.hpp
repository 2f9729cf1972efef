#pragma once

// What the transforms know of a task. A matrix block and its polynomials are linked in two steps:
//
//     block  <- for each pair of sets ->  Cartesian matrix  <- for each task ->  polynomial
//
// The two shells of a task are swapped where needed, so that a has the higher l.

#include <impl/tasks/Sundog_Spheres.hpp>

#include <array>
#include <cstdint>

namespace Sundog::Impl {

/// Two sets of one block, with those of their primitives that any task uses.
struct SetPair {
  struct Side {
    int functions, cartesians;
    int block_stride;
    int sphi_stride;
    std::int64_t sphi;  // [function][cartesian]
  };
  Side a, b;
  std::int64_t block;      // the element of the first two functions
  std::int64_t cartesian;  // [a.cartesians][b.cartesians]
  std::int64_t scratch;    // a.functions rows of b.cartesians, then of b.functions
};

struct PrimitivePair {
  double rab[3];
  double exponent_a, exponent_b;
  std::uint64_t cartesian : 48;            // its corner of the set pair's matrix
  std::uint64_t l_min_a : 4, l_min_b : 4;  // as in SetEntry
  std::uint64_t level : 7, swapped : 1;
  int row_stride;
  int slot;
  int atom_a, atom_b;
};

SUNDOG_IMPL_INLINE constexpr int shell_pair(int l_a, int l_b) { return l_a * (l_a + 1) / 2 + l_b; }
inline constexpr int shell_pair_count = shell_pair(GridTaskList::max_l + 1, 0);

SUNDOG_IMPL_INLINE constexpr int higher_l_of(int shells) {
  int l = 0;
  while (shell_pair(l + 1, 0) <= shells) ++l;
  return l;
}

/// Its arrays are in the memory of the plan's instance.
struct PairLayout {
  Span<const SetPair> set_pairs;
  Span<const PrimitivePair> tasks;  // by shell pair, then by place in the Cartesian matrices
  int set_pair_count = 0, task_count = 0;
  std::array<int, shell_pair_count + 1> first_task_of_shells = {};
  std::int64_t cartesian_size = 0, scratch_size = 0;
};

}  // namespace Sundog::Impl
