#pragma once

#include <functional>
#include <string>
#include <vector>

namespace Sundog::Test {

/// What Kokkos Tools saw, by label.
struct KokkosEvents {
  std::vector<std::string> allocations, launches;
  std::vector<std::string> device_wide_fences;  // if Impl::tools_see_fences
};

KokkosEvents events_during(const std::function<void()>& action);

}  // namespace Sundog::Test
