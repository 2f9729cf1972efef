#include <impl/lists/Sundog_BuiltInLists_gpu.hpp>

namespace Sundog::Impl {

SUNDOG_IMPL_ON_DEVICE(template void launch_built_in_lists(const Kokkos::DefaultExecutionSpace&,
                                                          const DirectArguments<float>&,
                                                          const std::vector<KernelList>&);)
SUNDOG_IMPL_ON_DEVICE(template void launch_built_in_lists(const Kokkos::DefaultExecutionSpace&,
                                                          const DirectArguments<double>&,
                                                          const std::vector<KernelList>&);)

}  // namespace Sundog::Impl
