#pragma once

#include <Sundog_Box.hpp>
#include <Sundog_GridTaskList.hpp>

#include <array>
#include <vector>

namespace Sundog {

/// Atoms in a cell, for a code that has no task list. All is in atomic units.
struct GridSystem {
  static constexpr int max_images = 100;  ///< cells that a pair may reach across, on each axis
  static constexpr int max_tasks_per_atom = 1'000'000;
  static constexpr double min_volume_per_atom = 0.1;  ///< denser than the core of the Sun

  Matrix3 cell = {};  ///< its vectors are the rows
  std::vector<Vector3> positions;
  std::vector<int> atom_kinds;  ///< index into basis_sets
  std::vector<BasisSet> basis_sets;

  /// The plane-wave cutoff of each level in Hartree, falling. CP2K's differ by factors of 3.
  std::vector<double> level_cutoffs;

  /// A product goes to the last level whose cutoff is this many times its exponent, or else the
  /// first.
  double relative_cutoff = 30;

  /// A product is cut off where it falls below this, for a density matrix of ones.
  double threshold = 1e-10;

  /// The points of each level, in place of those that its cutoff needs. Then the cutoffs may be
  /// left empty, and are the highest that these points resolve.
  std::vector<std::array<int, 3>> level_points = {};

  /// Along an open axis an atom has no images. The grids wrap along every axis, as in CP2K.
  std::array<bool, 3> periodic = {true, true, true};

  /// For k-points: a block for each pair of atoms and lattice translation. Otherwise one block
  /// serves all images of a pair, as at the Gamma point.
  bool block_for_each_image = false;
};

/// What `screen` finds.
struct ScreenedSystem {
  GridTaskList list;

  /// For each block of pab and hab, its two atoms in rising order.
  std::vector<std::array<int, 2>> block_atoms;

  /// With `block_for_each_image`: how many of the cell's vectors lie between each block's second
  /// atom and its image.
  std::vector<std::array<int, 3>> block_translations() const;
};

/// Chooses the grids, and finds the pairs, their radii and levels, and the blocks. Time and memory
/// grow linearly with the system. Throws if a number is out of range. It uses one thread, and
/// needs no Kokkos; for atoms that move, use a GridScreen.
ScreenedSystem screen(const GridSystem& system);

/// The 2 l + 1 real spherical functions of one contracted shell, from m = -l to l, each normalised.
/// `contraction` weighs normalised primitives, as in the files of basis sets.
GaussianSet spherical_set(int l, const std::vector<double>& exponents,
                          const std::vector<double>& contraction);

/// Sets in this order, with their first_function filled in.
BasisSet basis_of_sets(std::vector<GaussianSet> sets);

}  // namespace Sundog
