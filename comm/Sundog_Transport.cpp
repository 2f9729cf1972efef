#include <Sundog_Config.hpp>
#include <Sundog_Transport.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/base/Sundog_Text.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/transport/Sundog_DefaultTransport.hpp>

#include <mpi.h>

#include <cstdlib>
#include <string>
#include <string_view>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace Sundog {
namespace {

std::string_view setting_or(const char* name, std::string_view otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// A trial send is no probe: an MPI that is not GPU-aware crashes on it.
bool mpi_claims_gpu_support() {
  int supported = 0;
#if defined(KOKKOS_ENABLE_CUDA) && defined(MPIX_CUDA_AWARE_SUPPORT)  // Open MPI
  supported = MPIX_Query_cuda_support();
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  supported = MPIX_Query_rocm_support();
#elif defined(KOKKOS_ENABLE_CUDA) && defined(MPIX_GPU_SUPPORT_CUDA)  // MPICH and its kin
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported);
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &supported);
#elif defined(KOKKOS_ENABLE_SYCL) && defined(MPIX_GPU_SUPPORT_ZE)
  MPIX_GPU_query_support(MPIX_GPU_SUPPORT_ZE, &supported);
#endif
  return supported == 1;
}

}  // namespace

const char* name_of(Transport transport) {
  switch (transport) {
    case Transport::host_staged: return "host-staged";
    case Transport::gpu_aware: return "gpu-aware";
    case Transport::shared_memory: return "shared-memory";
    case Transport::nvshmem: return "nvshmem";
  }
  return "unknown";
}

std::vector<Transport> built_transports() {
  return {
      Transport::host_staged,
      Transport::gpu_aware,
      Transport::shared_memory,
#ifdef SUNDOG_ENABLE_NVSHMEM
      Transport::nvshmem,
#endif
  };
}

std::optional<Transport> Impl::named_default_transport() {
  const std::string_view wanted = setting_or("SUNDOG_TRANSPORT", SUNDOG_DEFAULT_TRANSPORT);
  if (wanted == "auto") return {};
  std::string names;
  for (const Transport transport : built_transports()) {
    if (wanted == name_of(transport)) return transport;
    names += concatenate(' ', name_of(transport));
  }
  fail("SUNDOG_TRANSPORT is ", quote(wanted), ", but must be auto or one that is built:", names);
}

Transport default_transport() {
  const Impl::CallName call("Sundog::default_transport");
  return Impl::named_default_transport().value_or(
      Impl::automatic_transport(Impl::runs_on_host<Kokkos::DefaultExecutionSpace>));
}

bool mpi_is_gpu_aware() {
  return setting_or("SUNDOG_ASSUME_GPU_AWARE_MPI", "0") == "1" || mpi_claims_gpu_support();
}

}  // namespace Sundog
