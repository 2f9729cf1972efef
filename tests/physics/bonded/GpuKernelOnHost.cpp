// The GPU kernels on the host, compiled once for all tests.

#include <impl/kernels/Sundog_TileKernel_gpu.hpp>
#include <impl/lists/Sundog_BuiltInLists_gpu.hpp>

namespace Sundog::Impl {

using HostExec = Kokkos::DefaultHostExecutionSpace;
template void launch_tiles_on_gpu(const HostExec&, const TileArguments<float>&, int, int);
template void launch_tiles_on_gpu(const HostExec&, const TileArguments<double>&, int, int);
template void launch_built_in_lists(const HostExec&, const DirectArguments<float>&,
                                    const std::vector<KernelList>&);
template void launch_built_in_lists(const HostExec&, const DirectArguments<double>&,
                                    const std::vector<KernelList>&);

}  // namespace Sundog::Impl
