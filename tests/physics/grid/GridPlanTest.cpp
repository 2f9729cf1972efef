#include <Sundog_GridPlan.hpp>
#include <harness/GridRunner.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <physics/grid/RandomLists.hpp>
#include <reference/Sundog_GridValidator.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <cmath>
#include <tuple>
#include <utility>

namespace Sundog::Test {
namespace {

/// A list with one level of 12 x 9 x 17 points.
class GridPlanTest : public testing::Test {
 protected:
  static GridRecording one_level(unsigned seed, const ListRecipe& recipe) {
    GridRecording made = random_list(seed, recipe);
    made.list.levels.resize(1);
    for (GridTask& task : made.list.tasks) task.level = 0;
    made.matrix_size = 1400;
    return made;
  }

  void expect_density_of(const GridTaskList& list) {
    plan.collocate(exec, pab, {grid});
    GridCall got = density;
    got.grids = {to_host(grid)};
    EXPECT_TRUE(agree(got, Tools::by_reference(list, density)));
  }

  std::string error_of_spoiled(const std::function<void(GridTaskList&, GridTask&)>& spoil) {
    GridTaskList list = file.list;
    spoil(list, list.tasks[3]);
    return error_of([&] { plan.rebuild(exec, list); });
  }

  static constexpr int points = 12 * 9 * 17;
  Exec exec;
  GridRecording file = one_level(1, {true, 10, 2});
  GridCall density = Tools::with_inputs(file, collocate_call());
  GridPlan<> plan{exec, file.list};
  Kokkos::View<double*> pab = to_device(density.pab);
  Kokkos::View<double*> hab = to_device(std::vector<double>(1400, 7));
  Kokkos::View<double*> grid = to_device(std::vector<double>(points, 7));
  Kokkos::View<double**> forces{"forces", 3, 3}, virial{"virial", 3, 3};
};

TEST_F(GridPlanTest, TakesViewsInAnyLayout) {
  file.list.tasks[0].border_mask = file.list.tasks[1].border_mask = 1;  // for the general kernel
  plan.rebuild(exec, file.list);
  const auto spaced = [](const std::vector<double>& values) {
    std::vector<double> every_other(2 * values.size(), 7);
    for (std::size_t i = 0; i < values.size(); ++i) every_other[2 * i] = values[i];
    return every_other;
  };
  const auto near = [](const std::vector<double>& values) {
    return testing::Pointwise(testing::DoubleNear(1e-12), values);
  };
  const HostGrids expected = Tools::by_reference(file.list, density).grids;
  std::vector<double> z_fastest(points);
  for (int i = 0; i < points; ++i)
    z_fastest[(i % 12 * 9 + i / 12 % 9) * 17 + i / 108] = expected[0][i];

  const auto pab_storage = to_device(spaced(density.pab));
  const auto grid_storage = to_device(spaced(to_host(grid)));
  const Field strided_pab = strided<const double*>(pab_storage, 1400, 2);
  const Field strided_grid = strided<double***>(grid_storage, 12, 2 * 9 * 17, 9, 2 * 17, 17, 2);
  plan.collocate(exec, strided_pab, {strided_grid});
  EXPECT_THAT(to_host(grid_storage), near(spaced(z_fastest)));

  const auto hab_storage = to_device(spaced(to_host(hab)));
  const auto force_storage = to_device(std::vector<double>(18, 7));
  plan.integrate(exec, {strided_grid}, strided<double*>(hab_storage, 1400, 2),
                 {strided_pab, strided<double**>(force_storage, 3, 2, 3, 6), {}});
  const GridIntegrals integrals = reference_integrate(file.list, expected, density.pab);
  std::vector<double> by_column(9);
  for (int i = 0; i < 9; ++i) by_column[i] = integrals.forces[i % 3][i / 3];
  EXPECT_THAT(to_host(hab_storage), near(spaced(integrals.hab)));
  EXPECT_THAT(to_host(force_storage), near(spaced(by_column)));
}

TEST_F(GridPlanTest, CollocateCanAdd) {
  plan.collocate(exec, pab, {grid}, {true});
  std::vector<double> expected = Tools::by_reference(file.list, density).grids[0];
  for (double& value : expected) value += 7;
  EXPECT_THAT(to_host(grid), testing::Pointwise(testing::DoubleNear(1e-12), expected));
}

TEST_F(GridPlanTest, IsRebuiltInPlaceForOtherLists) {
  for (const ListRecipe& recipe :
       {ListRecipe{false, 20, 3}, ListRecipe{true, 0}, ListRecipe{true, 3, 0, 5, 30}}) {
    const GridTaskList list = one_level(2, recipe).list;
    plan.rebuild(exec, list);
    expect_density_of(list);
  }
}

TEST_F(GridPlanTest, IsRebuiltFromTheCallersViews) {
  const GridTaskList list = one_level(5, {false, 30, 2}).list;
  std::vector<GridTask> every_other(2 * list.tasks.size(), {-1});
  for (std::size_t t = 0; t < list.tasks.size(); ++t) every_other[2 * t] = list.tasks[t];
  std::vector<double> by_column(9);
  for (int i = 0; i < 9; ++i) by_column[i] = list.positions[i % 3][i / 3];
  const auto tasks = to_device(every_other);
  const auto positions = to_device(by_column);
  const auto offsets = to_device(list.block_offsets);
  GridListViews views = {strided<const GridTask*>(tasks, list.tasks.size(), 2), offsets,
                         strided<const double**>(positions, 3, 1, 3, 3)};
  const GridTaskList rest = {
      list.orthorhombic, list.levels, list.basis_sets, list.atom_kinds, {}, {}, {}};
  plan = GridPlan<>(exec, {}, {true});
  plan.rebuild(exec, rest, views);
  EXPECT_EQ(plan.matrix_size(), list.matrix_size());
  expect_density_of(list);

  const auto error_of_views = [&] { return error_of([&] { plan.rebuild(exec, rest, views); }); };
  Kokkos::deep_copy(offsets, -4);
  EXPECT_THAT(error_of_views(), HasSubstr("starts at -4"));
  views.block_offsets = positions;
  EXPECT_THAT(error_of_views(), HasSubstr("is 9 of double, but must be a list of 64-bit"));
  views = {tasks, to_device(std::vector<std::int64_t>()), {}};
  EXPECT_THAT(error_of_views(), HasSubstr("0 positions, but 3 atom kinds"));
  expect_density_of(list);
}

TEST_F(GridPlanTest, TheCallersWorkOnEachLevelKeepsItsOrder) {
  file = random_list(2, {true, 200, 2});
  density = Tools::with_inputs(file, collocate_call());
  pab = to_device(density.pab);
  const HostGrids expected = reference_collocate(file.list, density.pab);
  const std::vector<Exec> others = Impl::side_instances(exec, 1);
  const Exec other = others.empty() ? exec : others[0];
  for (const bool validate : {false, true}) {
    plan = GridPlan<>(exec, file.list, {validate});
    std::vector<Kokkos::View<double*>> grids;
    std::vector<Kokkos::View<double*>> copies;
    for (const GridLevel& level : file.list.levels) {
      grids.emplace_back("grid", level.local_size());
      copies.emplace_back("copy", level.local_size());
    }
    const std::vector<Field> fields(grids.begin(), grids.end());
    plan.collocate(exec, pab, fields, {},
                   {other, [&](int l) { Kokkos::deep_copy(other, copies[l], grids[l]); }});
    other.fence();
    for (std::size_t l = 0; l < grids.size(); ++l) {
      EXPECT_THAT(to_host(copies[l]), testing::Pointwise(testing::DoubleNear(1e-11), expected[l]));
      Kokkos::deep_copy(grids[l], 0);
    }
    const Kokkos::View<double*> matrix("hab", file.list.matrix_size());
    plan.integrate(exec, fields, matrix, {},
                   {other, [&](int l) { Kokkos::deep_copy(other, grids[l], copies[l]); }});
    EXPECT_THAT(to_host(matrix),
                testing::Pointwise(testing::DoubleNear(1e-10),
                                   reference_integrate(file.list, expected, density.pab).hab));
  }
}

TEST_F(GridPlanTest, AWarmPlanAllocatesNothing) {
  const auto step = [&] {
    plan.rebuild(exec, file.list);
    plan.collocate(exec, pab, {grid});
    plan.integrate(exec, {grid}, hab);
    plan.integrate(exec, {grid}, hab, {pab, forces, virial});
  };
  step();
  const KokkosEvents events = events_during(step);
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.launches, testing::Contains("Sundog::GridPlan::transform"));
}

TEST_F(GridPlanTest, MisuseThrowsBeforeAnyOutputIsTouched) {
  const Kokkos::View<double*> few("few", 3);
  EXPECT_THAT(error_of([&] {
                plan.collocate(exec, pab, {grid, grid});
              }),
              HasSubstr("2 grids for 1 levels"));
  EXPECT_THAT(error_of([&] { plan.collocate(exec, few, {grid}); }),
              HasSubstr("pab ('few') is 3 of double"));
  EXPECT_THAT(
      error_of([&] { plan.collocate(exec, pab, {Kokkos::View<double***>("zyx", 17, 9, 12)}); }),
      HasSubstr("is 17 x 9 x 12 of double, but must be 12 x 9 x 17 or 1836"));
  EXPECT_THAT(error_of([&] { plan.collocate(exec, pab, {Kokkos::View<const double*>(grid)}); }),
              HasSubstr("const"));
  EXPECT_THAT(error_of([&] {
                plan.integrate(exec, {grid}, hab, {{}, forces, {}});
              }),
              HasSubstr("pab is missing"));
  EXPECT_THAT(error_of([&] {
                plan.integrate(exec, {grid}, hab, {pab, {}, virial});
              }),
              HasSubstr("forces is missing"));
  EXPECT_THAT(error_of([&] {
                plan.integrate(exec, {grid}, hab, {pab, forces, few});
              }),
              HasSubstr("virial ('few') is 3 of"));
  EXPECT_THAT(error_of([&] {
                plan.collocate(exec, pab, {grid}, {false, GridFunc(414)});
              }),
              HasSubstr("there is no func 414"));
  EXPECT_THAT(to_host(grid), testing::Each(7));
  EXPECT_THAT(to_host(hab), testing::Each(7));
}

TEST_F(GridPlanTest, ABadListIsNamedAndLeavesThePlanAsItWas) {
  using L = GridTaskList;
  using T = GridTask;
  EXPECT_THAT(error_of_spoiled([](L&, T& t) { t.level = 1; }), HasSubstr("task 3: level is 1"));
  EXPECT_THAT(error_of_spoiled([](L&, T& t) { t.atom_b = -1; }), HasSubstr("task 3: atom_b is -1"));
  EXPECT_THAT(error_of_spoiled([](L&, T& t) { t.primitive_a = 3; }),
              HasSubstr("task 3: primitive_a is 3"));
  EXPECT_THAT(error_of_spoiled([](L&, T& t) { t.radius = -1; }),
              HasSubstr("task 3: the radius is -1"));
  EXPECT_THAT(error_of_spoiled([](L&, T& t) { t.radius = 1e9; }), HasSubstr("the limit is 512"));
  EXPECT_THAT(error_of_spoiled([](L&, T& t) { t.rab[2] = NAN; }),
              HasSubstr("task 3: its atoms lie nan"));
  EXPECT_THAT(error_of_spoiled([](L& l, T&) { l.levels[0].local_points[1] = 2; }),
              HasSubstr("leaves a slab of 2"));
  EXPECT_THAT(error_of_spoiled([](L& l, T&) { l.levels[0].steps[0][0] *= 2; }),
              HasSubstr("dh_inv"));
  EXPECT_THAT(error_of_spoiled([](L& l, T&) { l.levels = one_level(1, {false}).list.levels; }),
              HasSubstr("marked orthorhombic"));
  EXPECT_THAT(error_of_spoiled([](L& l, T&) { l.basis_sets[1].sets[0].coefficients.pop_back(); }),
              HasSubstr("basis 1, set 0"));
  EXPECT_THAT(error_of_spoiled([](L& l, T&) {
                l = random_list(1, {true, 20, 12}).list;
              }),
              HasSubstr("to 12; the limits are 0 and 11"));
  expect_density_of(file.list);
}

TEST_F(GridPlanTest, LevelsMayBeRunOneByOne) {
  file = random_list(2, {true, 20, 2});
  plan = GridPlan<>(exec, file.list, {true});
  const Kokkos::View<double*> coarse("coarse", 7 * 8 * 9);
  plan.collocate(exec, pab, {grid, {}, {}});
  plan.collocate(exec, pab, {{}, coarse, {}});
  plan.integrate(exec, {grid, {}, {}}, hab, {pab, forces, virial});
  plan.integrate(exec, {{}, coarse, {}}, hab, {pab, forces, virial, false, true});
  const HostGrids densities = reference_collocate(file.list, density.pab);
  EXPECT_THAT(to_host(coarse), testing::Pointwise(testing::DoubleNear(1e-12), densities[1]));
  EXPECT_THAT(to_host(hab),
              testing::Pointwise(testing::DoubleNear(1e-12),
                                 reference_integrate(file.list, densities, density.pab).hab));
}

TEST_F(GridPlanTest, OutputsThatOverlapAreRefused) {
  const Kokkos::View<double**, Kokkos::LayoutRight> in_hab(hab.data(), 3, 3);
  EXPECT_THAT(error_of([&] {
                plan.integrate(exec, {grid}, hab, {pab, in_hab});
              }),
              HasSubstr("overlap"));
  file.list.levels.push_back(file.list.levels[0]);
  plan.rebuild(exec, file.list);
  EXPECT_THAT(error_of([&] { plan.collocate(exec, pab, {grid, grid}); }), HasSubstr("overlap"));
  plan.integrate(exec, {grid, grid}, hab);
}

TEST_F(GridPlanTest, ValidationCatchesAWrongResult) {
  Impl::GridValidator<Exec> validator;
  validator.rebuild(file.list);
  validator.expect_collocate(exec, pab, {grid}, {});
  plan.collocate(exec, pab, {grid});
  validator.compare(exec);
  Kokkos::deep_copy(Kokkos::subview(grid, 17), to_host(grid)[17] + 1e-10);
  EXPECT_THAT(error_of([&] { validator.compare(exec); }), HasSubstr("element 17 of grid 0"));

  GridPlan<> validated(exec, file.list, {true});
  validated.collocate(exec, pab, {grid}, {true, GridFunc::dadb});
  Kokkos::deep_copy(pab, NAN);
  EXPECT_THAT(error_of([&] {
                validated.integrate(exec, {grid}, hab, {pab, forces});
              }),
              HasSubstr("of forces "));
}

TEST_F(GridPlanTest, StatisticsCountTasksCallsAndTime) {
  GridTaskList list = file.list;
  list.tasks.resize(4);
  for (GridTask& task : list.tasks) task = {0, 0, 0, 0, 1, 1, 0, 0, 2};
  list.tasks[1].radius = 0;
  list.tasks[2].border_mask = 1;
  list.tasks[3].set_a = list.tasks[3].set_b = 0;
  list.basis_sets[1].sets[0].exponents[0] = list.basis_sets[1].sets[1].exponents[0] = 0.5;
  GridPlan<> timed(exec, list, {false, true});
  timed.collocate(exec, pab, {grid});
  const GridStatistics got = timed.statistics();
  using testing::FieldsAre;
  const int masked_and_general = Impl::runs_on_host<Exec> ? 1 : 0;
  EXPECT_THAT(got.tasks_by_degree, testing::ElementsAre(FieldsAre(1, 0, 0), FieldsAre(0, 0, 0),
                                                        FieldsAre(1, 1, masked_and_general)));
  EXPECT_EQ(std::tuple(got.skipped_tasks, got.collocate_calls, got.integrate_calls),
            std::tuple(1, 1, 0));
  EXPECT_THAT(got.seconds,
              FieldsAre(testing::Gt(0), testing::Gt(0), testing::Gt(0), testing::Gt(0)));
  EXPECT_EQ(plan.statistics().seconds.grid, 0);
}

TEST(GridPlan, RunsOnTheHostInEveryBuild) {
  const GridRecording file = random_list(4, {false, 10});
  const GridCall call = Tools::with_inputs(file, integrate_call(true, true));
  EXPECT_TRUE(agree(Tools::GridRunner<HostExec>(file.list, file.matrix_size).run(call),
                    Tools::by_reference(file.list, call)));
}

}  // namespace
}  // namespace Sundog::Test
