#pragma once

#include <Sundog_Box.hpp>
#include <Sundog_Error.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace Sundog {

/// Contracted functions that share their exponents. Cartesian monomials are in CP2K's order:
/// 1, x, y, z, xx, xy, xz, yy, yz, zz, xxx, ...
struct GaussianSet {
  int l_min = 0, l_max = 0;
  int first_function = 0;  ///< its place among the atom's functions
  int function_count = 0;
  std::vector<double> exponents;

  /// CP2K's sphi: [function][primitive][monomial up to l_max]. Those below l_min are ignored.
  std::vector<double> coefficients;
};

/// The basis functions of one kind of atom.
struct BasisSet {
  int function_count = 0;
  std::vector<GaussianSet> sets;
};

/// One periodic grid, or this rank's slab of it.
struct GridLevel {
  std::array<int, 3> global_points = {}, local_points = {};
  std::array<int, 3> shift = {};   ///< the global index of the first local point
  std::array<int, 3> border = {};  ///< the halo planes on each side of a slab
  Matrix3 steps = {};              ///< CP2K's dh: row d is the step along grid axis d
  Matrix3 inverse_steps = {};

  /// An undivided grid over a cell whose vectors are the rows of `cell`.
  static GridLevel whole(const Matrix3& cell, const std::array<int, 3>& points);

  std::int64_t local_size() const {
    return std::int64_t(local_points[0]) * local_points[1] * local_points[2];
  }
};

/// The product of two primitive shells, on one level. All indices count from zero.
struct GridTask {
  int level = 0, block = 0;
  int atom_a = 0, atom_b = 0;
  int set_a = 0, set_b = 0;
  int primitive_a = 0, primitive_b = 0;
  double radius = 0;    ///< where the product is cut off
  Vector3 rab = {};     ///< from atom a to the image of atom b
  int border_mask = 0;  ///< bit 2d drops the lower halo planes of axis d, and bit 2d+1 the upper
};

/// The arguments of CP2K's grid_create_task_list.
struct GridTaskList {
  static constexpr int max_levels = 16;
  static constexpr int max_points_per_axis = 16'384;
  static constexpr std::int64_t max_points_per_level = 2'000'000'000;
  static constexpr int max_radius_in_steps = 512;
  static constexpr int max_l = 11;
  static constexpr int max_primitives_per_set = 256;
  static constexpr int max_functions_per_atom = 10'000;
  static constexpr std::int64_t max_tasks = 2'000'000'000;

  /// Chooses the points of a task as CP2K does for a rectangular cell. The steps must be diagonal.
  bool orthorhombic = false;
  std::vector<GridLevel> levels;
  std::vector<BasisSet> basis_sets;
  std::vector<int> atom_kinds;  ///< index into basis_sets
  std::vector<Vector3> positions;

  /// Where each block starts in pab and hab. The functions of its lower-numbered atom run fastest.
  std::vector<std::int64_t> block_offsets;
  std::vector<GridTask> tasks;

  /// Throws if an index, a size or a number is out of range, naming the task or level.
  void validate() const;

  /// The least length of pab and hab. The list must be valid.
  std::int64_t matrix_size() const;

  const BasisSet& basis_of(int atom) const { return basis_sets[atom_kinds[atom]]; }
};

}  // namespace Sundog
