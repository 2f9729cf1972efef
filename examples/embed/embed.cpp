// All three jobs inside an application that has its own Views, streams and communicator.
// Each is checked against a closed formula, and timed.

#include <Sundog_BlockHalo.hpp>
#include <Sundog_BondedPlan.hpp>
#include <Sundog_Event.hpp>
#include <Sundog_GridPlan.hpp>
#include <Sundog_GridSystem.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;

/// On a GPU these are two streams. Sundog queues its work on the one that it is given.
std::pair<Exec, Exec> two_instances() {
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
  const auto both = Kokkos::Experimental::partition_space(Exec(), std::vector<int>{1, 1});
  return {both[0], both[1]};
#else
  return {};
#endif
}

template <class Work>
void show_time(const char* job, const Exec& exec, const Work& work) {
  double least = 1e9;
  for (int run = 0; run < 20; ++run) {
    exec.fence();
    const Kokkos::Timer timer;
    work();
    exec.fence();
    least = std::min(least, timer.seconds());
  }
  std::printf("%-10s%10.1f us\n", job, 1e6 * least);
}

/// One stream fills the block, and an Event lets the other exchange it.
bool exchange_halos(const Exec& filling, const Exec& exchanging, MPI_Comm comm) {
  const Sundog::Context context(comm);
  const Kokkos::View<float***> u("u", 66, 66, 66);
  const Sundog::RankGrid ranks{{context.size(), 1, 1}};
  Sundog::BlockHalo<> halo(exchanging, context,
                           {ranks.block_of(context.rank(), {{u, Sundog::xyzf, 1}})});
  Kokkos::deep_copy(filling, u, float(context.rank() + 1));
  Kokkos::deep_copy(filling, Kokkos::subview(u, 65, Kokkos::ALL, Kokkos::ALL), 0.0F);
  Sundog::Event<Exec> filled;
  filled.record(filling);
  filled.precede(exchanging);
  show_time("halo", exchanging, [&] { halo.forward(exchanging, {u}); });

  float corner = 0;
  Kokkos::deep_copy(corner, Kokkos::subview(u, 65, 65, 65));
  return corner == float((context.rank() + 1) % context.size() + 1);
}

/// A planar zigzag, whose bonds are all stretched, whose angles are right and dihedrals trans.
bool compute_bonded_forces(const Exec& exec) {
  using Sundog::Potential;
  constexpr int length = 50;
  constexpr int atoms = 500 * length;
  const double quarter_turn = std::acos(0.0);
  Sundog::MoleculeType chain{"chain", length};
  for (int i = 0; i + 3 < length; ++i) {
    chain.add(Potential::harmonic_bond, {i, i + 1}, {std::sqrt(2.0) - 0.5, 8});
    chain.add(Potential::harmonic_angle, {i, i + 1, i + 2}, {quarter_turn - 1, 4});
    chain.add(Potential::proper_dihedral, {i, i + 1, i + 2, i + 3}, {0, 2, 2});
  }
  Sundog::BondedPlan<float> plan(exec, {{chain}, {{0, atoms / length}}});

  const Kokkos::View<float* [4]> xq("xq", atoms);
  const Kokkos::View<double* [3]> f("f", atoms);
  Kokkos::parallel_for(
      "zigzag", Kokkos::RangePolicy<Exec>(exec, 0, atoms), KOKKOS_LAMBDA(int i) {
        xq(i, 0) = float(i % length);
        xq(i, 1) = float(i % 2);
      });
  show_time("bonded", exec, [&] { plan.add_forces(exec, xq, {}, f); });
  plan.add_forces(exec, xq, {}, f, {true});
  const double expected = (1 + 2 + 4) * (length - 3.0) * atoms / length;
  return std::abs(plan.results(exec).total_energy() / expected - 1) < 1e-5;
}

/// Each of a few distant atoms has one electron in a normalised function.
bool collocate_density(const Exec& exec) {
  Sundog::GridSystem system;
  system.cell = {{{40, 0, 0}, {0, 12, 0}, {0, 0, 12}}};
  system.positions = {{0, 0, 0}, {10, 3, 1}, {20, 6, 2}, {30, 9, 3}};
  system.atom_kinds = {0, 0, 0, 0};
  system.basis_sets = {Sundog::basis_of_sets({Sundog::spherical_set(0, {2.0, 0.8}, {0.5, 0.5})})};
  system.level_cutoffs = {150};
  const Sundog::GridTaskList list = Sundog::screen(system).list;
  const Kokkos::View<double*> pab("pab", list.matrix_size());
  const Kokkos::View<double*> density("density", list.levels[0].local_size());
  Kokkos::deep_copy(exec, pab, 1.0);

  Sundog::GridPlan<> plan(exec, list);
  show_time("collocate", exec, [&] { plan.collocate(exec, pab, {density}); });
  double sum = 0;
  Kokkos::parallel_reduce(
      "electrons", Kokkos::RangePolicy<Exec>(exec, 0, density.size()),
      KOKKOS_LAMBDA(int i, double& partial) { partial += density(i); }, sum);
  return std::abs(sum * 40 * 12 * 12 / double(density.size()) - 4) < 1e-8;
}

/// The first rank is a group of its own, and the only one with atoms.
bool run() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? 0 : 1, rank, &group);
  const auto [first, second] = two_instances();
  const bool right = exchange_halos(first, second, group) &&
                     (rank != 0 || (compute_bonded_forces(first) && collocate_density(second)));
  MPI_Comm_free(&group);
  std::printf("rank %d: %s\n", rank, right ? "all results are right" : "a result is WRONG");
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = run();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
