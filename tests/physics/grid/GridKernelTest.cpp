#include <harness/GridRunner.hpp>
#include <impl/Sundog_GridEngine.hpp>
#include <impl/points/gpu/Sundog_TileCollocate.hpp>
#include <impl/points/gpu/Sundog_TileIntegrate.hpp>
#include <impl/points/gpu/Sundog_TileMapper.hpp>
#include <physics/grid/RandomLists.hpp>
#include <support/Views.hpp>

#include <memory>
#include <string>

namespace Sundog::Test {
namespace {

struct GpuKernelOnHost : Impl::GridEngine<HostExec> {
  GpuKernelOnHost(const HostExec& exec, const GridTaskList& list)
      : GridEngine(exec, std::make_unique<Impl::TileMapper<HostExec>>()) {
    rebuild(exec, list);
  }
};

template <class Runner>
class GridKernel : public testing::Test {
 protected:
  static void expect_reference_results(const GridRecording& file, int func = 100) {
    Runner runner(file.list, file.matrix_size);
    const GridCall collocate = Tools::with_inputs(file, collocate_call(func));
    EXPECT_TRUE(agree(runner.run(collocate), Tools::by_reference(file.list, collocate)));
    if (func > 200) return;
    GridCall expected = Tools::by_reference(
        file.list, Tools::with_inputs(file, integrate_call(false, false, func == 200)));
    for (int derivatives = 2; derivatives >= 0; --derivatives) {
      expected.with_forces = derivatives > 0;
      expected.with_virial = derivatives > 1;
      EXPECT_TRUE(agree(runner.run(expected), expected));
    }
  }

  static void expect_reference_results(int seeds, ListRecipe recipe, int func = 100) {
    for (int seed = 0; seed < seeds; ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      recipe.orthorhombic = seed % 2 == 0;
      expect_reference_results(random_list(seed, recipe), func);
    }
  }
};
using Runners = testing::Types<Tools::GridRunner<>, Tools::GridRunner<HostExec, GpuKernelOnHost>>;
TYPED_TEST_SUITE(GridKernel, Runners, );

TYPED_TEST(GridKernel, MatchesCp2k) {
  for (const std::string name : {"orthorhombic", "triclinic"}) {
    const GridRecording file =
        read_grid_file(source_path("examples/inputs/methanol/" + name + ".gridwl"));
    TypeParam runner(file.list, file.matrix_size);
    ASSERT_EQ(file.calls.size(), 3U);
    for (const GridCall& call : file.calls)
      EXPECT_TRUE(agree(runner.run(Tools::with_inputs(file, call)), call)) << name;
  }
}

TYPED_TEST(GridKernel, MatchesCp2kInEveryFuncAndWithTau) {
  const GridRecording file = read_grid_file(source_path("tests/physics/grid/funcs.gridwl"));
  TypeParam runner(file.list, file.matrix_size);
  ASSERT_EQ(file.calls.size(), 36U);
  for (const GridCall& call : file.calls) {
    EXPECT_TRUE(agree(runner.run(call), call));
    EXPECT_TRUE(agree(Tools::by_reference(file.list, call), call));
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceInFuncsOfEveryDegree) {
  for (const int func : {200, 302, 423, 703, 1001})
    this->expect_reference_results(2, {true, 24}, func);
}

TYPED_TEST(GridKernel, MatchesTheReferenceUpToTheHighestUsualShells) {
  for (const int func : {100, 200, 801}) {
    for (const bool orthorhombic : {true, false}) {
      GridRecording file = random_list(3, {orthorhombic, 8, 7, 0.8, 1.5});
      file.list.tasks[0].set_a = file.list.tasks[0].set_b = 7;
      file.list.tasks[0].primitive_a = file.list.tasks[0].primitive_b = 0;
      file.list.tasks[0].radius = 1.5;
      this->expect_reference_results(file, func);
    }
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceForTheRareShellsAboveThose) {
  for (const int l : {8, GridTaskList::max_l}) {
    for (const bool orthorhombic : {true, false}) {
      GridRecording file = random_list(3, {orthorhombic, 2, l, 0.8, 1.5});
      file.list.tasks[0].set_a = file.list.tasks[0].set_b = l;
      file.list.tasks[0].primitive_a = file.list.tasks[0].primitive_b = 0;
      file.list.tasks[0].radius = 1.2;
      this->expect_reference_results(file, orthorhombic ? 200 : 100);
    }
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceWithinASlab) {
  for (const bool orthorhombic : {true, false}) {
    GridRecording file = random_list(6, {orthorhombic, 12, 2});
    GridLevel& slab = file.list.levels[0];
    slab.global_points = {12, 90, 170};
    slab.local_points = {12, 27, 30};
    slab.shift = {0, -13, -15};
    for (Vector3& x : file.list.positions) x = {x[0] / 20, x[1] / 20, x[2] / 20};
    for (GridTask& task : file.list.tasks) task.radius = std::min(task.radius, 2.5);
    EXPECT_EQ(GridPlan<HostExec>({}, file.list).statistics().tasks_by_degree.at(2).general, 0);
    this->expect_reference_results(file);
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceOnRandomRecipes) {
  for (int seed = 0; seed < fuzz_rounds(200); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    const double least = std::exp(random.real(-1.5, 3));
    const ListRecipe recipe = {random.chance(0.5), 6, random.integer(0, 4), least,
                               least * random.real(1, 8)};
    const GridRecording file = random_list(seed, recipe);
    TypeParam runner(file.list, file.matrix_size);
    for (const GridCall& kind : {collocate_call(), collocate_call(200), collocate_call(801),
                                 integrate_call(true, true, seed % 2 == 0)}) {
      const GridCall call = Tools::with_inputs(file, kind);
      for (const Tools::GridError& error :
           Tools::errors_of(runner.run(call), Tools::by_reference(file.list, call))) {
        SCOPED_TRACE(call.name() + ' ' + error.output);
        EXPECT_LE(error.relative * std::min(1.0, error.largest), error.tolerance);
        EXPECT_LT(error.relative, 1e-11);
      }
    }
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceForEveryPairOfShells) {
  this->expect_reference_results(12, {true, 24});
}

TYPED_TEST(GridKernel, MatchesTheReferenceForSteepGaussians) {
  this->expect_reference_results(12, {true, 24, 3, 1, 25});
}

/// Such a product rises to thousands, and CP2K's tolerance is absolute at its nodes.
TYPED_TEST(GridKernel, MatchesTheReferenceForWideShellsThatAreNotNormalised) {
  for (int seed = 0; seed < 6; ++seed) {
    GridRecording file = random_list(seed, {true, 1, 3, 0.12, 0.15});
    file.list.levels[0] = GridLevel::whole({{{16, 0, 0}, {0, 16, 0}, {0, 0, 16}}}, {24, 24, 24});
    for (BasisSet& basis : file.list.basis_sets) {
      for (double& coefficient : basis.sets[3].coefficients) coefficient *= 8;
    }
    GridTask& task = file.list.tasks[0];
    task = {0, task.block, task.atom_a, task.atom_b, 3, 3, 0, 0, 8};
    file.matrix_size = file.list.matrix_size();
    TypeParam runner(file.list, file.matrix_size);
    const GridCall call = Tools::with_inputs(file, collocate_call());
    EXPECT_TRUE(agree(runner.run(call), Tools::by_reference(file.list, call))) << "seed " << seed;
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceForSpheresManyCellsWide) {
  this->expect_reference_results(2, {true, 3, 1, 0.02, 0.04});
}

TYPED_TEST(GridKernel, MatchesTheReferenceOnEitherSideOfTheWidestFastSphere) {
  for (const double steps : {62.5, 63.5, 126.5, 127.5}) {
    GridRecording file = random_list(1, {true, 1, 0, 0.02, 0.03});
    file.list.levels[0] = GridLevel::whole({{{5, 0, 0}, {0, 19, 0}, {0, 0, 19}}}, {25, 5, 6});
    file.list.tasks[0].level = 0;
    file.list.tasks[0].radius = steps * 0.2;
    this->expect_reference_results(file);
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceWhereAWideSphereFitsTheGridAlongOneAxis) {
  for (const int axis : {0, 1}) {
    GridRecording file = random_list(1, {true, 1, 0, 0.02, 0.03});
    Matrix3 cell = {{{9, 0, 0}, {0, 9, 0}, {0, 0, 9}}};
    std::array<int, 3> points = {3, 3, 3};
    cell[axis][axis] = 60;
    points[axis] = 300;
    file.list.levels[0] = GridLevel::whole(cell, points);
    file.list.positions[file.list.tasks[0].atom_a][axis] = 30;
    file.list.tasks[0].level = 0;
    file.list.tasks[0].radius = 14;
    this->expect_reference_results(file);
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceForRadiiFarBeyondTheGaussian) {
  for (const bool orthorhombic : {true, false}) {
    GridRecording file = random_list(2, {orthorhombic, 3, 1, 5, 9});
    for (GridTask& task : file.list.tasks) task.radius = 8;
    this->expect_reference_results(file);
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceOnSlabsWithBorderMasks) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    GridRecording file = random_list(seed, {seed % 2 == 0, 12, 2});
    GridLevel& slab = file.list.levels[0];
    slab.local_points = {9, 9, 12};
    slab.border = {2, 0, 3};
    slab.shift = {-2, 0, 4};
    Random random(seed);
    for (GridTask& task : file.list.tasks)
      task.border_mask = random.integer(file.list.orthorhombic ? 1 : 0, 63);
    this->expect_reference_results(file);
  }
}

TYPED_TEST(GridKernel, MatchesTheReferenceForSpheresThatASlabCutsFromEitherSide) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    GridRecording file = random_list(seed, {seed % 2 == 0, 40, 1});
    Random random(seed);
    GridLevel& slab = file.list.levels[0];
    slab.global_points = {24, 9, 40};
    slab.local_points = {random.integer(7, 23), 9, random.integer(7, 23)};
    slab.border = {3, 0, 2};
    slab.shift = {random.integer(-30, 30), 0, random.integer(-30, 30)};
    for (GridTask& task : file.list.tasks)
      task.border_mask = random.integer(file.list.orthorhombic ? 1 : 0, 63);
    this->expect_reference_results(file);
  }
}

/// Where the centre falls decides which points the orthorhombic stencil has.
TYPED_TEST(GridKernel, MatchesTheReferenceForCentresOnGridPlanes) {
  GridRecording file = random_list(4, {true, 200, 0});
  Random random(4);
  file.list.positions[0] = {};
  for (GridTask& task : file.list.tasks) {
    task = {task.level, 0, 0, 0, 0, 0, 0, 0, 0.9};
    for (int c = 0; c < 3; ++c)
      task.rab[c] = 2 * random.integer(-3, 3) * file.list.levels[task.level].steps[c][c];
  }
  file.matrix_size = file.list.matrix_size();
  this->expect_reference_results(file);
}

TYPED_TEST(GridKernel, MatchesTheReferenceWhereBlocksShareTheirPlace) {
  GridRecording file = random_list(5, {true, 40, 1});
  file.list.block_offsets.assign(9, 3);
  file.matrix_size = file.list.matrix_size();
  this->expect_reference_results(file);
}

TYPED_TEST(GridKernel, AnEmptyListClearsItsOutputs) {
  GridRecording file = random_list(1, {true, 0});
  file.matrix_size = 5;
  this->expect_reference_results(file);
}

TYPED_TEST(GridKernel, CollocateAndIntegrateAreAdjointOnLongLists) {
  for (const bool orthorhombic : {true, false}) {
    const GridRecording file = random_list(7, {orthorhombic, 3000});
    TypeParam runner(file.list, file.matrix_size);
    for (const bool tau : {false, true}) {
      const GridCall density =
          runner.run(Tools::with_inputs(file, collocate_call(tau ? 200 : 100)));
      GridCall matrix = runner.run(Tools::with_inputs(file, integrate_call(false, false, tau)));
      EXPECT_LT(Tools::adjoint_error(density, matrix, Tools::matrix_weights(file)).relative, 1e-13);
      matrix.hab[0] += 1e-6;
      EXPECT_FALSE(Tools::adjoint_error(density, matrix, Tools::matrix_weights(file)).passed());
    }
  }
}

TEST(GridReference, ForcesAreTheGradientOfTheEnergy) {
  GridRecording file = random_list(3, {false, 4, 2, 1, 2});
  for (GridTask& task : file.list.tasks) task.radius = 4.5;  // no point at the edge counts
  const GridCall call =
      Tools::by_reference(file.list, Tools::with_inputs(file, integrate_call(true)));
  const std::vector<double> weights = Tools::matrix_weights(file);
  const auto energy = [&](int atom, int axis, double step) {
    GridTaskList moved = file.list;
    moved.positions[atom][axis] += step;
    for (GridTask& task : moved.tasks)
      task.rab[axis] += step * (int(task.atom_b == atom) - int(task.atom_a == atom));
    const std::vector<double> hab = Tools::by_reference(moved, call).hab;
    double sum = 0;
    for (std::size_t i = 0; i < hab.size(); ++i) sum += weights[i] * call.pab[i] * hab[i];
    return sum;
  };
  for (int atom = 0; atom < 3; ++atom) {
    const double slope = (energy(atom, atom, 1e-5) - energy(atom, atom, -1e-5)) / 2e-5;
    EXPECT_NEAR(call.forces[3 * atom + atom], slope, 1e-7 * std::abs(slope));
  }
}

}  // namespace
}  // namespace Sundog::Test
