// The ghosts of a cubic lattice of particles, while the box is squeezed. Each particle counts its
// neighbours within the cutoff, and each pair is found on one rank only.

#include <Sundog_ParticleHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <iostream>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Positions = Kokkos::View<double* [3]>;

constexpr int edge = 6, home = edge * edge * edge;  // of each rank, with the ranks along z
constexpr double cutoff = 1.2;

void place_lattice(const Exec& exec, const Positions& x, int rank, double spacing) {
  Kokkos::parallel_for(
      "lattice", Kokkos::RangePolicy<Exec>(exec, 0, home), KOKKOS_LAMBDA(int i) {
        const int site[3] = {i % edge, i / edge % edge, i / edge / edge + rank * edge};
        for (int c = 0; c < 3; ++c) x(i, c) = spacing * (site[c] + 0.5);
      });
}

void count_pairs(const Exec& exec, const Positions& x,
                 const Sundog::ParticleHalo<>::Origins& origins, const Kokkos::View<int*>& counts) {
  Kokkos::parallel_for(
      "pairs", Kokkos::RangePolicy<Exec>(exec, 0, origins.size()), KOKKOS_LAMBDA(int i) {
        counts(i) = 0;
        for (int j = 0; j < int(origins.size()); ++j) {
          bool is_mine = j != i;
          double squared = 0;
          for (int c = 0; c < 3; ++c) {
            is_mine = is_mine && (origins(i).offset[c] == 0 || origins(j).offset[c] == 0);
            squared += (x(i, c) - x(j, c)) * (x(i, c) - x(j, c));
          }
          if (is_mine && squared < cutoff * cutoff) ++counts(i);
        }
      });
}

bool all_have_six_neighbours() {
  const Exec exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  const auto box_for = [&](double spacing) {
    return Sundog::Box::rectangular(edge * spacing, edge * spacing,
                                    edge * spacing * context.size());
  };
  Positions x("x", home);
  place_lattice(exec, x, context.rank(), 1);

  const Sundog::ParticleDomain domain{
      box_for(1), {1, 1, context.size()}, cutoff, Sundog::Shell::eighth};
  Sundog::ParticleHalo<> halo(exec, context, domain, x, home);
  Kokkos::resize(x, halo.row_count());
  const Kokkos::View<int*> counts("counts", halo.row_count());

  int wrong = 0;
  for (const double spacing : {1.0, 0.95, 0.9}) {
    place_lattice(exec, x, context.rank(), spacing);
    halo.forward(exec, {Sundog::shifted(x, box_for(spacing))});
    count_pairs(exec, x, halo.origins(), counts);
    halo.reverse(exec, {counts});

    const auto totals = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), counts);
    for (int i = 0; i < home; ++i) wrong += totals(i) != 6 ? 1 : 0;
  }
  std::cout << "rank " << context.rank() << " has " << halo.ghost_count() << " ghosts, and "
            << wrong << " wrong counts\n";
  return wrong == 0;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = all_have_six_neighbours();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
