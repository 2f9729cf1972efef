#pragma once

// What the grid kernels know of a task: a polynomial about the centre P of a Gaussian, in grid
// steps, and the sphere where it is cut off. Tasks are kept in slots, sorted by degree.

#include <Sundog_GridTaskList.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/base/Sundog_Math.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/tasks/Sundog_Monomials.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

namespace Sundog::Impl {

inline constexpr int max_degree = 2 * GridTaskList::max_l;
inline constexpr int max_extra_degree = 4;  // for a func; or for tau, forces and the virial

/// The density's transforms are specialised for every pair of shells up to this.
inline constexpr int max_fixed_l = 3;

/// A GPU reserves a kernel's arrays for every thread that it can hold, so higher shells, which are
/// rare, have kernels of their own.
inline constexpr int max_usual_l = 7;

/// Collocate adds polynomials to the grids, and integrate adds the grids' moments to coefficients.
enum class GridOperation { collocate, integrate };

/// Tasks of a higher degree of their own go to the general kernel.
inline constexpr int max_fast_degree = 8;

/// No fast kernel takes wider spheres.
inline constexpr int max_fast_reach = 127;

/// Which tasks a fast kernel takes.
struct FastKernelLimits {
  int expansion_distance;  // how many steps from a task's centre it expands the polynomial
  int max_reach;
  bool takes_cut_spheres;  // those that a slab or a border mask cuts
  int max_moment;          // the highest degree in an integrate, the extra ones included

  constexpr int max_degree_of(GridOperation operation) const {
    return operation == GridOperation::integrate ? max_moment : max_fast_degree;
  }
};

inline constexpr int tile_edge = 8;

SUNDOG_IMPL_INLINE constexpr int tile_of(int index) {
  return (index - wrap(index, tile_edge)) / tile_edge;
}

struct LevelGeometry {
  /// The local indices from `low` to before `high`.
  struct Planes {
    int low, high;

    SUNDOG_IMPL_INLINE bool have(int index) const { return index >= low && index < high; }
  };

  int global_points[3], local_points[3], border[3];
  int period[3];                                // for tasks that stay within the slab
  double metric[3][3];                          // dot products of the steps
  double step[3], inverse_step[3], least_step;  // the diagonals, for the orthorhombic stencil

  /// Then a Gaussian is a product of one factor for each axis.
  SUNDOG_IMPL_INLINE bool is_rectangular() const {
    return metric[0][1] == 0 && metric[0][2] == 0 && metric[1][2] == 0;
  }

  /// What the slab and a border mask leave of an axis.
  SUNDOG_IMPL_INLINE Planes planes_kept(int axis, int border_mask) const {
    const int upper = (border_mask >> (2 * axis + 1) & 1) * border[axis];
    return {(border_mask >> 2 * axis & 1) * border[axis],
            smaller(global_points[axis], local_points[axis] - upper)};
  }
};

struct alignas(16) Sphere {
  double fraction[3];  // where P lies in its grid cell
  double exponent;
  double decay[3];       // exp(-2 exponent metric[d][d])
  std::int16_t cell[3];  // in local indices: the periodic image that is nearest to the slab
  std::int16_t reach;    // its points have offsets from -reach to reach + 1 from the cell
};

struct alignas(16) SphereCutoff {
  double radius2;
  std::int16_t level, border_mask;
  bool is_orthorhombic;
};

/// The orthorhombic stencil counts both corners of P's cell as distance zero.
SUNDOG_IMPL_INLINE constexpr int stencil_distance(int offset) {
  return offset <= 0 ? -offset : offset - 1;
}

/// A point this close to the edge of the stencil, in steps, is within it.
inline constexpr double stencil_tie = 1e-8;

/// The largest distance along x that the orthorhombic stencil keeps in a row, or -1 if it keeps
/// none.
SUNDOG_IMPL_INLINE int stencil_extent(const LevelGeometry& level, int reach, int y, int z) {
  const double radius = level.least_step * reach;
  const double after_z = larger(0.0, radius * radius - z * level.step[2] * z * level.step[2]);
  const double after_y = larger(0.0, after_z - y * level.step[1] * y * level.step[1]);
  if (z > stencil_tie + radius * level.inverse_step[2]) return -1;
  if (y > stencil_tie + Math::sqrt(after_z) * level.inverse_step[1]) return -1;
  return smaller(reach, int(stencil_tie + Math::sqrt(after_y) * level.inverse_step[0]));
}

/// The same stencil, solved for y: the square of the largest distance that it keeps in a column, or
/// a negative number. `x` is the column's distance, in one lane or in many.
template <class Real>
SUNDOG_IMPL_INLINE Real stencil_half_chord2(const LevelGeometry& level, int reach, Real x, int z) {
  const double radius = level.least_step * reach;
  if (z > stencil_tie + radius * level.inverse_step[2]) return Real{} - 1;
  const double left = larger(0.0, radius * radius - z * level.step[2] * z * level.step[2]);
  const double inverse = level.inverse_step[1];
  const double widest = stencil_tie + Math::sqrt(left) * inverse;
  const Real length = (x - stencil_tie) * level.step[0];
  return x > 0 ? (left - length * length) * (inverse * inverse) : Real{} + widest * widest;
}

/// With the orthorhombic stencil the points of a task depend on its level and reach alone.
SUNDOG_IMPL_INLINE constexpr int stencil_key(int level, int reach) {
  return level * (max_fast_reach + 1) + reach;
}

/// The polynomials or moments of the tasks of one degree.
struct Coefficients {
  Strided<double, 2> values;
  int first_slot;

  SUNDOG_IMPL_INLINE double& operator()(int slot, int index) const {
    return values(slot - first_slot, index);
  }
};

struct CoefficientTable {
  Coefficients of_degree[max_degree + 1];
  int extra_degree;  // by how much the call exceeds each task's own degree

  SUNDOG_IMPL_INLINE int degree_of(int slot) const {
    int degree = 0;
    SUNDOG_IMPL_UNROLLED(d, max_degree) {
      degree += slot >= of_degree[d + 1].first_slot ? 1 : 0;
    }
    return degree;
  }
};

/// One of the caller's grids. It has no data if the call leaves its level out.
using GridArray = Strided<double, 3>;

struct GridArrays {
  GridArray of_level[GridTaskList::max_levels];
};

/// In the memory of the plan's instance.
struct SphereArrays {
  Span<const LevelGeometry> levels;
  Span<const Sphere> spheres;
  Span<const SphereCutoff> cutoffs;
};

/// What a call gives the kernels that link coefficients and points.
struct MapArguments : SphereArrays {
  CoefficientTable coefficients;
  GridArrays grids;
};

/// Slots that one kernel takes alike. On a GPU they are sorted by the tile of their cell.
struct SphereClass {
  int degree = 0, level = 0;
  int border_mask = 0;  // the general kernel reads each task's own
  bool is_general = false, is_orthorhombic = false;
  int first_slot = 0, end_slot = 0;
  int reach = 0;
  double exponent = 0;  // that of all its fast tasks, unless their Gaussians separate
};

struct SphereLayout {
  FastKernelLimits fast_kernel = {};
  std::vector<LevelGeometry> levels;
  std::vector<SphereClass> classes;  // by degree, kernel, stencil and level
  std::vector<int> stencil_is_used;  // by stencil_key, for the fast tasks
  std::array<int, max_degree + 2> first_slot_of_degree = {};

  // In the memory of the plan's instance. Skipped tasks have no slot.
  SphereArrays arrays;
  Span<const int> class_of_slot, slot_of_task;

  int slot_count() const { return first_slot_of_degree.back(); }

  /// Calls visit(first, end) for each stretch of classes that one launch can take, of those that
  /// this call gives to the fast kernel or else to the general one. High degrees come first.
  template <class Visit>
  void for_launches(GridOperation operation, const MapArguments& in, bool fast,
                    const Visit& visit) const {
    const auto launch_of = [&](int c) {
      return std::tuple(classes[c].degree, classes[c].is_general, classes[c].is_orthorhombic);
    };
    const auto is_wanted = [&](int c) {
      const int degree = classes[c].degree + in.coefficients.extra_degree;
      return in.grids.of_level[classes[c].level] &&
             fast == (!classes[c].is_general && degree <= fast_kernel.max_degree_of(operation));
    };
    for (int last = int(classes.size()) - 1; last >= 0; --last) {
      if (!is_wanted(last)) continue;
      const int end = last + 1;
      while (last > 0 && is_wanted(last - 1) && launch_of(last - 1) == launch_of(last)) --last;
      visit(last, end);
    }
  }
};

/// CP2K skips a task whose diameter is below this.
inline double least_diameter(const GridLevel& level) {
  double largest = 0;
  for (const Vector3& step : level.steps) {
    for (const double entry : step) largest = larger(largest, std::abs(entry));
  }
  return largest;
}

}  // namespace Sundog::Impl
