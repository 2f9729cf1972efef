#pragma once

#include <Sundog_GridTaskList.hpp>
#include <impl/tasks/Sundog_Monomials.hpp>

#include <vector>

namespace Sundog::Impl {

/// Where the matrix that mixes the monomials of exactly this degree starts in a level's table.
SUNDOG_IMPL_INLINE constexpr int axes_block_start(int degree) {
  int start = 0;
  for (int l = 0; l < degree; ++l) start += (l + 1) * (l + 2) / 2 * ((l + 1) * (l + 2) / 2);
  return start;
}

/// [level][degree][Cartesian monomial][monomial in grid steps]
std::vector<double> axes_tables(const std::vector<GridLevel>& levels, int highest_degree);

}  // namespace Sundog::Impl
