#include <support/ToolHooks.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <utility>

namespace Sundog::Test {

KokkosEvents events_during(const std::function<void()>& action) {
  namespace Hooks = Kokkos::Tools::Experimental;
  static KokkosEvents events;  // hooks are plain functions
  Hooks::set_allocate_data_callback(
      [](Kokkos::Profiling::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
        // Kokkos's CUDA back end reports a scratch space of zero bytes at every team launch.
        if (bytes > 0) events.allocations.emplace_back(label);
      });
  Hooks::set_begin_parallel_for_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    events.launches.emplace_back(label);
  });
  action();
  Hooks::set_allocate_data_callback(nullptr);
  Hooks::set_begin_parallel_for_callback(nullptr);
  return std::exchange(events, {});
}

}  // namespace Sundog::Test
