#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/points/cpu/Sundog_BoxKernel.hpp>
#include <impl/points/cpu/Sundog_LanesAlongX.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <type_traits>
#include <utility>

namespace Sundog::Impl {
namespace {

constexpr int max_powers = max_degree + max_extra_degree + 1;
constexpr int max_edge = 128;  // of a box, so that its tables fit the stack

/// Consecutive offsets from a sphere's cell, which are consecutive in the grid too.
struct Edge {
  int first_offset, first_index, count;
};

/// What a box's points share with all others at their y.
struct RowTables {
  double dy[max_edge + lanes];
  double distance2[max_edge + lanes];            // which the cutoff sees
  double factors[max_powers][max_edge + lanes];  // dy^j, with the Gaussian if that is separable
};

/// The same for one vector along x.
struct Slice {
  int first_index;
  LaneMask is_inside;
  Lanes dx, distance2;
  Lanes factors[max_powers];
};

/// The points of a slice in one plane. Those with (dy - nearest)^2 <= half_chord2 are kept.
struct Column {
  double* points;
  std::ptrdiff_t lane_stride, row_stride;
  bool has_whole_vectors;
  int first_row, end_row;
  Lanes half_chord2;
  Lanes nearest, least_exponent;  // these and the next are for a Gaussian that is not separable
  double steepness;

  SUNDOG_IMPL_INLINE Lanes read(int row, LaneMask keep) const {
    const double* first = points + row * row_stride;
    if (has_whole_vectors) return load_unaligned<Lanes>(first);
    Lanes values = {};
    for (int lane = 0; lane < lanes; ++lane) {
      if (keep[lane] != 0) values[lane] = first[lane * lane_stride];
    }
    return values;
  }

  SUNDOG_IMPL_INLINE void add(int row, LaneMask keep, Lanes values) const {
    double* first = points + row * row_stride;
    if (has_whole_vectors) {
      const auto old = load_unaligned<Lanes>(first);
      return store_unaligned(first, keep ? old + values : old);
    }
    for (int lane = 0; lane < lanes; ++lane) {
      if (keep[lane] != 0) first[lane * lane_stride] += values[lane];
    }
  }
};

/// A polynomial in y and x, at [power of y][power of x].
template <class Value>
using InPlane = Value[max_powers][max_powers];

/// The polynomial of a plane for collocate, or its moments for integrate.
template <GridOperation Operation>
using Plane = InPlane<std::conditional_t<Operation == GridOperation::integrate, Lanes, double>>;

/// The inner loop, and all that is compiled for each degree.
template <int Degree, bool Separable, GridOperation Operation>
void sweep_column(const Column& given, const Slice& slice, const RowTables& rows,
                  Plane<Operation>& plane) {
  constexpr bool integrating = Operation == GridOperation::integrate;
  const Column column = given;  // which the grid cannot alias
  Lanes along_y[Degree + 1] = {};
  if constexpr (!integrating) {
    SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
      for (int i = 0; i + j <= Degree; ++i) along_y[j] += plane[j][i] * slice.factors[i];
    }
  }
  for (int row = column.first_row; row < column.end_row; ++row) {
    const Lanes u = rows.dy[row] - column.nearest;
    const LaneMask keep =
        Separable ? rows.distance2[row] <= column.half_chord2 : u * u <= column.half_chord2;
    const Lanes gaussian =
        Separable ? Lanes{} + 1 : simd_exp(-(column.least_exponent + column.steepness * u * u));
    if constexpr (integrating) {
      const Lanes value = keep ? column.read(row, keep) * gaussian : Lanes{};
      SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
        along_y[j] += value * rows.factors[j][row];
      }
    } else {
      Lanes value = along_y[0] * rows.factors[0][row];
      SUNDOG_IMPL_UNROLLED(j, Degree) {
        value += along_y[j + 1] * rows.factors[j + 1][row];
      }
      column.add(row, keep, value * gaussian);
    }
  }
  if constexpr (integrating) {
    SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
      for (int i = 0; i + j <= Degree; ++i) plane[j][i] += along_y[j] * slice.factors[i];
    }
  }
}

template <GridOperation Operation>
class BoxSweep {
  static constexpr bool integrating = Operation == GridOperation::integrate;

 public:
  BoxSweep(const MapArguments& in, int slot, PlaneLocks& locks)
      : sphere_(in.spheres[slot]),
        cutoff_(in.cutoffs[slot]),
        level_(in.levels[cutoff_.level]),
        grid_(in.grids.of_level[cutoff_.level]),
        locks_(locks),
        degree_(in.coefficients.degree_of(slot) + in.coefficients.extra_degree) {
    const auto& m = level_.metric;
    is_separable_ = cutoff_.is_orthorhombic || (m[0][1] == 0 && m[0][2] == 0 && m[1][2] == 0);
    has_whole_vectors_ = grid_.stride(0) == 1 && level_.local_points[0] >= lanes;
    with_constant<max_powers - 1>(degree_, [&](auto fixed) {
      sweep_column_ = is_separable_ ? sweep_column<decltype(fixed)::value, true, Operation>
                                    : sweep_column<decltype(fixed)::value, false, Operation>;
    });
  }

  void run(const Coefficients& coefficients, int slot) {
    if (!grid_) return;
    for_terms([&](int term, int monomial) {
      terms_[term] = integrating ? 0 : coefficients(slot, monomial);
    });
    for_edges(1, [&](const Edge& y) {
      fill_rows(y);
      for_edges(0, [&](const Edge& x) {
        fill_slices(x);
        for_edges(2, [&](const Edge& z) {
          for (int n = 0; n < z.count; ++n) do_plane(y, z.first_offset + n, z.first_index + n);
        });
      });
    });
    if constexpr (integrating)
      for_terms([&](int term, int monomial) { coefficients(slot, monomial) += terms_[term]; });
  }

 private:
  /// In the order of `terms_`, in which the power of z runs fastest.
  template <class Visit>
  void for_terms(const Visit& visit) const {
    for (int j = 0, term = 0; j <= degree_; ++j) {
      for (int i = 0; i + j <= degree_; ++i) {
        for (int k = 0; i + j + k <= degree_; ++k) visit(term++, monomial(i, j, k));
      }
    }
  }

  template <class Visit>
  void for_edges(int axis, const Visit& visit) const {
    const int period = level_.global_points[axis];
    const int border = level_.border[axis];
    const int low = (cutoff_.border_mask >> (2 * axis) & 1) * border;
    const int high = std::min(
        period, level_.local_points[axis] - (cutoff_.border_mask >> (2 * axis + 1) & 1) * border);
    const int end = sphere_.reach + 2;
    for (int offset = -sphere_.reach; offset < end && low < high;) {
      const int index = wrap(sphere_.cell[axis] + offset, period);
      if (index < low || index >= high) {
        offset += (index < low ? low : period) - index;
        continue;
      }
      const int count = std::min({high - index, end - offset, max_edge});
      visit(Edge{offset, index, count});
      offset += count;
    }
  }

  Lanes gaussian_along(int axis, Lanes d) const {
    return is_separable_ ? simd_exp(d * d * (-sphere_.exponent * level_.metric[axis][axis]))
                         : Lanes{} + 1;
  }

  static Lanes stencil_distances(Lanes offsets) { return offsets <= 0 ? -offsets : offsets - 1; }

  void fill_rows(const Edge& edge) {
    for (int row = 0; row < edge.count; row += lanes) {
      const Lanes offsets = count_from(edge.first_offset + row);
      const Lanes dy = offsets - sphere_.fraction[1];
      const Lanes distance = cutoff_.is_orthorhombic ? stencil_distances(offsets) : dy;
      store_unaligned(&rows_.dy[row], dy);
      store_unaligned(&rows_.distance2[row], distance * distance);
      Lanes factor = gaussian_along(1, dy);
      for (int j = 0; j <= degree_; ++j, factor *= dy)
        store_unaligned(&rows_.factors[j][row], factor);
    }
  }

  /// A whole vector that would pass the end of its row starts earlier.
  void fill_slices(const Edge& edge) {
    slice_count_ = divide_up(edge.count, lanes);
    for (int s = 0; s < slice_count_; ++s) {
      Slice& slice = slices_[s];
      const int first = edge.first_index + s * lanes;
      slice.first_index =
          has_whole_vectors_ ? std::min(first, level_.local_points[0] - lanes) : first;
      const Lanes indices = count_from(slice.first_index);
      slice.is_inside =
          (indices >= double(first)) & (indices < double(edge.first_index + edge.count));
      const Lanes offsets = indices + double(edge.first_offset - edge.first_index);
      slice.dx = offsets - sphere_.fraction[0];
      const Lanes distance = (stencil_distances(offsets) - stencil_tie) * level_.step[0];
      slice.distance2 = distance > 0 ? distance * distance : Lanes{};
      Lanes factor = gaussian_along(0, slice.dx);
      for (int i = 0; i <= degree_; ++i, factor *= slice.dx) slice.factors[i] = factor;
    }
  }

  /// stencil_extent, solved for y.
  Lanes stencil_chords2(const Slice& slice, int offset_z) const {
    const int z = stencil_distance(offset_z);
    const double radius = level_.least_step * sphere_.reach;
    if (z > stencil_tie + radius * level_.inverse_step[2]) return Lanes{} - 1;
    const double left = std::max(0.0, radius * radius - z * level_.step[2] * z * level_.step[2]);
    const double inverse = level_.inverse_step[1];
    const double widest = stencil_tie + std::sqrt(left) * inverse;
    return slice.distance2 > 0 ? (left - slice.distance2) * (inverse * inverse)
                               : Lanes{} + widest * widest;
  }

  /// Leaves `points` unset.
  Column column_of(const Slice& slice, const Edge& y, int offset_z) const {
    const auto& m = level_.metric;
    Column column = {};
    if (cutoff_.is_orthorhombic) {
      column.half_chord2 = stencil_chords2(slice, offset_z);
    } else {
      const double dz = offset_z - sphere_.fraction[2];
      const double inverse = 1 / m[1][1];
      column.nearest = (m[0][1] * slice.dx + m[1][2] * dz) * -inverse;
      const Lanes least2 = slice.dx * (m[0][0] * slice.dx + 2 * m[0][2] * dz) + m[2][2] * dz * dz -
                           m[1][1] * column.nearest * column.nearest;
      column.half_chord2 = (cutoff_.radius2 - least2) * inverse;
      column.least_exponent = sphere_.exponent * least2;
      column.steepness = sphere_.exponent * m[1][1];
    }
    column.half_chord2 = slice.is_inside ? column.half_chord2 : Lanes{} - 1;
    double widest2 = -1;
    SUNDOG_IMPL_UNROLLED(lane, lanes) {
      widest2 = larger<double>(widest2, column.half_chord2[lane]);
    }
    if (widest2 < 0) return column;

    // The orthorhombic stencil is symmetric about the middle of the cell, and reaches half a step
    // farther. No rounding may drop a row, as the cutoff decides.
    const double widest = std::sqrt(widest2) + (cutoff_.is_orthorhombic ? 0.5 : 0) + 1e-6;
    const double middle = (cutoff_.is_orthorhombic ? 0.5 : sphere_.fraction[1]) - y.first_offset;
    const double low = middle + smaller<double>(column.nearest[0], column.nearest[lanes - 1]);
    const double high = middle + larger<double>(column.nearest[0], column.nearest[lanes - 1]);
    column.first_row = int(std::clamp<double>(std::ceil(low - widest), 0, y.count));
    column.end_row = int(std::clamp<double>(std::floor(high + widest) + 1, 0, y.count));
    return column;
  }

  /// Calls visit(entry of the plane, its terms, their number).
  template <class Visit>
  void for_entries(const Visit& visit) {
    double* terms = terms_;
    for (int j = 0; j <= degree_; ++j) {
      for (int i = 0, count = degree_ - j + 1; count > 0; ++i, terms += count--)
        visit(plane_[j][i], terms, count);
    }
  }

  void open_plane(double dz, double gaussian) {
    for_entries([&](auto& entry, const double* terms, int count) {
      entry = std::decay_t<decltype(entry)>{};
      for (int k = count - 1; !integrating && k >= 0; --k) entry = entry * dz + gaussian * terms[k];
    });
  }

  void close_plane(double dz, double gaussian) {
    for_entries([&](const Lanes& entry, double* terms, int count) {
      double moment = gaussian * sum_of_lanes(entry);
      for (int k = 0; k < count; ++k, moment *= dz) terms[k] += moment;
    });
  }

  void do_plane(const Edge& y, int offset_z, int index_z) {
    const double dz = offset_z - sphere_.fraction[2];
    double gaussian = 1;
    std::unique_lock<std::mutex> lock;
    bool is_open = false;
    for (int s = 0; s < slice_count_; ++s) {
      Column column = column_of(slices_[s], y, offset_z);
      if (column.first_row >= column.end_row) continue;
      if (!std::exchange(is_open, true)) {
        if (is_separable_) gaussian = std::exp(-sphere_.exponent * level_.metric[2][2] * dz * dz);
        open_plane(dz, gaussian);
        if (!integrating) lock = std::unique_lock(lock_of_plane(locks_, cutoff_.level, index_z));
      }
      column.points = &grid_(slices_[s].first_index, y.first_index, index_z);
      column.lane_stride = grid_.stride(0);
      column.row_stride = grid_.stride(1);
      column.has_whole_vectors = has_whole_vectors_;
      sweep_column_(column, slices_[s], rows_, plane_);
    }
    if constexpr (integrating) {
      if (is_open) close_plane(dz, gaussian);
    }
  }

  Sphere sphere_;
  SphereCutoff cutoff_;
  const LevelGeometry& level_;
  GridArray grid_;
  PlaneLocks& locks_;
  int degree_, slice_count_ = 0;
  bool is_separable_, has_whole_vectors_;
  void (*sweep_column_)(const Column&, const Slice&, const RowTables&, Plane<Operation>&) = nullptr;
  double terms_[monomials_up_to(max_powers - 1)];
  RowTables rows_;
  Slice slices_[max_edge / lanes];
  Plane<Operation> plane_;
};

}  // namespace

void sweep_boxes(const MapArguments& in, int slot, GridOperation operation, PlaneLocks& locks) {
  const Coefficients& coefficients = in.coefficients.of_degree[in.coefficients.degree_of(slot)];
  if (operation == GridOperation::integrate) {
    BoxSweep<GridOperation::integrate>(in, slot, locks).run(coefficients, slot);
  } else {
    BoxSweep<GridOperation::collocate>(in, slot, locks).run(coefficients, slot);
  }
}

}  // namespace Sundog::Impl
