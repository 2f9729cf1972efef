#pragma once

#include <impl/base/Sundog_Bits.hpp>

#include <cstdint>

namespace Sundog::Impl {

using Bits = std::uint64_t;

SUNDOG_IMPL_INLINE constexpr bool has_bit(Bits bits, int bit) { return (bits >> bit & 1) != 0; }

/// For a count in [0, 64].
SUNDOG_IMPL_INLINE constexpr Bits lowest_bits(int count) {
  return count < 64 ? (Bits(1) << count) - 1 : ~Bits(0);
}

/// The place of a bit that is set, counting those from 0. There must be so many.
SUNDOG_IMPL_INLINE int nth_bit_of(Bits bits, int n) {
  for (; n > 0; --n) bits &= bits - 1;
  return lowest_bit_of(bits);
}

}  // namespace Sundog::Impl
