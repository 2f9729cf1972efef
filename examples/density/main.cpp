// The electron density on grids that are divided in three dimensions, as CP2K divides them. A rank
// collocates the products whose centres lie in its block. They reach into its ghost layers, which a
// reverse exchange then adds to their owners.

#include <Sundog_BlockHalo.hpp>
#include <Sundog_GridPlan.hpp>
#include <Sundog_GridSystem.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Grid = Kokkos::View<double***, Kokkos::LayoutLeft>;

Sundog::GridTaskList random_atoms() {
  constexpr double edge = 24;
  Sundog::GridSystem system;
  system.cell = {{{edge, 0, 0}, {0, edge, 0}, {0, 0, edge}}};
  system.basis_sets = {Sundog::basis_of_sets(
      {Sundog::spherical_set(0, {3.0, 1.0}, {0.4, 0.7}), Sundog::spherical_set(1, {1.2}, {1.0})})};
  system.level_cutoffs = {60, 25};
  system.relative_cutoff = 10;
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> place(0, edge);
  system.positions.resize(100);
  for (Sundog::Vector3& x : system.positions) x = {place(engine), place(engine), place(engine)};
  system.atom_kinds.resize(system.positions.size());
  return Sundog::screen(system).list;
}

/// The grid plane below the centre of a product.
int plane_of(const Sundog::GridTaskList& list, const Sundog::GridTask& task, int axis) {
  const double a = list.basis_of(task.atom_a).sets[task.set_a].exponents[task.primitive_a];
  const double b = list.basis_of(task.atom_b).sets[task.set_b].exponents[task.primitive_b];
  const double centre = list.positions[task.atom_a][axis] + b / (a + b) * task.rab[axis];
  const Sundog::GridLevel& level = list.levels[task.level];
  const int points = level.global_points[axis];
  return (int(std::floor(centre / level.steps[axis][axis])) % points + points) % points;
}

/// Keeps one of `parts` slices along an axis, with a border for the widest sphere of each level.
void divide(Sundog::GridTaskList& list, int axis, int part, int parts) {
  if (parts == 1) return;
  for (const Sundog::GridTask& task : list.tasks) {
    Sundog::GridLevel& level = list.levels[task.level];
    level.border[axis] =
        std::max(level.border[axis], int(task.radius / level.steps[axis][axis]) + 3);
  }
  const auto first_of = [&](const Sundog::GridLevel& level, int slice) {
    return level.global_points[axis] * slice / parts;
  };
  for (Sundog::GridLevel& level : list.levels) {
    level.shift[axis] = first_of(level, part) - level.border[axis];
    level.local_points[axis] = first_of(level, part + 1) + level.border[axis] - level.shift[axis];
  }
  const auto is_elsewhere = [&](const Sundog::GridTask& task) {
    const int plane = plane_of(list, task, axis);
    const Sundog::GridLevel& level = list.levels[task.level];
    return plane < first_of(level, part) || plane >= first_of(level, part + 1);
  };
  list.tasks.erase(std::remove_if(list.tasks.begin(), list.tasks.end(), is_elsewhere),
                   list.tasks.end());
}

std::vector<Grid> collocate(const Exec& exec, const Sundog::GridTaskList& list,
                            const Kokkos::View<double*>& pab) {
  std::vector<Grid> grids;
  for (const Sundog::GridLevel& level : list.levels) {
    const auto [x, y, z] = level.local_points;
    grids.emplace_back("density", x, y, z);
  }
  Sundog::GridPlan<> plan(exec, list);
  plan.collocate(exec, pab, std::vector<Sundog::Field>(grids.begin(), grids.end()));
  exec.fence();  // the plan ends here
  return grids;
}

/// All levels travel together. Axis by axis, a border may be wider than the next rank's block.
void add_borders_to_owners(const Exec& exec, const Sundog::Context& context,
                           const Sundog::RankGrid& ranks, const Sundog::GridTaskList& list,
                           const std::vector<Grid>& grids) {
  std::vector<Sundog::BlockField> fields;
  for (const Sundog::GridLevel& level : list.levels) {
    Sundog::BlockField& field = fields.emplace_back(grids[fields.size()], Sundog::xyzf, 0);
    for (int axis = 0; axis < 3; ++axis) {
      const int border = level.border[axis];
      field.along[axis] = {border, level.local_points[axis] - border, border, border};
    }
  }
  Sundog::BlockHalo<> halo(exec, context, {ranks.block_of(context.rank(), fields)},
                           {{}, Sundog::BlockRouting::axis_by_axis});
  halo.reverse(exec, std::vector<Sundog::Field>(grids.begin(), grids.end()));
  halo.wait();
}

/// The owned points of a block that differ from the whole grid.
int count_wrong(const Sundog::GridLevel& level, const Grid& block, const Grid& whole) {
  const auto got = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), block);
  const auto expected = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), whole);
  const std::array<int, 3>& border = level.border;
  const std::array<int, 3>& shift = level.shift;
  int wrong = 0;
  for (int z = border[2]; z < level.local_points[2] - border[2]; ++z) {
    for (int y = border[1]; y < level.local_points[1] - border[1]; ++y) {
      for (int x = border[0]; x < level.local_points[0] - border[0]; ++x) {
        const double difference = got(x, y, z) - expected(x + shift[0], y + shift[1], z + shift[2]);
        wrong += std::abs(difference) < 1e-12 ? 0 : 1;
      }
    }
  }
  return wrong;
}

bool equals_one_rank() {
  const Exec exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  Sundog::RankGrid ranks = {{0, 0, 0}};
  MPI_Dims_create(context.size(), 3, ranks.ranks.data());
  const Sundog::GridTaskList whole = random_atoms();
  const Kokkos::View<double*> pab("pab", whole.matrix_size());
  Kokkos::deep_copy(pab, 0.5);

  Sundog::GridTaskList part = whole;
  const std::array<int, 3> position = ranks.position_of(context.rank());
  for (int axis = 0; axis < 3; ++axis) divide(part, axis, position[axis], ranks.ranks[axis]);
  const std::vector<Grid> blocks = collocate(exec, part, pab);
  add_borders_to_owners(exec, context, ranks, part, blocks);

  const std::vector<Grid> expected = collocate(exec, whole, pab);
  int wrong = 0;
  for (std::size_t l = 0; l < blocks.size(); ++l)
    wrong += count_wrong(part.levels[l], blocks[l], expected[l]);
  std::cout << "rank " << context.rank() << " has " << part.tasks.size() << " of "
            << whole.tasks.size() << " tasks, and " << wrong
            << " points that differ from one rank's result\n";
  return wrong == 0;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = equals_one_rank();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
