#pragma once

#include <Sundog_Transport.hpp>

#include <optional>

namespace Sundog::Impl {

/// The one that the environment or the build names, unless that is "auto".
std::optional<Transport> named_default_transport();

inline Transport automatic_transport(bool on_host) {
  return on_host ? Transport::shared_memory : Transport::host_staged;
}

struct TransportChoice {
  Transport transport;
  bool is_automatic;  // so it gives way to host-staged where it cannot run
};

}  // namespace Sundog::Impl
