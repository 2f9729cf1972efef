#pragma once

#include <vector>

namespace Sundog {

/// How a device's data reach MPI. On a host execution space, both send the pack buffer as it is.
enum class Transport {
  host_staged,  ///< through pinned host memory; works with any MPI
  gpu_aware,    ///< MPI reads and writes device memory
};

/// As SUNDOG_TRANSPORT spells it, such as "host-staged".
const char* name_of(Transport transport);

std::vector<Transport> built_transports();

/// The one that the environment variable SUNDOG_TRANSPORT names, or else the build's default.
Transport default_transport();

/// Whether the running MPI says that it can use this build's device memory, or the environment has
/// SUNDOG_ASSUME_GPU_AWARE_MPI=1 for an MPI that cannot be asked. Call it after MPI_Init.
bool mpi_is_gpu_aware();

}  // namespace Sundog
