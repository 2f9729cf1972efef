#pragma once

#include <impl/simd/Sundog_Simd.hpp>

namespace Sundog::Impl {

using Lanes = Simd<double>;  // neighbours along x
using LaneMask = SimdMask<double>;
inline constexpr int lanes = simd_lanes<double>;

SUNDOG_IMPL_INLINE Lanes count_from(double first) {
  Lanes steps = {};
  SUNDOG_IMPL_UNROLLED(lane, lanes) {
    steps[lane] = lane;
  }
  return steps + first;
}

}  // namespace Sundog::Impl
