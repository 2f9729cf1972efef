#include <Sundog_GridSystem.hpp>
#include <harness/GridRunner.hpp>
#include <impl/screen/Sundog_AtomBins.hpp>
#include <physics/grid/RandomLists.hpp>
#include <physics/grid/ThreeAtoms.hpp>

#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace Sundog::Test {
namespace {

using Powers = std::array<int, 3>;

std::vector<Powers> monomials_of(int l) {
  std::vector<Powers> all;
  for (int x = 0; x <= l; ++x) {
    for (int y = 0; x + y <= l; ++y) all.push_back({x, y, l - x - y});
  }
  return all;
}

/// The integral of x^i exp(-a x^2) (x - r)^j exp(-b (x - r)^2), by the recurrence of Obara and
/// Saika.
double overlap_along(int i, int j, double a, double b, double r) {
  if (i < 0 || j < 0) return 0;
  const double p = a + b;
  if (i + j == 0) return std::sqrt(Impl::pi / p) * std::exp(-a * b / p * r * r);
  if (i == 0) return overlap_along(j, 0, b, a, -r);
  return b / p * r * overlap_along(i - 1, j, a, b, r) +
         ((i - 1) * overlap_along(i - 2, j, a, b, r) + j * overlap_along(i - 1, j - 1, a, b, r)) /
             (2 * p);
}

double overlap(const GaussianSet& a, int m, const GaussianSet& b, int n, const Vector3& rab) {
  const auto coefficient = [](const GaussianSet& set, int function, std::size_t p,
                              const Powers& l) {
    return set
        .coefficients[(function * set.exponents.size() + p) * Impl::monomials_up_to(set.l_max) +
                      Impl::monomial(l[0], l[1], l[2])];
  };
  double sum = 0;
  for (std::size_t pq = 0; pq < a.exponents.size() * b.exponents.size(); ++pq) {
    const std::size_t p = pq / b.exponents.size();
    const std::size_t q = pq % b.exponents.size();
    for (const Powers& i : monomials_of(a.l_max)) {
      for (const Powers& j : monomials_of(b.l_max)) {
        double term = coefficient(a, m, p, i) * coefficient(b, n, q, j);
        for (int c = 0; term != 0 && c < 3; ++c)
          term *= overlap_along(i[c], j[c], a.exponents[p], b.exponents[q], rab[c]);
        sum += term;
      }
    }
  }
  return sum;
}

std::vector<Powers> images_that_matter(const GridSystem& system) {
  std::vector<Powers> images;
  for (int image = 0; image < 125; ++image) {
    const Powers cells = {image % 5 - 2, image / 5 % 5 - 2, image / 25 - 2};
    const auto exists = [&](int d) { return cells[d] == 0 || system.periodic[d]; };
    if (exists(0) && exists(1) && exists(2)) images.push_back(cells);
  }
  return images;
}

/// Of the block of two atoms, summed over some images of the second.
double trace_with_overlap(const GridSystem& system, int i, int j, const double* block,
                          const std::vector<Powers>& images) {
  const BasisSet& first = system.basis_sets[system.atom_kinds[i]];
  double trace = 0;
  for (const Powers& cells : images) {
    Vector3 rab;
    for (int c = 0; c < 3; ++c) {
      rab[c] = system.positions[j][c] - system.positions[i][c];
      for (int d = 0; d < 3; ++d) rab[c] += cells[d] * system.cell[d][c];
    }
    for (const GaussianSet& a : first.sets) {
      for (const GaussianSet& b : system.basis_sets[system.atom_kinds[j]].sets) {
        for (int mn = 0; mn < a.function_count * b.function_count; ++mn) {
          const int m = mn % a.function_count;
          const int n = mn / a.function_count;
          trace += block[(b.first_function + n) * first.function_count + a.first_function + m] *
                   overlap(a, m, b, n, rab);
        }
      }
    }
  }
  return (i == j ? 1 : 2) * trace;
}

void expect_the_trace_of_density_times_overlap(const GridSystem& system) {
  const ScreenedSystem screened = screen(system);
  const auto& [list, block_atoms] = screened;
  const GridRecording file = {list, list.matrix_size(), {}};
  const GridCall density =
      Tools::GridRunner<>(list, file.matrix_size).run(Tools::with_inputs(file, collocate_call()));
  double electrons = 0;
  for (const std::vector<double>& grid : density.grids) {
    EXPECT_THAT(grid, testing::Contains(testing::Ne(0)));
    electrons += std::accumulate(grid.begin(), grid.end(), 0.0) * 6 * 6.5 * 7 / double(grid.size());
  }
  const std::vector<Powers> translations = screened.block_translations();
  double trace = 0;
  for (std::size_t b = 0; b < block_atoms.size(); ++b) {
    trace += trace_with_overlap(
        system, block_atoms[b][0], block_atoms[b][1], &density.pab[list.block_offsets[b]],
        system.block_for_each_image ? std::vector{translations[b]} : images_that_matter(system));
  }
  EXPECT_NEAR(electrons, trace, 1e-9);
}

TEST(SphericalSet, IsOrthonormal) {
  for (const int l : {0, 1, 2, 3, 4, 5, 6, 7, +GridTaskList::max_l}) {
    const GaussianSet set = spherical_set(l, {0.7, 2.3}, {0.6, -0.2});
    const int step = l <= 7 ? 1 : 2 * l;  // the overlaps of high shells take long
    for (int m = 0; m <= 2 * l; m += step) {
      for (int n = 0; n <= m; n += step)
        EXPECT_NEAR(overlap(set, m, set, n, {}), m == n ? 1 : 0, 1e-12) << l;
    }
  }
  EXPECT_GT(spherical_set(1, {1}, {1}).coefficients[Impl::monomial(0, 1, 0)], 0);
  EXPECT_THAT(error_of([] { spherical_set(12, {1}, {1}); }), HasSubstr("l is 12"));
  EXPECT_THAT(error_of([] { spherical_set(0, {1}, {0}); }), HasSubstr("norm of 0"));
}

TEST(GridSystem, TheDensityIntegratesToTheTraceOfDensityTimesOverlap) {
  for (const double skew : {0.0, 1.3}) {
    const GridSystem system = three_atoms(skew);
    const auto [list, block_atoms] = screen(system);
    EXPECT_EQ(list.orthorhombic, skew == 0);
    EXPECT_EQ(block_atoms.size(), 6U);
    expect_the_trace_of_density_times_overlap(system);
  }
}

TEST(GridSystem, AnOpenAxisHasNoImages) {
  GridSystem system = three_atoms(1.3);
  for (const std::array<bool, 3> periodic :
       {std::array{true, true, false}, {false, true, false}, {false, false, false}}) {
    system.periodic = periodic;
    expect_the_trace_of_density_times_overlap(system);
  }
}

TEST(GridSystem, EachImageCanHaveABlockOfItsOwn) {
  GridSystem system = three_atoms(1.3);
  const std::size_t tasks = screen(system).list.tasks.size();
  system.block_for_each_image = true;
  EXPECT_EQ(screen(system).list.tasks.size(), tasks);
  EXPECT_GT(screen(system).block_atoms.size(), 100U);
  expect_the_trace_of_density_times_overlap(system);
}

TEST(GridSystem, TheCallerMayChooseThePoints) {
  GridSystem system = three_atoms(0);
  system.level_points = {{41, 43, 47}, {23, 29, 31}, {17, 19, 19}};
  system.level_cutoffs.clear();
  EXPECT_THAT(screen(system).list.levels[1].global_points, testing::ElementsAre(23, 29, 31));
  expect_the_trace_of_density_times_overlap(system);
  system.level_cutoffs = {200, 70};
  EXPECT_THAT(error_of([&] { screen(system); }), HasSubstr("2 level cutoffs, but points for 3"));
}

TEST(GridSystem, ASupercellHasTheSameTasksForEachAtom) {
  const GridSystem one = three_atoms(1.3);
  GridSystem many = one;
  for (int copy = 1; copy < 9; ++copy) {
    for (const Vector3& x : one.positions) many.positions.push_back({x[0] + 6 * copy, x[1], x[2]});
    many.atom_kinds.insert(many.atom_kinds.end(), one.atom_kinds.begin(), one.atom_kinds.end());
  }
  many.cell[0][0] *= 9;
  const auto products_of = [](const GridSystem& system) {
    std::size_t count = 0;
    for (const GridTask& task : screen(system).list.tasks)
      count += task.atom_a == task.atom_b ? 1 : 2;
    return count;
  };
  EXPECT_EQ(products_of(many), 9 * products_of(one));
}

TEST(GridSystem, ACellInNanometresIsRefusedBeforeAnyTaskIsMade) {
  GridSystem system = three_atoms(0);
  for (int axis = 0; axis < 3; ++axis) system.cell[axis][axis] *= 0.0529;
  EXPECT_THAT(error_of([&] { screen(system); }), HasSubstr("cubic bohr for each atom"));
  system.cell = {{{0.7, 0, 0}, {0, 0.7, 0}, {0, 0, 0.7}}};
  system.basis_sets[1] = basis_of_sets({spherical_set(0, {0.05, 0.1, 0.2, 0.4}, {1, 1, 1, 1})});
  EXPECT_THAT(error_of([&] { screen(system); }), HasSubstr("tasks, and the limit is 3000000"));
}

struct CountPairs {
  int& count;

  KOKKOS_FUNCTION void operator()(const Impl::AtomPair& /*pair*/) const { ++count; }
};

// A wire, and a cluster in a vacuum: each atom is compared with those of a few bins alone.
TEST(GridSystem, TheSearchForNeighboursIsLinearInAnyCell) {
  for (const double width : {3.0, 1e5}) {
    GridSystem system;
    system.cell = {{{width, 0, 0}, {0, width, 0}, {0, 0, 1e5}}};
    const Impl::AtomBins bins(system, 2.5);
    std::vector<Impl::BinnedAtom> atoms(20'000);
    std::vector<Impl::KeyedItem> by_bin;
    for (int atom = 0; atom < int(atoms.size()); ++atom) {
      ASSERT_TRUE(bins.place(Vector3{0, 0, double(atom)}.data(), atoms[atom]));
      by_bin.push_back({bins.key_of(atoms[atom].bin), 0, atom});
    }
    const Impl::NeighbourSearch search{bins, atoms, by_bin, int(atoms.size())};
    int found = 0;
    int looked_at = 0;
    for (int row = 0; row < bins.rows(); ++row)
      looked_at += search.for_row(7, row, CountPairs{found});
    EXPECT_EQ(found, 3);
    EXPECT_LE(looked_at, 100);
  }
}

TEST(GridSystem, ValidationPassesRightResultsForHighShellsToo) {
  for (const int l : {0, 1, 2, 3, 4, 5, 6, 7, 8}) {
    for (const double exponent : {0.5, 2.0}) {
      const GridSystem system = {{{{7, 0, 0}, {0, 7, 0}, {0, 0, 7}}},
                                 {{0.2, 0.1, -0.3}, {1.6, 1.0, 0.4}},
                                 {0, 0},
                                 {basis_of_sets({spherical_set(l, {exponent}, {1})})},
                                 {12},
                                 30,
                                 1e-6};
      GridTaskList list = screen(system).list;
      list = Tools::sample_of(list, 4);
      GridPlan<> plan({}, list, {true});
      const Kokkos::View<double*> pab("pab", list.matrix_size());
      const Kokkos::View<double*> hab("hab", list.matrix_size());
      const Kokkos::View<double*> grid("grid", list.levels[0].local_size());
      const Kokkos::View<double* [3]> forces("forces", 2);
      const Kokkos::View<double* [3]> virial("virial", 3);
      Kokkos::deep_copy(pab, 1);
      const auto validated_calls = [&] {
        plan.collocate({}, pab, {grid});
        plan.integrate({}, {grid}, hab, {pab, forces, virial});
        plan.collocate({}, pab, {grid}, {false, GridFunc::dadb});
        Kokkos::deep_copy(grid, 1);
        plan.integrate({}, {grid}, hab, {{}, {}, {}, true});
      };
      EXPECT_NO_THROW(validated_calls()) << "l " << l << ", exponent " << exponent;
    }
  }
}

// An odd function on an even one gives zero in an even potential, and rounding far above 1e-12.
TEST(GridSystem, ValidationPassesRightResultsWhoseTermsCancel) {
  for (const int l : {5, 7}) {
    const BasisSet basis = basis_of_sets({spherical_set(l, {1}, {1}), spherical_set(0, {1}, {1})});
    GridTaskList list =
        screen({{{{8, 0, 0}, {0, 8, 0}, {0, 0, 8}}}, {{0.1, 0.2, 0.3}}, {0}, {basis}, {80}}).list;
    list.tasks = {{0, 0, 0, 0, 0, 1, 0, 0, 5}};
    const Kokkos::View<double*> hab("hab", list.matrix_size());
    const Kokkos::View<double*> potential("potential", list.levels[0].local_size());
    Kokkos::deep_copy(potential, 1e4);
    EXPECT_NO_THROW(GridPlan<>({}, list, {true}).integrate({}, {potential}, hab)) << l;
  }
}

TEST(GridSystem, BadInputIsNamed) {
  const auto error_of_spoiled = [](const std::function<void(GridSystem&)>& spoil) {
    GridSystem system = three_atoms(0);
    spoil(system);
    return error_of([&] { screen(system); });
  };
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) {
                s.level_cutoffs = {10, 20};
              }),
              HasSubstr("falling"));
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) { s.level_cutoffs = {1e12}; }),
              HasSubstr("points along an axis"));
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) { s.threshold = 0; }),
              HasSubstr("threshold is 0"));
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) { s.positions[1][0] = NAN; }),
              HasSubstr("atom 1 lies at (nan"));
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) { s.atom_kinds[2] = 2; }),
              HasSubstr("atom 2 is of kind 2"));
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) { s.cell[1] = s.cell[0]; }),
              HasSubstr("volume element"));
  EXPECT_THAT(error_of_spoiled([](GridSystem& s) { s.basis_sets[0].sets[0].exponents[0] = 1e-9; }),
              HasSubstr("the limit is 100"));
}

}  // namespace
}  // namespace Sundog::Test
