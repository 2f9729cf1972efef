#pragma once

#include <Sundog_Box.hpp>
#include <Sundog_Field.hpp>
#include <impl/kokkos/Sundog_PlanState.hpp>

#include <Kokkos_Core.hpp>

namespace Sundog {
namespace Impl {
struct BoxFacts;
}

/// A box in the memory of the default execution space. A call that is given one reads it when the
/// call runs, so a captured graph follows a box that changes between its replays.
class DeviceBox {
 public:
  DeviceBox(const Kokkos::DefaultExecutionSpace& exec, const Box& box);

  /// Queues the change on `exec`, and does not wait. The same axes must stay periodic.
  void set(const Kokkos::DefaultExecutionSpace& exec, const Box& box);

  /// The one that was last set.
  const Box& box() const;

  const Impl::BoxFacts* impl_on_device() const;

 private:
  struct State;
  Impl::PlanState<State> state_;
};

/// As `shifted` with a Box.
Field shifted(const Field& positions, const DeviceBox& box);

}  // namespace Sundog
