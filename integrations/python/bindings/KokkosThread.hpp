#pragma once

#include <functional>

namespace Sundog::Python {

/// Runs a job on the one thread that uses Kokkos, waits for it, and throws what it has thrown. Some
/// back ends serve only the thread that started them, and none serves two at a time. The first job
/// starts Kokkos. The caller must hold the GIL, which is released meanwhile.
void with_kokkos(const std::function<void()>& job);

/// For destructors: it does not wait, and does nothing where Kokkos can no longer be used.
void with_kokkos_if_running(const std::function<void()>& job) noexcept;

}  // namespace Sundog::Python
