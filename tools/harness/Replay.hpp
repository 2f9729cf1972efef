#pragma once

#include <impl/base/Sundog_Require.hpp>

#include <Kokkos_Core.hpp>

#include <functional>
#include <memory>

namespace Sundog::Tools {

#ifdef KOKKOS_ENABLE_CUDA

inline constexpr bool captures_graphs = true;

/// Captures what `step` queues on the instance in a CUDA graph, and returns its launch.
inline std::function<void()> replay_of(const Kokkos::Cuda& exec,
                                       const std::function<void()>& step) {
  const auto check = [](cudaError_t status) {
    SUNDOG_IMPL_REQUIRE(status == cudaSuccess, "a graph failed: ", cudaGetErrorString(status));
  };
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeThreadLocal));
  try {
    step();
  } catch (...) {
    if (cudaStreamEndCapture(exec.cuda_stream(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(exec.cuda_stream(), &graph));
  cudaGraphExec_t made = nullptr;
  check(cudaGraphInstantiateWithFlags(&made, graph, 0));
  check(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> ready(made, cudaGraphExecDestroy);
  return [=] { check(cudaGraphLaunch(ready.get(), exec.cuda_stream())); };
}

#else

inline constexpr bool captures_graphs = false;

/// Without graphs, a replay is the step itself.
inline std::function<void()> replay_of(const Kokkos::DefaultExecutionSpace& /*exec*/,
                                       const std::function<void()>& step) {
  return step;
}

#endif

}  // namespace Sundog::Tools
