// Captures a step in a CUDA graph, and replays it while the box grows. One spring joins a particle
// to the ghost of another, across the boundary. Other back ends run the step itself.

#include <Sundog_DeviceBox.hpp>
#include <Sundog_DirectBondedPlan.hpp>
#include <Sundog_ParticleHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>

namespace {

using Vectors = Kokkos::View<double* [3], Kokkos::LayoutRight>;

bool spring_follows_the_box() {
  const Kokkos::DefaultExecutionSpace exec;
  const Sundog::Context context(MPI_COMM_SELF);
  const Vectors x("x", 3);  // two particles and a ghost
  const Vectors f("f", 3);
  Kokkos::deep_copy(x, 5.0);
  Kokkos::deep_copy(Kokkos::subview(x, 0, 0), 0.5);
  Kokkos::deep_copy(Kokkos::subview(x, 1, 0), 8.5);
  const Kokkos::View<int* [2]> bond("bond", 1);
  const Kokkos::View<int*> type("type", 1);
  Kokkos::deep_copy(Kokkos::subview(bond, 0, 0), 1);
  Kokkos::deep_copy(Kokkos::subview(bond, 0, 1), 2);

  const auto box_of = [](double length) { return Sundog::Box::rectangular(length, 10, 10); };
  Sundog::ParticleHalo<> halo(exec, context, {box_of(10), {1, 1, 1}, 1}, x, 2);
  Sundog::DirectBondedPlan<double> bonded(exec, {{{Sundog::Potential::harmonic_bond, {0, 1}}}});

  Sundog::DeviceBox box(exec, box_of(10));
  const auto step = [&] {
    Kokkos::deep_copy(exec, f, 0.0);
    halo.forward(exec, {Sundog::shifted(x, box)});
    bonded.add_forces(exec, {{Sundog::Potential::harmonic_bond, bond, type}}, x, box, f);
    halo.reverse(exec, {f});
  };
  step();  // prepares the tables

#ifdef KOKKOS_ENABLE_CUDA
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t graph = nullptr;
  cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeThreadLocal);
  step();
  cudaStreamEndCapture(exec.cuda_stream(), &captured);
  cudaGraphInstantiateWithFlags(&graph, captured, 0);

  for (const double length : {10.5, 11.0}) {
    box.set(exec, box_of(length));
    cudaGraphLaunch(graph, exec.cuda_stream());
  }
  exec.fence();
  cudaGraphExecDestroy(graph);
  cudaGraphDestroy(captured);
#else
  box.set(exec, box_of(11));
  step();
#endif

  double force = 0;
  Kokkos::deep_copy(force, Kokkos::subview(f, 0, 0));
  std::cout << "the spring pulls with " << force << '\n';
  return std::abs(force + 3) < 1e-12;  // from 8.5 to 11.5
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = spring_follows_the_box();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
