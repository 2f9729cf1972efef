#pragma once

#include <impl/base/Sundog_Search.hpp>
#include <impl/particles/Sundog_PositionTable.hpp>

#include <limits>

namespace Sundog::Impl {

/// A domain's cells, for a kernel.
struct CellFinder {
  double origin[3], vectors[3][3], edges[3];
  double rounding;  // the positions' relative precision
  bool periodic[3];
  int ranks[3];
  Span<const double> cuts[3];  // null if the cells are equal
};

inline constexpr double most_periods = 1e6;
inline constexpr double largest_double = std::numeric_limits<double>::max();

/// A position, put into the box as it will be stored, and the rank whose cell holds that.
struct Wrapped {
  double x[3];
  int image[3] = {};
  int owner = 0;
  bool is_valid = true;

  /// From z down to x, since a vector changes no later coordinate.
  KOKKOS_FUNCTION Wrapped(const CellFinder& cells, const PositionTable& positions, int row)
      : x{positions(row, 0), positions(row, 1), positions(row, 2)} {
    double lower[3] = {cells.origin[0], cells.origin[1], cells.origin[2]};
    SUNDOG_IMPL_UNROLLED(from_last, 3) {
      const int axis = 2 - from_last;
      const double edge = cells.edges[axis];
      if (cells.periodic[axis] && (x[axis] < lower[axis] || x[axis] - lower[axis] >= edge)) {
        const double periods = Math::floor((x[axis] - lower[axis]) / edge);
        is_valid &= Math::fabs(periods) <= most_periods;
        image[axis] = is_valid ? int(periods) : 0;
        SUNDOG_IMPL_UNROLLED(c, 3) x[c] -= image[axis] * cells.vectors[axis][c];
      }
      is_valid &= Math::fabs(x[axis]) <= largest_double;
      x[axis] = positions.rounded(x[axis]);
      if (cells.periodic[axis]) x[axis] = inside(x[axis], lower[axis], edge, cells, positions);
      const double fraction = (x[axis] - lower[axis]) / edge;
      SUNDOG_IMPL_UNROLLED(c, 2) lower[c] += fraction * cells.vectors[axis][c];
      owner =
          is_valid ? owner * cells.ranks[axis] + cell_at(larger(fraction, 0.0), cells, axis) : 0;
    }
  }

  /// Rounding may leave a coordinate on the upper face, as a tiny negative one plus the edge is, or
  /// just outside. It then moves inwards by a step of its type.
  KOKKOS_FUNCTION static double inside(double x, double lower, double edge, const CellFinder& cells,
                                       const PositionTable& positions) {
    const double upper = lower + edge;
    const double step = cells.rounding * larger(edge, larger(-lower, upper));
    if (x >= smaller(upper, positions.rounded(upper)) || x - lower >= edge)
      return positions.rounded(upper - step);
    return x < lower ? positions.rounded(lower + step) : x;
  }

  KOKKOS_FUNCTION static int cell_at(double fraction, const CellFinder& cells, int axis) {
    const int count = cells.ranks[axis];
    const Span<const double> cuts = cells.cuts[axis];
    if (!cuts) return int(smaller(fraction * count, count - 1.0));
    return last_not_above(fraction, count, [&](int cell) { return cuts[cell - 1]; });
  }
};

}  // namespace Sundog::Impl
