#include <Sundog_GridScreen.hpp>
#include <harness/GridRunner.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <physics/grid/RandomLists.hpp>
#include <physics/grid/ThreeAtoms.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <cmath>
#include <tuple>
#include <type_traits>
#include <vector>

namespace Sundog::Test {
namespace {

/// A View's values, as rows of type Row.
template <class Row, class View>
std::vector<Row> rows_of(const View& view) {
  std::vector<Row> rows(view.extent(0));
  Impl::copy_bytes<Kokkos::HostSpace, Exec>(Exec(), rows.data(), view.data(),
                                            rows.size() * sizeof(Row));
  Exec().fence();
  return rows;
}

MATCHER(IsTheSameTask, "") {
  const auto indices = [](const GridTask& t) {
    return std::tie(t.level, t.block, t.atom_a, t.atom_b, t.set_a, t.set_b, t.primitive_a,
                    t.primitive_b, t.border_mask);
  };
  const auto& [a, b] = arg;
  return indices(a) == indices(b) && std::abs(a.radius - b.radius) < 1e-8 &&
         std::hypot(a.rab[0] - b.rab[0], a.rab[1] - b.rab[1], a.rab[2] - b.rab[2]) < 1e-12;
}

void expect_the_plain_list(const GridScreen<>& got, const GridSystem& system) {
  const ScreenedSystem plain = screen(system);
  EXPECT_THAT(rows_of<GridTask>(got.tasks()),
              testing::Pointwise(IsTheSameTask(), plain.list.tasks));
  EXPECT_EQ(rows_of<std::int64_t>(got.block_offsets()), plain.list.block_offsets);
  EXPECT_EQ((rows_of<std::array<int, 2>>(got.block_atoms())), plain.block_atoms);
  EXPECT_EQ(got.matrix_size(), plain.list.matrix_size());
  if (system.block_for_each_image) {
    EXPECT_EQ((rows_of<std::array<int, 3>>(got.block_translations())), plain.block_translations());
  }
}

Kokkos::View<double* [3]> positions_of(const GridSystem& system) {
  Kokkos::View<double* [3]> positions("x", system.positions.size());
  const auto on_host = Kokkos::create_mirror_view(positions);
  for (std::size_t i = 0; i < positions.size(); ++i)
    on_host(i / 3, i % 3) = system.positions[i / 3][i % 3];
  Kokkos::deep_copy(positions, on_host);
  return positions;
}

TEST(GridScreen, FindsThePlainListOfRandomSystems) {
  GridScreen<> found({}, three_atoms(0));
  for (int seed = 0; seed < fuzz_rounds(12); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    GridSystem system = three_atoms(seed % 3 * 0.9);
    system.threshold = 1e-4;
    system.cell[2][2] *= random.integer(1, 8);
    system.positions.resize(seed % 12 * 2);
    system.atom_kinds.clear();
    for (Vector3& x : system.positions) {
      x = {random.real(-9, 9), random.real(-9, 9), random.real(-40, 40)};
      system.atom_kinds.push_back(random.integer(0, 1));
    }
    for (bool& periodic : system.periodic) periodic = random.chance(0.7);
    system.block_for_each_image = seed % 2 == 1;
    found.rebuild({}, system);
    expect_the_plain_list(found, system);
  }
}

TEST(GridScreen, LetsAPlanFollowMovingAtomsWithoutAllocating) {
  const Exec exec;
  GridSystem system = three_atoms(0);
  system.threshold = 1e-3;
  system.level_cutoffs = {20, 8};
  GridScreen<> found(exec, system);
  GridPlan<> plan(exec, {});
  system.positions[1] = {-3.1, 2.2, 9.4};
  const auto positions = positions_of(system);
  const auto step = [&] {
    found.update(exec, positions);
    plan.rebuild(exec, found.list(), found.views());
  };
  step();
  EXPECT_THAT(events_during(step).allocations, testing::IsEmpty());
  expect_the_plain_list(found, system);

  const GridRecording file = {screen(system).list, found.matrix_size(), {}};
  GridCall call = Tools::with_inputs(file, collocate_call());
  const Kokkos::View<double*> fine("fine", file.list.levels[0].local_size());
  const Kokkos::View<double*> coarse("coarse", file.list.levels[1].local_size());
  plan.collocate(exec, to_device(call.pab), {fine, coarse});
  call.grids = {to_host(fine), to_host(coarse)};
  EXPECT_TRUE(agree(call, Tools::by_reference(file.list, call)));
}

TEST(GridScreen, BadInputIsNamedAndLeavesNoTasks) {
  GridSystem system = three_atoms(0);
  GridScreen<> found({}, system);
  EXPECT_THAT(error_of([&] { found.update({}, Kokkos::View<double* [3]>("x", 2)); }),
              HasSubstr("positions ('x') is 2 x 3 of double, but must be at least 3 x 3"));
  system.positions[2][1] = NAN;
  EXPECT_THAT(error_of([&] { found.update({}, positions_of(system)); }),
              HasSubstr("atom 2 lies at (4.9, nan"));
  EXPECT_EQ(found.tasks().size(), 0U);
  system.positions.pop_back();
  EXPECT_THAT(error_of([&] { found.rebuild({}, system); }), HasSubstr("2 positions, but 3 atom"));
}

}  // namespace
}  // namespace Sundog::Test
