#include <Sundog_Context.hpp>
#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_Require.hpp>

#include <Kokkos_Macros.hpp>

#include <cstdlib>
#include <string_view>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace Sundog {

Context::Context(MPI_Comm comm) : communicator_(std::make_shared<Impl::Communicator>(comm)) {
  communicator_->together([] {
    const char* setting = std::getenv("SUNDOG_TRANSPORT");
    const std::string_view transport = setting != nullptr ? setting : "";
    SUNDOG_IMPL_REQUIRE(transport.empty() || transport == "host-staged", "SUNDOG_TRANSPORT is '",
                        transport, "', but the only transport that is built is host-staged");
  });
}

int Context::rank() const { return impl_communicator()->rank(); }
int Context::size() const { return impl_communicator()->size(); }
void Context::close() { impl_communicator()->close(); }

const std::shared_ptr<Impl::Communicator>& Context::impl_communicator() const {
  SUNDOG_IMPL_REQUIRE(communicator_, "Sundog::Context: used after it was moved from");
  return communicator_;
}

bool mpi_is_gpu_aware() {
#if defined(KOKKOS_ENABLE_CUDA) && \
    (defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA))
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

}  // namespace Sundog
