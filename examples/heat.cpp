// The heat equation in a periodic box whose ranks are stacked along z. Each step updates the
// interior while the ghosts travel. A sine wave must decay by the exact factor of the difference
// scheme.

#include <Sundog_BlockHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>
#include <utility>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Temperature =
    Kokkos::View<double***, Kokkos::LayoutRight>;  // (z, y, x), with one ghost layer
using Cells = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>;

constexpr int n = 16;  // cells of a rank along each axis
constexpr int steps = 50;
constexpr double diffusivity = 0.1;

struct Diffuse {
  Temperature now, next;

  KOKKOS_FUNCTION void operator()(int z, int y, int x) const {
    const double around = now(z - 1, y, x) + now(z + 1, y, x) + now(z, y - 1, x) +
                          now(z, y + 1, x) + now(z, y, x - 1) + now(z, y, x + 1);
    next(z, y, x) = now(z, y, x) + diffusivity * (around - 6 * now(z, y, x));
  }
};

/// The cells that touch a ghost.
struct DiffuseSkin {
  Diffuse diffuse;

  KOKKOS_FUNCTION void operator()(int z, int y, int x) const {
    if (z == 1 || z == n || y == 1 || y == n || x == 1 || x == n) diffuse(z, y, x);
  }
};

double mean_error() {
  const Exec exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  const double k = 2 * std::acos(-1.0) / n;
  const double k_z = k / context.size();
  const auto for_each_cell = [&](const auto& visit) {
    for (int cell = 0; cell < n * n * n; ++cell) {
      const int x = cell % n + 1;
      const int y = cell / n % n + 1;
      const int z = cell / n / n + 1;
      visit(z, y, x, std::sin(k * (x + y) + k_z * (z + n * context.rank())));
    }
  };

  Temperature now("now", n + 2, n + 2, n + 2);
  Temperature next("next", n + 2, n + 2, n + 2);
  const auto mirror = Kokkos::create_mirror(now);
  for_each_cell([&](int z, int y, int x, double wave) { mirror(z, y, x) = wave; });
  Kokkos::deep_copy(now, mirror);

  const Sundog::RankGrid ranks{{1, 1, context.size()}};
  Sundog::BlockHalo<> halo(exec, context,
                           {ranks.block_of(context.rank(), {{now, Sundog::zyxf, 1}})});
  for (int step = 0; step < steps; ++step) {
    const Diffuse diffuse{now, next};
    halo.start_forward(exec, {now});
    Kokkos::parallel_for("interior", Cells(exec, {2, 2, 2}, {n, n, n}), diffuse);
    halo.finish(exec);
    Kokkos::parallel_for("skin", Cells(exec, {1, 1, 1}, {n + 1, n + 1, n + 1}),
                         DiffuseSkin{diffuse});
    std::swap(now, next);  // the plan takes other Views in each call
  }

  const double decay = std::pow(1 + diffusivity * (4 * std::cos(k) + 2 * std::cos(k_z) - 6), steps);
  double error = 0;
  Kokkos::deep_copy(mirror, now);
  for_each_cell([&](int z, int y, int x, double wave) {
    error += std::abs(mirror(z, y, x) - decay * wave) / (n * n * n);
  });
  std::cout << "rank " << context.rank() << ": amplitude " << decay << ", error " << error << '\n';
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);  // first, so that a GPU-aware MPI finds the device
  MPI_Init(&argc, &argv);
  const bool right = mean_error() < 1e-14;
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
