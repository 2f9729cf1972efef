#pragma once

#include <Sundog_Event.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>

#include <vector>

namespace Sundog::Impl {

/// A small table that the host writes and kernels read. An upload does not wait for the device, and
/// kernels on the host read the host's own copy.
template <class T, class Exec>
class MirroredTable {
 public:
  explicit MirroredTable(const char* label) : on_device_(label) {}

  /// Returns it empty, to be filled and then uploaded.
  std::vector<T>& restart() {
    uploaded_.wait();
    on_host_.clear();
    return on_host_;
  }

  void upload([[maybe_unused]] const Exec& exec) {
    if constexpr (!runs_on_host<Exec>) {
      on_device_.assign_async(exec, on_host_.data(), on_host_.size());
      if (on_host_.empty()) return;
    }
    uploaded_.record(exec);
  }

  const std::vector<T>& on_host() const { return on_host_; }
  Span<const T> on_device() const {
    return runs_on_host<Exec> ? Span<const T>(on_host_) : Span<const T>(on_device_);
  }

 private:
  std::vector<T> on_host_;
  Buffer<T, Exec> on_device_;
  Event<Exec> uploaded_;
};

}  // namespace Sundog::Impl
