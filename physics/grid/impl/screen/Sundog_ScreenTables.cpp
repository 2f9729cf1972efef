#include <impl/base/Sundog_Require.hpp>
#include <impl/screen/Sundog_ScreenTables.hpp>
#include <impl/tasks/Sundog_ListTables.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace Sundog::Impl {
namespace {

using BoundsByKind = std::vector<std::vector<PrimitiveBound>>;

std::vector<PrimitiveBound> primitives_of(const BasisSet& basis) {
  std::vector<PrimitiveBound> primitives;
  for (int s = 0; s < int(basis.sets.size()); ++s) {
    const GaussianSet& set = basis.sets[s];
    const int count = int(set.exponents.size());
    const std::size_t monomials = monomials_up_to(set.l_max);
    for (int p = 0; p < count; ++p) {
      SUNDOG_IMPL_REQUIRE(set.exponents[p] > 0, "an exponent is zero");
      double size = 0;
      for (int m = 0; m < set.function_count; ++m) {
        const double* row = &set.coefficients[(m * count + p) * monomials];
        for (std::size_t k = monomials_up_to(set.l_min - 1); k < monomials; ++k)
          size = std::max(size, std::abs(row[k]));
      }
      if (size > 0) primitives.push_back({s, p, set.l_max, set.exponents[p], std::log(size)});
    }
  }
  return primitives;
}

/// No two primitives of the system matter to each other beyond this.
double longest_reach(const BoundsByKind& of_kind, double log_threshold) {
  PrimitiveBound widest = {0, 0, 0, HUGE_VAL, -HUGE_VAL};
  for (const std::vector<PrimitiveBound>& primitives : of_kind) {
    for (const PrimitiveBound& p : primitives)
      widest = {0, 0, std::max(widest.l, p.l), std::min(widest.exponent, p.exponent),
                std::max(widest.log_size, p.log_size)};
  }
  if (std::isinf(widest.exponent)) return 0;
  double reach = 1 / std::sqrt(widest.exponent);
  while (radius_of(widest, widest, reach, log_threshold) > 0) reach *= 1.05;
  return reach;
}

/// As if the atoms were spread evenly, and without the pairs that only their polynomials keep.
double estimated_tasks(const GridSystem& system, const BoundsByKind& of_kind, double volume,
                       double log_threshold) {
  std::vector<double> atoms(of_kind.size());
  for (const int kind : system.atom_kinds) ++atoms[kind];
  std::vector<std::pair<PrimitiveBound, double>> all;
  for (std::size_t kind = 0; kind < of_kind.size(); ++kind) {
    for (const PrimitiveBound& primitive : of_kind[kind]) {
      if (atoms[kind] > 0) all.emplace_back(primitive, atoms[kind]);
    }
  }
  double tasks = 0;
  for (const auto& [a, atoms_a] : all) {
    for (const auto& [b, atoms_b] : all) {
      const double reach2 = std::max(0.0, a.log_size + b.log_size - log_threshold) *
                            (1 / a.exponent + 1 / b.exponent);
      tasks += atoms_a * atoms_b / 2 * (4 * pi / 3 * reach2 * std::sqrt(reach2) / volume);
    }
  }
  return tasks;
}

/// A cell in nm or m is the usual cause, and would cost minutes and gigabytes.
void require_feasible(const GridSystem& system, const BoundsByKind& of_kind, double log_threshold) {
  const auto& [a, b, c] = system.cell;
  double volume = 0;
  for (int i = 0; i < 3; ++i)
    volume += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
  volume = std::abs(volume);
  const auto atoms = double(system.atom_kinds.size());
  SUNDOG_IMPL_REQUIRE(volume >= atoms * GridSystem::min_volume_per_atom, "the cell has ",
                      volume / atoms, " cubic bohr for each atom, and the limit is ",
                      GridSystem::min_volume_per_atom, "; all lengths must be in bohr");
  const double tasks = estimated_tasks(system, of_kind, volume, log_threshold);
  const double most =
      std::min<double>(GridTaskList::max_tasks, atoms * GridSystem::max_tasks_per_atom);
  SUNDOG_IMPL_REQUIRE(tasks <= most, "the ", atoms, " atoms in ", volume,
                      " cubic bohr would have about ", std::round(tasks),
                      " tasks, and the limit is ", most,
                      "; check that all lengths are in bohr, or raise the threshold");
}

/// The least product of 2, 3 and 5, which suits any FFT, that resolves the cutoff along a vector.
int points_along(const Vector3& vector, double cutoff) {
  const double least = std::hypot(vector[0], vector[1], vector[2]) * std::sqrt(2 * cutoff) / pi;
  SUNDOG_IMPL_REQUIRE(least <= GridTaskList::max_points_per_axis, "a cutoff of ", cutoff, " needs ",
                      least, " points along an axis; the limit is ",
                      GridTaskList::max_points_per_axis);
  for (int points = std::max(1, int(std::ceil(least)));; ++points) {
    int rest = points;
    for (const int factor : {2, 3, 5}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return points;
  }
}

/// The highest that these points resolve along all three vectors.
double cutoff_of(const Matrix3& cell, const std::array<int, 3>& points) {
  double least = HUGE_VAL;
  for (int d = 0; d < 3; ++d)
    least = std::min(least, pi * points[d] / std::hypot(cell[d][0], cell[d][1], cell[d][2]));
  return least * least / 2;
}

std::vector<double> cutoffs_of(const GridSystem& system) {
  std::vector<double> cutoffs = system.level_cutoffs;
  for (std::size_t l = 0; system.level_cutoffs.empty() && l < system.level_points.size(); ++l)
    cutoffs.push_back(cutoff_of(system.cell, system.level_points[l]));
  SUNDOG_IMPL_REQUIRE(
      !cutoffs.empty() && cutoffs.back() > 0 && std::is_sorted(cutoffs.rbegin(), cutoffs.rend()),
      "there must be level cutoffs or level points, positive and falling");
  SUNDOG_IMPL_REQUIRE(system.level_points.empty() || system.level_points.size() == cutoffs.size(),
                      "there are ", cutoffs.size(), " level cutoffs, but points for ",
                      system.level_points.size(), " levels");
  return cutoffs;
}

GridTaskList list_without_tasks(const GridSystem& system, const std::vector<double>& cutoffs) {
  const Matrix3& cell = system.cell;
  GridTaskList list{true, {}, system.basis_sets, system.atom_kinds, {}, {}, {}};
  for (int i = 0; i < 9; ++i)
    list.orthorhombic &= i % 4 == 0 ? cell[i / 3][i % 3] > 0 : cell[i / 3][i % 3] == 0;
  for (std::size_t l = 0; l < cutoffs.size(); ++l) {
    std::array<int, 3> points = {};
    for (int d = 0; d < 3; ++d) {
      points[d] = system.level_points.empty() ? points_along(cell[d], cutoffs[l])
                                              : system.level_points[l][d];
    }
    list.levels.push_back(GridLevel::whole(cell, points));
  }
  const ListTables checked(list);
  return list;
}

}  // namespace

ScreenTables::ScreenTables(const GridSystem& system)
    : has_block_for_each_image(system.block_for_each_image) {
  SUNDOG_IMPL_REQUIRE(system.threshold > 0 && system.relative_cutoff > 0, "the threshold is ",
                      system.threshold, " and the relative cutoff ", system.relative_cutoff,
                      "; both must be positive");
  const std::vector<double> cutoffs = cutoffs_of(system);
  list = list_without_tasks(system, cutoffs);
  products.log_threshold = std::log(system.threshold);
  products.level_count = int(cutoffs.size());
  for (std::size_t l = 0; l < cutoffs.size(); ++l)
    products.highest_exponents[l] = cutoffs[l] / system.relative_cutoff;

  BoundsByKind of_kind;
  products.least_exponent = HUGE_VAL;
  for (const BasisSet& basis : system.basis_sets) {
    const int first = int(primitives.size());
    for (const PrimitiveBound& primitive : of_kind.emplace_back(primitives_of(basis))) {
      primitives.push_back(primitive);
      products.least_exponent = std::min(products.least_exponent, primitive.exponent);
    }
    kinds.push_back({first, int(primitives.size()), basis.function_count});
  }
  bins = AtomBins(system, longest_reach(of_kind, products.log_threshold));
  require_feasible(system, of_kind, products.log_threshold);
}

}  // namespace Sundog::Impl
