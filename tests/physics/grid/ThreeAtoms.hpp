#pragma once

#include <Sundog_GridSystem.hpp>

namespace Sundog::Test {

/// Two of them lie outside the cell.
inline GridSystem three_atoms(double skew) {
  return {{{{6, 0, 0}, {skew, 6.5, 0}, {-skew, skew / 2, 7}}},
          {{0.2, 0.1, -0.3}, {1.6, 1.0, 0.4}, {4.9, -0.8, 6.1}},
          {0, 1, 1},
          {basis_of_sets({spherical_set(0, {3.1, 0.5}, {0.4, 0.7}), spherical_set(1, {0.6}, {1}),
                          spherical_set(2, {1.2}, {1})}),
           basis_of_sets({spherical_set(0, {0.4}, {1}), spherical_set(1, {0.8}, {1})})},
          {200, 70, 35},
          30,
          1e-12};
}

}  // namespace Sundog::Test
