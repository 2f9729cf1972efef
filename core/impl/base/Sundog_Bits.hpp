#pragma once

#include <impl/base/Sundog_Inline.hpp>

#include <cstdint>

namespace Sundog::Impl {

// Kokkos has these only from 4.1 on, and the CPU kernels do without it.
#ifdef __CUDA_ARCH__
SUNDOG_IMPL_INLINE int bits_set_in(std::uint64_t word) { return __popcll(word); }
SUNDOG_IMPL_INLINE int lowest_bit_of(std::uint64_t word) { return __ffsll(word) - 1; }
#else
SUNDOG_IMPL_INLINE int bits_set_in(std::uint64_t word) { return __builtin_popcountll(word); }
SUNDOG_IMPL_INLINE int lowest_bit_of(std::uint64_t word) { return __builtin_ctzll(word); }
#endif

}  // namespace Sundog::Impl
