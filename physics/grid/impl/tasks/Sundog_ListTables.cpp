#include <impl/base/Sundog_Require.hpp>
#include <impl/tasks/Sundog_ListTables.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace Sundog::Impl {
namespace {

using List = GridTaskList;

template <class Values>
bool all_finite(const Values& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
}

void validate_level(const GridLevel& level, std::size_t index, bool orthorhombic) {
  for (int d = 0; d < 3; ++d) {
    SUNDOG_IMPL_REQUIRE(
        level.global_points[d] >= 1 && level.local_points[d] >= 1 &&
            std::max(level.global_points[d], level.local_points[d]) <= List::max_points_per_axis,
        "level ", index, " has ", format_extents(level.local_points), " of ",
        format_extents(level.global_points), " points; each axis takes 1 to ",
        List::max_points_per_axis);
    SUNDOG_IMPL_REQUIRE(level.border[d] >= 0 && level.border[d] <= level.local_points[d], "level ",
                        index, " has a border of ", level.border[d], " on an axis of ",
                        level.local_points[d], " points");
    for (int e = 0; e < 3; ++e) {
      double product = 0;
      for (int c = 0; c < 3; ++c) product += level.steps[d][c] * level.inverse_steps[c][e];
      SUNDOG_IMPL_REQUIRE(std::abs(product - (d == e ? 1 : 0)) < 1e-6, "level ", index,
                          ": the steps (dh) times their inverse (dh_inv) give ", product,
                          " in row ", d, ", column ", e);
      const double step = level.steps[d][e];
      SUNDOG_IMPL_REQUIRE(
          !orthorhombic || (d == e ? step > 0 : std::abs(step) <= 1e-12 * level.steps[d][d]),
          "level ", index, ": the list is marked orthorhombic, but the steps (dh) have ", step,
          " in row ", d, ", column ", e);
    }
  }
  SUNDOG_IMPL_REQUIRE(level.local_size() <= List::max_points_per_level, "level ", index, " has ",
                      level.local_size(), " points; the limit is ", List::max_points_per_level);
}

void validate_basis(const BasisSet& basis, std::size_t kind) {
  SUNDOG_IMPL_REQUIRE(
      basis.function_count >= 0 && basis.function_count <= List::max_functions_per_atom, "basis ",
      kind, " has ", basis.function_count, " functions; the limit is ",
      List::max_functions_per_atom);
  for (std::size_t s = 0; s < basis.sets.size(); ++s) {
    const GaussianSet& set = basis.sets[s];
    const auto name = [&] { return concatenate("basis ", kind, ", set ", s, ": "); };
    SUNDOG_IMPL_REQUIRE(0 <= set.l_min && set.l_min <= set.l_max && set.l_max <= List::max_l,
                        name(), "l runs from ", set.l_min, " to ", set.l_max,
                        "; the limits are 0 and ", List::max_l);
    SUNDOG_IMPL_REQUIRE(set.first_function >= 0 && set.function_count >= 0 &&
                            set.function_count <= basis.function_count - set.first_function,
                        name(), set.function_count, " functions from ", set.first_function,
                        " on do not fit a basis of ", basis.function_count);
    SUNDOG_IMPL_REQUIRE(set.exponents.size() <= List::max_primitives_per_set, name(),
                        set.exponents.size(), " primitives; the limit is ",
                        List::max_primitives_per_set);
    const std::size_t expected =
        set.function_count * set.exponents.size() * monomials_up_to(set.l_max);
    SUNDOG_IMPL_REQUIRE(set.coefficients.size() == expected, name(), set.coefficients.size(),
                        " coefficients, but ", expected, " are expected");
    SUNDOG_IMPL_REQUIRE(all_finite(set.coefficients), name(), "a coefficient is not finite");
    for (const double exponent : set.exponents) {
      SUNDOG_IMPL_REQUIRE(exponent >= 0 && std::isfinite(exponent), name(), "an exponent is ",
                          exponent);
    }
  }
}

LevelGeometry geometry_of(const GridLevel& level) {
  LevelGeometry geometry = {};
  for (int d = 0; d < 3; ++d) {
    geometry.global_points[d] = level.global_points[d];
    geometry.local_points[d] = level.local_points[d];
    geometry.period[d] = std::min(level.global_points[d], level.local_points[d]);
    geometry.border[d] = level.border[d];
    geometry.step[d] = level.steps[d][d];
    geometry.inverse_step[d] = level.inverse_steps[d][d];
    for (int e = 0; e < 3; ++e) {
      for (int c = 0; c < 3; ++c) geometry.metric[d][e] += level.steps[d][c] * level.steps[e][c];
    }
  }
  geometry.least_step = *std::min_element(geometry.step, geometry.step + 3);
  return geometry;
}

LevelEntry entry_of(const GridLevel& level) {
  LevelEntry entry = {};
  entry.geometry = geometry_of(level);
  entry.least_diameter = least_diameter(level);
  double diagonal2 = 0;  // no diagonal of a grid cell is longer
  for (int d = 0; d < 3; ++d) {
    const Matrix3& inverse = level.inverse_steps;
    std::copy_n(level.steps[d].begin(), 3, entry.steps[d]);
    std::copy_n(inverse[d].begin(), 3, entry.inverse_steps[d]);
    entry.shift[d] = level.shift[d] % level.global_points[d];
    entry.planes_per_length[d] = std::hypot(inverse[0][d], inverse[1][d], inverse[2][d]);
    entry.longest_step2 = std::max(entry.longest_step2, entry.geometry.metric[d][d]);
    for (int c = 0; c < 3; ++c) diagonal2 += std::abs(entry.geometry.metric[d][c]);
  }
  entry.tile_margin = std::max(5 * std::sqrt(diagonal2), 8 * std::sqrt(entry.longest_step2));
  return entry;
}

double height_of(const GaussianSet& set, std::size_t primitive) {
  constexpr double most_if_normalised = 3;
  double height = 0;
  for (int l = set.l_min; l <= set.l_max; ++l) {
    const double peak = std::pow(l / (2 * std::exp(1) * set.exponents[primitive]), l / 2.0);
    for (int function = 0; function < set.function_count; ++function) {
      const std::size_t row = function * set.exponents.size() + primitive;
      const double* coefficients = &set.coefficients[row * monomials_up_to(set.l_max)];
      for (int m = monomials_up_to(l - 1); m < monomials_up_to(l); ++m)
        height = std::max(height, peak * std::min(1.0, std::abs(coefficients[m])));
    }
  }
  return height > most_if_normalised ? height : 1;
}

void add_set(const GaussianSet& set, ListTables& tables) {
  const int count = int(set.exponents.size());
  const int l_min = set.l_max > max_fixed_l ? set.l_min : 0;
  tables.sets.push_back({l_min, set.l_max, set.first_function, set.function_count,
                         int(tables.primitives.size()), count, std::int64_t(tables.sphi.size())});
  tables.most_primitives = std::max(tables.most_primitives, count);
  for (int p = 0; p < count; ++p)
    tables.primitives.push_back({set.exponents[p], height_of(set, p), 0});
  for (std::size_t i = 0; i < set.coefficients.size(); ++i) {
    const int m = int(i % monomials_up_to(set.l_max));
    if (m >= monomials_up_to(l_min - 1))
      tables.sphi.push_back(m >= monomials_up_to(set.l_min - 1) ? set.coefficients[i] : 0);
  }
}

/// Returns how many differ.
int rank_exponents(std::vector<PrimitiveEntry>& primitives) {
  std::vector<double> exponents(primitives.size());
  std::transform(primitives.begin(), primitives.end(), exponents.begin(),
                 [](const PrimitiveEntry& primitive) { return primitive.exponent; });
  std::sort(exponents.begin(), exponents.end());
  exponents.erase(std::unique(exponents.begin(), exponents.end()), exponents.end());
  for (PrimitiveEntry& primitive : primitives) {
    const auto found = std::lower_bound(exponents.begin(), exponents.end(), primitive.exponent);
    primitive.rank = int(found - exponents.begin());
  }
  return int(exponents.size());
}

}  // namespace

ListTables::ListTables(const GridTaskList& list) {
  SUNDOG_IMPL_REQUIRE(
      list.levels.size() <= List::max_levels && list.tasks.size() <= List::max_tasks,
      "the list has ", list.levels.size(), " levels and ", list.tasks.size(),
      " tasks; the limits are ", List::max_levels, " and ", List::max_tasks);
  for (const GridLevel& level : list.levels) {
    validate_level(level, levels.size(), list.orthorhombic);
    levels.push_back(entry_of(level));
  }
  for (const BasisSet& basis : list.basis_sets) {
    validate_basis(basis, kinds.size());
    kinds.push_back({int(sets.size()), int(basis.sets.size()), basis.function_count});
    for (const GaussianSet& set : basis.sets) add_set(set, *this);
  }
  exponent_count = rank_exponents(primitives);
  for (std::size_t atom = 0; atom < list.atom_kinds.size(); ++atom) {
    SUNDOG_IMPL_REQUIRE(std::size_t(list.atom_kinds[atom]) < kinds.size(), "atom ", atom,
                        " is of kind ", list.atom_kinds[atom], ", but there are ", kinds.size(),
                        " basis sets");
  }
}

ListArrays arrays_of(const GridTaskList& list, const ListTables& tables) {
  const auto blocks = std::int64_t(list.block_offsets.size());
  return {list.orthorhombic,
          int(list.levels.size()),
          int(list.tasks.size()),
          std::int64_t(list.atom_kinds.size()),
          blocks,
          as_list(list.tasks.data(), std::int64_t(list.tasks.size())),
          as_list(list.block_offsets.data(), blocks),
          as_rows(list.positions.data(), std::int64_t(list.positions.size())),
          list.atom_kinds,
          tables.levels,
          tables.kinds,
          tables.sets,
          tables.primitives};
}

}  // namespace Sundog::Impl
