#pragma once

#include <Kokkos_Core.hpp>

#include <type_traits>

namespace Sundog::Impl {

/// Kokkos::atomic_add, with the hardware's own instruction for floating point on AMD GPUs. HIP uses
/// a compare-and-swap loop unless the whole file is compiled with -munsafe-fp-atomics, and a user's
/// file may not be. The instruction needs coarse-grained memory, which HIPSpace is.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_add(T& target, T value) {
#if defined(__HIP_DEVICE_COMPILE__) && (defined(__gfx90a__) || defined(__gfx942__))
  if constexpr (std::is_floating_point_v<T>) {
    unsafeAtomicAdd(&target, value);
    return;
  }
#endif
  Kokkos::atomic_add(&target, value);
}

/// Kokkos::atomic_exchange, which on CUDA hides from the compiler that the word is in scratch.
KOKKOS_FORCEINLINE_FUNCTION int exchange_in_scratch(int& word, int value) {
#ifdef __CUDA_ARCH__
  return atomicExch(&word, value);
#else
  return Kokkos::atomic_exchange(&word, value);
#endif
}

}  // namespace Sundog::Impl
