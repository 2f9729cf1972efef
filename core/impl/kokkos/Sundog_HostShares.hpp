#pragma once

// Launches on the host that last a few microseconds, where starting threads may cost more than the
// work.

#include <impl/base/Sundog_Share.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

#include <cstdint>

namespace Sundog::Impl {

template <class Exec>
int threads_for(const Exec& exec, std::int64_t words) {
  return words < 16'384 ? 1 : exec.concurrency();
}

/// Calls kernel(share) for each of `count` shares, and waits for them.
template <class Exec, class Kernel>
void for_shares(const char* label, const Exec& exec, int count, const Kernel& kernel) {
  if (count == 1 && launches_block<Exec> && !Kokkos::Profiling::profileLibraryLoaded())
    return kernel(Share{});
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(exec, 0, count), [&](int index) {
    kernel(Share{index, count});
  });
  if constexpr (!launches_block<Exec>)
    fence(exec, "Sundog (a kernel refers to its caller's stack)");
}

}  // namespace Sundog::Impl
