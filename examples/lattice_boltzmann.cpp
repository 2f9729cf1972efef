// D3Q19 flow between two walls, driven along x by a constant force, with the channel cut along z.
// Only the populations that cross a face or an edge are exchanged: 5 and 1 of the 19.
// At this relaxation time the steady flow is exactly Poiseuille's parabola.

#include <Sundog_BlockHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>
#include <utility>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Populations = Kokkos::View<double****, Kokkos::LayoutRight>;  // (population, z, y, x)

constexpr int populations = 19;
constexpr int n = 4;  // cells of a rank along each axis
constexpr double force = 1e-6;
constexpr double relaxation_time = 0.9330127018922193;  // 1/2 + sqrt(3)/4
constexpr double viscosity = (relaxation_time - 0.5) / 3;

/// Population 18 - q moves against q, and 9 is at rest.
KOKKOS_INLINE_FUNCTION int velocity(int q, int axis) {
  constexpr int cube_index[populations] = {1,  3,  4,  5,  7,  9,  10, 11, 12, 13,
                                           14, 15, 16, 17, 19, 21, 22, 23, 25};
  return cube_index[q] / (axis == 0 ? 1 : axis == 1 ? 3 : 9) % 3 - 1;
}

KOKKOS_INLINE_FUNCTION double weight(int q) {
  int moving = 0;
  for (int axis = 0; axis < 3; ++axis) moving += velocity(q, axis) * velocity(q, axis);
  return moving == 0 ? 1.0 / 3 : moving == 1 ? 1.0 / 18 : 1.0 / 36;
}

/// Populations are kept as their excess over the fluid at rest, and the flow is slow enough for an
/// equilibrium that is linear in the momentum.
struct StreamAndCollide {
  Populations now, next;
  bool wall_below, wall_above;

  KOKKOS_FUNCTION void operator()(int z, int y, int x) const {
    double f[populations];
    double density = 0;
    double momentum[3] = {};
    for (int q = 0; q < populations; ++q) {
      const int from_z = z - velocity(q, 2);
      const bool bounces = (wall_below && from_z == 0) || (wall_above && from_z == n + 1);
      f[q] = bounces ? now(populations - 1 - q, z, y, x)
                     : now(q, from_z, y - velocity(q, 1), x - velocity(q, 0));
      density += f[q];
      for (int axis = 0; axis < 3; ++axis) momentum[axis] += velocity(q, axis) * f[q];
    }
    for (int q = 0; q < populations; ++q) {
      double equilibrium = weight(q) * density;
      for (int axis = 0; axis < 3; ++axis)
        equilibrium += 3 * weight(q) * velocity(q, axis) * momentum[axis];
      next(q, z, y, x) =
          f[q] + (equilibrium - f[q]) / relaxation_time + 3 * weight(q) * velocity(q, 0) * force;
    }
  }
};

Sundog::Block channel_block(const Sundog::Context& context, const Populations& example) {
  const Sundog::RankGrid ranks{{1, 1, context.size()}, {true, true, false}};
  Sundog::Block block = ranks.block_of(context.rank(), {{example, Sundog::fzyx, 1}});
  for (int towards = 0; towards < populations; ++towards) {
    const Sundog::Direction side = {velocity(towards, 0), velocity(towards, 1),
                                    velocity(towards, 2)};
    for (int q = 0; q < populations; ++q) {
      const auto crosses = [&](int axis) {
        return side[axis] == 0 || side[axis] == velocity(q, axis);
      };
      if (crosses(0) && crosses(1) && crosses(2))
        block.fields[0].components_towards[side].push_back(q);
    }
  }
  return block;
}

double summed_relative_error() {
  const Exec exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  Populations now("now", populations, n + 2, n + 2, n + 2);
  Populations next("next", populations, n + 2, n + 2, n + 2);
  Sundog::BlockHalo<> halo(exec, context, {channel_block(context, now)});

  const int height = n * context.size();
  const Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>> cells(exec, {1, 1, 1}, {n + 1, n + 1, n + 1});
  for (int step = 0; step < 20 * height * height; ++step) {
    halo.forward(exec, {now});
    Kokkos::parallel_for(
        "stream and collide", cells,
        StreamAndCollide{now, next, context.rank() == 0, context.rank() == context.size() - 1});
    std::swap(now, next);
  }

  const auto f = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), now);
  double error = 0;
  for (int z = 1; z <= n; ++z) {
    double speed = -force / 2;  // the populations have had the whole step's push
    for (int q = 0; q < populations; ++q) speed += velocity(q, 0) * f(q, z, 1, 1);
    const double from_wall = n * context.rank() + z - 0.5;
    const double exact = force / (2 * viscosity) * from_wall * (height - from_wall);
    error += std::abs(speed / exact - 1);
  }
  std::cout << "rank " << context.rank() << ": the profile is off by " << error << '\n';
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);  // first, so that a GPU-aware MPI finds the device
  MPI_Init(&argc, &argv);
  const bool right = summed_relative_error() < 1e-9;
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
