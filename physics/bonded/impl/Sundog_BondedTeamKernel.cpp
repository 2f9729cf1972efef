#include <impl/Sundog_BondedTeamKernel.hpp>

namespace Sundog::Impl {

#define SUNDOG_IMPL_INSTANTIATE(Exec)           \
  template struct BondedTeamShape<Exec, float>; \
  template struct BondedTeamShape<Exec, double>;
SUNDOG_IMPL_FOR_DEVICE_SPACE(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog::Impl
