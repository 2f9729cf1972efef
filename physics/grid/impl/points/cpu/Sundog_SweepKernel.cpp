#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/points/cpu/Sundog_BoxKernel.hpp>
#include <impl/points/cpu/Sundog_LanesAlongX.hpp>
#include <impl/points/cpu/Sundog_SweepPlan.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace Sundog::Impl {
namespace {

static_assert(SweepPlan::alignment % lanes == 0);

/// Stored [x / lanes][z][y][x % lanes], so that a run along y is aligned and contiguous.
struct Window {
  SweepPlan::Run run;  // cut to one slab
  Lanes* data;

  int extent(int axis) const { return run.extent(axis); }

  Lanes* at(int x, int y, int z) const {
    const std::ptrdiff_t plane =
        std::ptrdiff_t((x - run.low[0]) / lanes) * extent(2) + z - run.low[2];
    return data + plane * extent(1) + y - run.low[1];
  }
};

/// One task. The inner loop runs along y, with the polynomial reduced to one in y outside it, and
/// costs Degree + 1 multiply-adds a vector. No sum crosses lanes before the task ends.
template <int Degree, bool Orthorhombic, GridOperation Operation>
class Sweep {
  static constexpr bool integrating = Operation == GridOperation::integrate;
  static constexpr int terms = monomials_up_to(Degree);
  static constexpr int middle = max_fast_reach + 1;

  using AlongY = Lanes[Degree + 1];
  using AlongYZ = Lanes[Degree + 1][Degree + 1];

 public:
  SUNDOG_IMPL_FLATTEN __attribute__((noinline)) static void run(const SweepPlan& plan,
                                                                const MapArguments& in,
                                                                const Coefficients& coefficients,
                                                                int slot, const Window& window) {
    const Sphere& sphere = in.spheres[slot];
    const int first_x = std::max((sphere.cell[0] - sphere.reach) & -lanes, window.run.low[0]);
    const int end_x = std::min(sphere.cell[0] + sphere.reach + 2, window.run.high[0]);
    if (first_x >= end_x) return;
    const Sweep sweep(plan, in, slot, window);
    double polynomial[terms];
    Lanes moments[terms];
    for (int n = 0; n < terms; ++n) {
      if constexpr (integrating) {
        moments[n] = Lanes{};
      } else {
        polynomial[n] = coefficients(slot, n);
      }
    }
    for (int x = first_x; x < end_x; x += lanes) sweep.do_slice(x, polynomial, moments);
    for (int n = 0; integrating && n < terms; ++n)
      coefficients(slot, n) += sum_of_lanes(moments[n]);
  }

 private:
  Sweep(const SweepPlan& plan, const MapArguments& in, int slot, const Window& window)
      : sphere_(in.spheres[slot]),
        metric_(in.levels[window.run.level].metric),
        window_(window),
        plane_stride_(window.extent(1)) {
    if constexpr (Orthorhombic) {
      limits_ = &plan.limits[plan.limits_of_key[stencil_key(window.run.level, sphere_.reach)]];
    } else {
      radius2_ = in.cutoffs[slot].radius2;
    }
    SUNDOG_IMPL_UNROLLED(a, 2) {
      for (int offset = -sphere_.reach; offset <= sphere_.reach + 1; offset += lanes) {
        const Lanes d = count_from(offset - sphere_.fraction[a + 1]);
        Lanes factor = separable_gaussian(a + 1, d);
        SUNDOG_IMPL_UNROLLED(power, Degree + 1) {
          store_unaligned(&factors_[a][power][middle + offset], factor);
          factor *= d;
        }
      }
    }
  }

  /// With the general stencil the Gaussian does not separate, and is applied point by point
  /// instead.
  Lanes separable_gaussian(int axis, Lanes d) const {
    return Orthorhombic ? simd_exp(d * d * (-sphere_.exponent * metric_[axis][axis])) : Lanes{} + 1;
  }
  double y_factor(int power, int offset) const { return factors_[0][power][middle + offset]; }
  double z_factor(int power, int offset) const { return factors_[1][power][middle + offset]; }

  void do_slice(int x, const double* polynomial, Lanes* moments) const {
    const int offset_x = x - sphere_.cell[0];
    const Lanes dx = count_from(offset_x - sphere_.fraction[0]);
    Lanes x_factors[Degree + 1] = {separable_gaussian(0, dx)};
    SUNDOG_IMPL_UNROLLED(i, Degree) {
      x_factors[i + 1] = x_factors[i] * dx;
    }

    AlongYZ yz = {};
    if constexpr (!integrating) {
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, Degree) {
        yz[j][k] += polynomial[monomial(i, j, k)] * x_factors[i];
      }
    }
    Lanes* const centre = window_.at(x, sphere_.cell[1], sphere_.cell[2]);
    if constexpr (Orthorhombic) {
      sweep_orthorhombic(centre, offset_x, yz);
    } else {
      sweep_general(centre, dx, yz);
    }
    if constexpr (integrating) {
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, Degree) {
        moments[monomial(i, j, k)] += yz[j][k] * x_factors[i];
      }
    }
  }

  void open_plane(const AlongYZ& yz, int offset_z, AlongY& along_y) const {
    SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
      along_y[j] = Lanes{};
      SUNDOG_IMPL_UNROLLED(k, Degree + 1) {
        if (!integrating && j + k <= Degree) along_y[j] += yz[j][k] * z_factor(k, offset_z);
      }
    }
  }

  void close_plane(const AlongY& along_y, int offset_z, AlongYZ& yz) const {
    SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
      SUNDOG_IMPL_UNROLLED(k, Degree + 1) {
        if (integrating && j + k <= Degree) yz[j][k] += along_y[j] * z_factor(k, offset_z);
      }
    }
  }

  void do_points(AlongY& along_y, Lanes* row, int offset_y, LaneMask keep, Lanes gaussian) const {
    Lanes& points = row[offset_y];
    if constexpr (integrating) {
      const Lanes value = keep ? (Orthorhombic ? points : points * gaussian) : Lanes{};
      SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
        along_y[j] += !Orthorhombic && j == 0 ? value : value * y_factor(j, offset_y);
      }
    } else {
      const Lanes before = points;
      Lanes value = Orthorhombic ? before + along_y[0] * y_factor(0, offset_y) : along_y[0];
      SUNDOG_IMPL_UNROLLED(j, Degree) {
        value += along_y[j + 1] * y_factor(j + 1, offset_y);
      }
      points = keep ? (Orthorhombic ? value : before + value * gaussian) : before;
    }
  }

  /// The stencil is symmetric, so four rows share one mask.
  void sweep_orthorhombic(Lanes* centre, int offset_x, AlongYZ& yz) const {
    const int nearest_lane = std::clamp(0, offset_x, offset_x + lanes - 1);
    for (int z = 0; z <= sphere_.reach; ++z) {
      const double* limit = limits_ + std::ptrdiff_t(z) * SweepPlan::limits_width(sphere_.reach);
      const int last = int(limit[nearest_lane]);
      if (last < 0) break;
      Lanes* const lower = centre - z * plane_stride_;
      Lanes* const upper = centre + (z + 1) * plane_stride_;
      AlongY below;
      AlongY above;
      open_plane(yz, -z, below);
      open_plane(yz, z + 1, above);
      auto rows_left = load_unaligned<Lanes>(limit + offset_x);
      for (int y = 0; y <= last; ++y, rows_left -= 1) {
        const LaneMask keep = rows_left >= 0;
        do_points(below, lower, -y, keep, Lanes{});
        do_points(above, upper, -y, keep, Lanes{});
        do_points(below, lower, y + 1, keep, Lanes{});
        do_points(above, upper, y + 1, keep, Lanes{});
      }
      close_plane(below, -z, yz);
      close_plane(above, z + 1, yz);
    }
  }

  /// In each plane r^2 = m11 (dy - nearest)^2 + rest, and the Gaussian follows y by two products.
  void sweep_general(Lanes* centre, Lanes dx, AlongYZ& yz) const {
    const auto& m = metric_;
    const double inverse = 1 / m[1][1];
    for (int z = -sphere_.reach; z <= sphere_.reach + 1; ++z) {
      const double dz = z - sphere_.fraction[2];
      const Lanes nearest = (m[0][1] * dx + m[1][2] * dz) * -inverse;
      const Lanes rest =
          dx * (m[0][0] * dx + 2 * m[0][2] * dz) + m[2][2] * dz * dz - m[1][1] * nearest * nearest;
      const Lanes half_chord2 = (radius2_ - rest) * inverse;
      double widest2 = half_chord2[0];
      SUNDOG_IMPL_UNROLLED(lane, lanes) {
        widest2 = larger<double>(widest2, half_chord2[lane]);
      }
      if (widest2 < 0) continue;

      const double widest = std::sqrt(widest2);
      const double lowest = smaller<double>(nearest[0], nearest[lanes - 1]) + sphere_.fraction[1];
      const double highest = larger<double>(nearest[0], nearest[lanes - 1]) + sphere_.fraction[1];
      const int first = larger(-sphere_.reach, int(std::ceil(lowest - widest)));
      const int last = smaller(sphere_.reach + 1, int(std::floor(highest + widest)));
      Lanes u = (first - sphere_.fraction[1]) - nearest;
      Lanes gaussian = simd_exp((m[1][1] * u * u + rest) * -sphere_.exponent);
      Lanes ratio = simd_exp((2 * u + 1) * (-sphere_.exponent * m[1][1]));
      Lanes* const row = centre + z * plane_stride_;
      AlongY along_y;
      open_plane(yz, z, along_y);
      for (int y = first; y <= last; ++y, u += 1, gaussian *= ratio, ratio *= sphere_.decay[1]) {
        do_points(along_y, row, y, u * u <= half_chord2, gaussian);
      }
      close_plane(along_y, z, yz);
    }
  }

  Sphere sphere_;
  const double (&metric_)[3][3];
  const Window& window_;
  std::ptrdiff_t plane_stride_;
  const double* limits_ = nullptr;
  double radius2_ = 0;
  double factors_[2][Degree + 1][2 * middle + lanes];  // [y or z][power][offset]
};

/// Integrate reads a plane of the grid into the window; collocate adds one of the window to the
/// grid.
template <GridOperation Operation>
void exchange_plane(const Window& window, const GridArray& grid, const int* points, int z) {
  constexpr bool integrating = Operation == GridOperation::integrate;
  const SweepPlan::Run& run = window.run;
  const int index_z = wrap(z, points[2]);
  const auto next = [](int index, int count) { return index + 1 == count ? 0 : index + 1; };
  for (int x = run.low[0]; x < run.high[0]; x += lanes) {
    const int index_x = wrap(x, points[0]);
    const bool contiguous = grid.stride(0) == 1 && index_x + lanes <= points[0];
    Lanes* mine = window.at(x, run.low[1], z);
    int index_y = wrap(run.low[1], points[1]);
    for (int y = 0; y < window.extent(1); ++y, index_y = next(index_y, points[1])) {
      double* first = &grid(index_x, index_y, index_z);
      __builtin_prefetch(&grid(index_x, index_y, next(index_z, points[2])), 0, 2);
      if (contiguous && integrating) {
        mine[y] = load_unaligned<Lanes>(first);
      } else if (contiguous) {
        store_unaligned(first, load_unaligned<Lanes>(first) + mine[y]);
      } else {
        for (int lane = 0, i = index_x; lane < lanes; ++lane, i = next(i, points[0])) {
          if constexpr (integrating) {
            mine[y][lane] = grid(i, index_y, index_z);
          } else {
            grid(i, index_y, index_z) += mine[y][lane];
          }
        }
      }
    }
  }
}

template <GridOperation Operation>
void sweep_tasks(const SweepPlan& plan, const MapArguments& in, const Window& window) {
  for (int i = window.run.first; i < window.run.end; ++i) {
    const int slot = plan.order[i].item;
    const int next = plan.order[std::min(i + 1, window.run.end - 1)].item;
    __builtin_prefetch(&in.spheres[next]);
    __builtin_prefetch(&in.coefficients.of_degree[in.coefficients.degree_of(next)](next, 0));
    const int degree = in.coefficients.degree_of(slot);
    with_constant<SweepPlan::kernel_limits.max_degree_of(Operation)>(
        degree + in.coefficients.extra_degree, [&](auto fixed) {
          const auto sweep = window.run.is_orthorhombic
                                 ? Sweep<decltype(fixed)::value, true, Operation>::run
                                 : Sweep<decltype(fixed)::value, false, Operation>::run;
          sweep(plan, in, in.coefficients.of_degree[degree], slot, window);
        });
  }
}

void sweep_slab(const SweepPlan& plan, const Window& window, GridOperation operation,
                const MapArguments& in, PlaneLocks& locks) {
  const SweepPlan::Run& run = window.run;
  const GridArray& grid = in.grids.of_level[run.level];
  const int* points = in.levels[run.level].period;
  if (operation == GridOperation::integrate) {
    for (int z = run.low[2]; z < run.high[2]; ++z) {
      exchange_plane<GridOperation::integrate>(window, grid, points, z);
    }
    sweep_tasks<GridOperation::integrate>(plan, in, window);
    return;
  }
  std::fill(window.data, window.at(run.high[0], run.low[1], run.low[2]), Lanes{});
  sweep_tasks<GridOperation::collocate>(plan, in, window);
  for (int z = run.low[2]; z < run.high[2]; ++z) {
    const std::lock_guard lock(lock_of_plane(locks, run.level, wrap(z, points[2])));
    exchange_plane<GridOperation::collocate>(window, grid, points, z);
  }
}

}  // namespace

void sweep_run(const SweepPlan& plan, const SweepPlan::Run& run, GridOperation operation,
               const MapArguments& in, double* window_data, PlaneLocks& locks) {
  if (!in.grids.of_level[run.level]) return;
  if (run.is_sparse) {
    for (int i = run.first; i < run.end; ++i) {
      const int slot = plan.order[i].item;
      if (in.coefficients.degree_of(slot) + in.coefficients.extra_degree <=
          SweepPlan::kernel_limits.max_degree_of(operation))
        sweep_boxes(in, slot, operation, locks);
    }
    return;
  }
  Window window{run, reinterpret_cast<Lanes*>(window_data)};
  for (int x = run.low[0]; x < run.high[0]; x += run.slab_width) {
    window.run.low[0] = x;
    window.run.high[0] = std::min(x + run.slab_width, run.high[0]);
    sweep_slab(plan, window, operation, in, locks);
  }
}

}  // namespace Sundog::Impl
