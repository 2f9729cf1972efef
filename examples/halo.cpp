// Fills the ghost layers of a periodic field whose ranks are stacked along z.

#include <Sundog_BlockHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <iostream>

namespace {

bool exchange_ghosts() {
  const Kokkos::DefaultExecutionSpace exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  const Kokkos::View<double****> u("u", 5, 36, 36, 36);  // 5 components, 32^3 cells, 2 ghost layers
  Kokkos::deep_copy(u, context.rank());

  const Sundog::RankGrid ranks{{1, 1, context.size()}};
  const Sundog::Block block = ranks.block_of(context.rank(), {{u, Sundog::fzyx, 2}});
  Sundog::BlockHalo<> halo(exec, context, {block});
  halo.start_forward(exec, {u});  // work on the interior can be queued here
  halo.finish(exec);

  double ghost = 0;
  Kokkos::deep_copy(ghost, Kokkos::subview(u, 4, 35, 0, 0));
  std::cout << "rank " << context.rank() << " got a top corner from rank " << ghost << '\n';
  return ghost == (context.rank() + 1) % context.size();
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);  // first, so that a GPU-aware MPI finds the device
  MPI_Init(&argc, &argv);
  const bool right = exchange_ghosts();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
