#pragma once

#include <Sundog_GridFiles.hpp>
#include <harness/GridCheck.hpp>
#include <impl/tasks/Sundog_Monomials.hpp>
#include <support/Helpers.hpp>

#include <cmath>
#include <vector>

namespace Sundog::Test {

struct ListRecipe {
  bool orthorhombic = true;
  int tasks = 12;
  int highest_l = 3;
  double least_exponent = 0.3, greatest_exponent = 1.5;  // the steps are about 0.45
};

inline GaussianSet random_set(int l_max, int first_function, const ListRecipe& recipe,
                              Random& random) {
  GaussianSet set{random.integer(0, l_max), l_max, first_function, random.integer(1, 3), {}, {}};
  set.exponents.resize(random.integer(1, 3));
  for (double& exponent : set.exponents)
    exponent = random.real(recipe.least_exponent, recipe.greatest_exponent);
  set.coefficients.resize(set.function_count * set.exponents.size() * Impl::monomials_up_to(l_max));
  for (double& coefficient : set.coefficients) coefficient = random.real(-0.5, 0.5);
  return set;
}

/// Three atoms of two kinds in a cell that most spheres overlap, with three levels, the last
/// unused.
inline GridRecording random_list(unsigned seed, const ListRecipe& recipe) {
  Random random(seed);
  GridTaskList list;
  list.orthorhombic = recipe.orthorhombic;
  const auto skew = [&] { return recipe.orthorhombic ? 0 : random.real(-1.2, 1.2); };
  const Matrix3 cell = {{{5.1, skew(), 0}, {skew(), 4.4, skew()}, {skew(), skew(), 5.8}}};
  list.levels = {GridLevel::whole(cell, {12, 9, 17}), GridLevel::whole(cell, {7, 8, 9}),
                 GridLevel::whole(cell, {2, 3, 1})};
  list.levels[1].shift = {-3, 0, 11};
  list.basis_sets.resize(2);
  for (BasisSet& basis : list.basis_sets) {
    for (int l = 0; l <= recipe.highest_l; ++l) {
      basis.sets.push_back(random_set(l, basis.function_count, recipe, random));
      basis.function_count += basis.sets.back().function_count;
    }
  }
  list.atom_kinds = {1, 0, 1};
  for (int atom = 0; atom < 3; ++atom)
    list.positions.push_back({random.real(-9, 9), random.real(-9, 9), random.real(-9, 9)});
  const int sets = recipe.highest_l + 1;
  for (int block = 0; block < 9; ++block)
    list.block_offsets.push_back(std::int64_t(8 - block) * (sets > 4 ? 10 * sets * sets : 150));

  for (int t = 0; t < recipe.tasks; ++t) {
    GridTask task;
    task.level = random.integer(0, 1);
    task.block = random.integer(0, 8);
    task.atom_a = task.block / 3;
    task.atom_b = task.block % 3;
    task.set_a = random.integer(0, recipe.highest_l);
    task.set_b = random.integer(0, recipe.highest_l);
    const auto& exponents_a = list.basis_of(task.atom_a).sets[task.set_a].exponents;
    const auto& exponents_b = list.basis_of(task.atom_b).sets[task.set_b].exponents;
    task.primitive_a = random.integer(0, int(exponents_a.size()) - 1);
    task.primitive_b = random.integer(0, int(exponents_b.size()) - 1);
    // Cut off early, so that a wrong point would show.
    const double width =
        1 / std::sqrt(exponents_a[task.primitive_a] + exponents_b[task.primitive_b]);
    task.radius = width * random.real(0.1, 4);
    for (double& component : task.rab) component = width * random.real(-1, 1);
    list.tasks.push_back(task);
  }
  return {list, list.matrix_size(), {}};
}

inline GridCall collocate_call(int func = 100) {
  return {false, func, false, false, false, {}, {}, {}, {}, {}};
}

inline GridCall integrate_call(bool forces = false, bool virial = false, bool tau = false) {
  return {true, 0, tau, forces, virial, {}, {}, {}, {}, {}};
}

/// Within CP2K's tolerances, and within 1e-10 of each array's largest value, however small that is.
inline testing::AssertionResult agree(const GridCall& got, const GridCall& expected) {
  for (const Tools::GridError& error : Tools::errors_of(got, expected)) {
    if (error.passed() && error.relative <= 1e-10) continue;
    return testing::AssertionFailure() << expected.name() << ' ' << error.output << ": relative "
                                       << error.relative << ", elementwise " << error.elementwise;
  }
  return testing::AssertionSuccess();
}

}  // namespace Sundog::Test
