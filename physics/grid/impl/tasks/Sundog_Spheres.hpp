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
#include <vector>

namespace Sundog::Impl {

inline constexpr int max_degree = 2 * GridTaskList::max_l;
inline constexpr int max_extra_degree = 4;  // for a func; or for tau, forces and the virial

/// A GPU reserves a kernel's arrays for every thread that it can hold, so higher shells, which are
/// rare, have kernels of their own.
inline constexpr int max_usual_l = 7;

/// Higher degrees, the extra ones included, go to the general kernel.
inline constexpr int max_fast_degree = 8;

/// Wider spheres go to the general kernel.
inline constexpr int max_fast_reach = 63;

inline constexpr int tile_edge = 8;

struct LevelGeometry {
  int global_points[3], local_points[3], border[3];
  int period[3];        // for the fast kernels, whose tasks stay within a slab
  double metric[3][3];  // dot products of the steps
  double step[3], inverse_step[3], least_step;  // the diagonals, for the orthorhombic stencil
};

struct alignas(16) Sphere {
  double fraction[3];  // where P lies in its grid cell
  double exponent;
  double decay[3];       // exp(-2 exponent metric[d][d])
  std::int16_t cell[3];  // in local indices, wrapped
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

/// Collocate adds polynomials to the grids, and integrate adds the grids' moments to coefficients.
enum class GridOperation { collocate, integrate };

/// What a call gives the kernels that link coefficients and points.
struct MapArguments {
  Span<const LevelGeometry> levels;
  Span<const Sphere> spheres;
  Span<const SphereCutoff> cutoffs;
  CoefficientTable coefficients;
  GridArrays grids;
};

/// Slots with one degree and level, and with the general stencil one exponent, sorted by the tile
/// of their cell.
struct SphereClass {
  int degree, level;
  int first_slot, end_slot;
  int reach;
  double exponent;
};

struct SphereLayout {
  static constexpr int skipped = -1;

  bool orthorhombic = false;
  std::vector<LevelGeometry> levels;
  std::vector<Sphere> spheres;
  std::vector<SphereCutoff> cutoffs;
  std::vector<SphereClass> classes;  // of the fast kernels, by degree
  std::vector<int> general_slots;    // all the others
  std::vector<int> slot_of_task;
  std::array<int, max_degree + 2> first_slot_of_degree = {};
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
