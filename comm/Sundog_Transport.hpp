#pragma once

#include <vector>

namespace Sundog {

/// How data get from rank to rank. On the host, the first two both send the pack buffer as it is.
enum class Transport {
  host_staged,    ///< MPI messages, through pinned host memory; works with any MPI
  gpu_aware,      ///< MPI messages, from and to device memory
  shared_memory,  ///< on the host: a pack writes to a peer on its node; MPI messages to others
  nvshmem,        ///< on CUDA: one kernel packs, writes to the peers, waits for them and unpacks
};

/// As SUNDOG_TRANSPORT spells it, such as "host-staged".
const char* name_of(Transport transport);

std::vector<Transport> built_transports();

/// The one that the environment variable SUNDOG_TRANSPORT names, or else the build's default. If
/// that is "auto", it is `shared_memory` on the host and `host_staged` on a device.
Transport default_transport();

/// Whether the running MPI says that it can use this build's device memory, or the environment has
/// SUNDOG_ASSUME_GPU_AWARE_MPI=1 for an MPI that cannot be asked. Call it after MPI_Init.
bool mpi_is_gpu_aware();

}  // namespace Sundog
