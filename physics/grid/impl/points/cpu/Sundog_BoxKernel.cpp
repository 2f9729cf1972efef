#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/points/cpu/Sundog_BoxKernel.hpp>
#include <impl/points/cpu/Sundog_LanesAlongX.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <type_traits>

namespace Sundog::Impl {
namespace {

constexpr int max_powers = max_degree + max_extra_degree + 1;

// A wider sphere takes several passes, so that the tables fit the stack.
constexpr int max_rows = 288, max_slices = 48;

/// Consecutive offsets from a sphere's cell, which are consecutive in the grid too.
struct Edge {
  int first_offset, first_index, count;
};

/// What a box's points share with all others at their y.
struct RowTables {
  double steepness;  // of the Gaussian along y
  double dy[max_rows + lanes];
  double distance2[max_rows + lanes];            // which the cutoff sees
  double factors[max_powers][max_rows + lanes];  // dy^j, with the Gaussian if that is separable
};

/// The same for one vector along x.
struct Slice {
  int first_index;
  int widest_lane;  // in every plane, if the Gaussian is separable
  LaneMask is_inside;
  Lanes dx, distance;  // the second for the orthorhombic stencil
  Lanes factors[max_powers];
};

/// The points of a slice in one plane. Those with (dy - nearest)^2 <= half_chord2 are kept.
struct Column {
  int first_row, end_row;
  Lanes half_chord2;
  Lanes nearest, least_exponent;  // these two are for a Gaussian that is not separable
};

/// Rows of a column that follow each other: in the grid, or in a copy if they are not whole there.
struct Vectors {
  int first_row, end_row;
  double* first;
  std::ptrdiff_t row_stride, to_next_plane;
};

/// A polynomial in y and x, at [power of y][power of x].
template <class Value>
using InPlane = Value[max_powers][max_powers];

/// The polynomial of a plane for collocate, or its moments for integrate.
template <GridOperation Operation>
using Plane = InPlane<std::conditional_t<Operation == GridOperation::integrate, Lanes, double>>;

/// The inner loop, and all that is compiled for each degree.
template <int Degree, bool Separable, GridOperation Operation>
void sweep_column(const Column& given, Vectors vectors, const Slice& slice, const RowTables& rows,
                  Plane<Operation>& plane) {
  constexpr bool integrating = Operation == GridOperation::integrate;
  constexpr int together = Separable && Degree <= 2 ? 2 : 1;  // rows, so that sums do not wait
  const Column column = given;                                // which the grid cannot alias
  Lanes along_y[together][Degree + 1] = {};
  if constexpr (!integrating) {
    SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
      for (int i = 0; i + j <= Degree; ++i) along_y[0][j] += plane[j][i] * slice.factors[i];
    }
  }
  const auto do_row = [&](int row, Lanes* sums) {
    double* first = vectors.first + (row - vectors.first_row) * vectors.row_stride;
    __builtin_prefetch(first + vectors.to_next_plane, 0, 2);
    const auto points = load_unaligned<Lanes>(first);
    const Lanes u = rows.dy[row] - column.nearest;
    const LaneMask keep =
        Separable ? rows.distance2[row] <= column.half_chord2 : u * u <= column.half_chord2;
    const Lanes gaussian =
        Separable ? Lanes{} + 1 : simd_exp(-(column.least_exponent + rows.steepness * u * u));
    if constexpr (integrating) {
      const Lanes value = keep ? points * gaussian : Lanes{};
      SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
        sums[j] += value * rows.factors[j][row];
      }
    } else {
      Lanes value = along_y[0][0] * rows.factors[0][row];
      SUNDOG_IMPL_UNROLLED(j, Degree) {
        value += along_y[0][j + 1] * rows.factors[j + 1][row];
      }
      store_unaligned(first, keep ? points + value * gaussian : points);
    }
  };
  int row = vectors.first_row;
  for (; row + together <= vectors.end_row; row += together) {
    SUNDOG_IMPL_UNROLLED(n, together) {
      do_row(row + n, along_y[n]);
    }
  }
  if (together > 1 && row < vectors.end_row) do_row(row, along_y[0]);
  if constexpr (integrating) {
    SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
      if (together > 1) along_y[0][j] += along_y[together - 1][j];
      for (int i = 0; i + j <= Degree; ++i) plane[j][i] += along_y[0][j] * slice.factors[i];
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
    is_separable_ = cutoff_.is_orthorhombic || level_.is_rectangular();
    has_whole_vectors_ = grid_.stride(0) == 1 && level_.local_points[0] >= lanes;
    with_constant<max_powers - 1>(degree_, [&](auto fixed) {
      sweep_column_ = is_separable_ ? sweep_column<decltype(fixed)::value, true, Operation>
                                    : sweep_column<decltype(fixed)::value, false, Operation>;
    });
  }

  void run(const Coefficients& coefficients, int slot) {
    for_terms([&](int term, int monomial) {
      terms_[term] = integrating ? 0 : coefficients(slot, monomial);
    });
    const int end = sphere_.reach + 2;
    for (first_y_ = -sphere_.reach; first_y_ < end; first_y_ += max_rows) {
      row_count_ = std::min(max_rows, end - first_y_);
      fill_rows();
      for_edges(0, -sphere_.reach, end, [&](const Edge& x) { add_slices(x); });
      do_slices();
    }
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

  /// Cuts a range of offsets where it wraps around, and leaves out what the slab and the mask do.
  template <class Visit>
  void for_edges(int axis, int offset, int end, const Visit& visit) const {
    const int period = level_.global_points[axis];
    const auto [low, high] = level_.planes_kept(axis, cutoff_.border_mask);
    while (offset < end && low < high) {
      const int index = wrap(sphere_.cell[axis] + offset, period);
      if (index < low || index >= high) {
        offset += (index < low ? low : period) - index;
        continue;
      }
      const int count = std::min(high - index, end - offset);
      visit(Edge{offset, index, count});
      offset += count;
    }
  }

  Lanes gaussian_along(int axis, Lanes d) const {
    return is_separable_ ? simd_exp(d * d * (-sphere_.exponent * level_.metric[axis][axis]))
                         : Lanes{} + 1;
  }

  static Lanes stencil_distances(Lanes offsets) { return offsets <= 0 ? -offsets : offsets - 1; }

  void fill_rows() {
    edge_count_ = 0;
    for_edges(1, first_y_, first_y_ + row_count_,
              [&](const Edge& y) { edges_[edge_count_++] = y; });
    rows_.steepness = sphere_.exponent * level_.metric[1][1];
    for (int row = 0; row < row_count_; row += lanes) {
      const Lanes offsets = count_from(first_y_ + row);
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
  void add_slices(const Edge& edge) {
    for (int s = 0; s < divide_up(edge.count, lanes); ++s) {
      if (slice_count_ == max_slices) do_slices();
      Slice& slice = slices_[slice_count_++];
      const int first = edge.first_index + s * lanes;
      slice.first_index =
          has_whole_vectors_ ? std::min(first, level_.local_points[0] - lanes) : first;
      const Lanes indices = count_from(slice.first_index);
      slice.is_inside =
          (indices >= double(first)) & (indices < double(edge.first_index + edge.count));
      const Lanes offsets = indices + double(edge.first_offset - edge.first_index);
      const int last = std::min(first + lanes, edge.first_index + edge.count) - 1;
      const int centre = edge.first_index - edge.first_offset + (sphere_.fraction[0] > 0.5 ? 1 : 0);
      slice.widest_lane = std::clamp(centre, first, last) - slice.first_index;
      slice.dx = offsets - sphere_.fraction[0];
      slice.distance = stencil_distances(offsets);
      Lanes factor = gaussian_along(0, slice.dx);
      for (int i = 0; i <= degree_; ++i, factor *= slice.dx) slice.factors[i] = factor;
    }
  }

  Column column_of(const Slice& slice, int offset_z) const {
    const auto& m = level_.metric;
    Column column = {};
    if (cutoff_.is_orthorhombic) {
      column.half_chord2 =
          stencil_half_chord2(level_, sphere_.reach, slice.distance, stencil_distance(offset_z));
    } else {
      const double dz = offset_z - sphere_.fraction[2];
      const double inverse = 1 / m[1][1];
      column.nearest = (m[0][1] * slice.dx + m[1][2] * dz) * -inverse;
      const Lanes least2 = slice.dx * (m[0][0] * slice.dx + 2 * m[0][2] * dz) + m[2][2] * dz * dz -
                           m[1][1] * column.nearest * column.nearest;
      column.half_chord2 = (cutoff_.radius2 - least2) * inverse;
      column.least_exponent = sphere_.exponent * least2;
    }
    column.half_chord2 = slice.is_inside ? column.half_chord2 : Lanes{} - 1;
    double widest2 = column.half_chord2[slice.widest_lane];
    for (int lane = 0; !is_separable_ && lane < lanes; ++lane)
      widest2 = larger<double>(widest2, column.half_chord2[lane]);
    if (widest2 < 0) return column;

    // The orthorhombic stencil is symmetric about the middle of the cell, and reaches half a step
    // farther. No rounding may drop a row, as the cutoff decides.
    const double widest = std::sqrt(widest2) + (cutoff_.is_orthorhombic ? 0.5 : 0) + 1e-6;
    const double middle = (cutoff_.is_orthorhombic ? 0.5 : sphere_.fraction[1]) - first_y_;
    const double low = middle + smaller<double>(column.nearest[0], column.nearest[lanes - 1]);
    const double high = middle + larger<double>(column.nearest[0], column.nearest[lanes - 1]);
    column.first_row = int(std::clamp<double>(std::ceil(low - widest), 0, row_count_));
    column.end_row = int(std::clamp<double>(std::floor(high + widest) + 1, 0, row_count_));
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

  /// All periodic images of a plane go together, while it is in the cache.
  void do_slices() {
    const int period = level_.global_points[2];
    const int end = sphere_.reach + 2;
    for_edges(2, -sphere_.reach, std::min(end, period - sphere_.reach), [&](const Edge& z) {
      for (int n = 0; n < z.count; ++n) {
        for (int offset = z.first_offset + n; offset < end; offset += period)
          do_plane(offset, z.first_index + n);
      }
    });
    slice_count_ = 0;
  }

  void do_plane(int offset_z, int index_z) {
    bool has_points = false;
    for (int s = 0; s < slice_count_; ++s) {
      columns_[s] = column_of(slices_[s], offset_z);
      has_points |= columns_[s].first_row < columns_[s].end_row;
    }
    if (!has_points) return;
    const double dz = offset_z - sphere_.fraction[2];
    const double gaussian =
        is_separable_ ? std::exp(-sphere_.exponent * level_.metric[2][2] * dz * dz) : 1;
    open_plane(dz, gaussian);
    std::unique_lock lock(lock_of_plane(locks_, cutoff_.level, index_z), std::defer_lock);
    if (!integrating) lock.lock();
    for (int s = 0; s < slice_count_; ++s) {
      for (int e = 0; e < edge_count_; ++e) do_rows(columns_[s], slices_[s], edges_[e], index_z);
    }
    if constexpr (integrating) close_plane(dz, gaussian);
  }

  void do_rows(const Column& column, const Slice& slice, const Edge& y, int index_z) {
    const int row_of_edge = y.first_offset - first_y_;
    const int first = std::max(column.first_row, row_of_edge);
    const int end = std::min(column.end_row, row_of_edge + y.count);
    if (first >= end) return;
    const Vectors in_grid = {
        first, end, &grid_(slice.first_index, y.first_index + first - row_of_edge, index_z),
        grid_.stride(1), index_z + 1 < level_.local_points[2] ? grid_.stride(2) : 0};
    has_whole_vectors_ ? sweep_column_(column, in_grid, slice, rows_, plane_)
                       : sweep_copy(column, in_grid, slice);
  }

  void sweep_copy(const Column& column, const Vectors& in_grid, const Slice& slice) {
    double copy[max_rows][lanes];
    const int count = in_grid.end_row - in_grid.first_row;
    const auto point = [&](int row, int lane) -> double& {
      return in_grid.first[row * in_grid.row_stride + lane * grid_.stride(0)];
    };
    for (int row = 0; row < count; ++row) {
      for (int lane = 0; lane < lanes; ++lane)
        copy[row][lane] = slice.is_inside[lane] != 0 ? point(row, lane) : 0;
    }
    sweep_column_(column, {in_grid.first_row, in_grid.end_row, copy[0], lanes, 0}, slice, rows_,
                  plane_);
    for (int row = 0; !integrating && row < count; ++row) {
      for (int lane = 0; lane < lanes; ++lane) {
        if (slice.is_inside[lane] != 0) point(row, lane) = copy[row][lane];
      }
    }
  }

  Sphere sphere_;
  SphereCutoff cutoff_;
  const LevelGeometry& level_;
  GridArray grid_;
  PlaneLocks& locks_;
  int degree_, slice_count_ = 0;
  int first_y_ = 0, row_count_ = 0, edge_count_ = 0;  // of this pass
  bool is_separable_, has_whole_vectors_;
  void (*sweep_column_)(const Column&, Vectors, const Slice&, const RowTables&,
                        Plane<Operation>&) = nullptr;
  double terms_[monomials_up_to(max_powers - 1)];
  RowTables rows_;
  Edge edges_[max_rows];
  Slice slices_[max_slices];
  Column columns_[max_slices];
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
