#pragma once

#include <Sundog_Event.hpp>

#include <utility>

namespace Sundog::Impl {

/// Decides when to make a table that costs as much as a rebuild, and that few programs read.
/// `make(exec)` queues the work.
template <class Exec>
class OnDemand {
 public:
  /// Before its inputs change.
  void precede(const Exec& exec) { queued_.precede(exec); }

  /// Once its inputs are queued. A program that read the last one will want this one too.
  template <class Make>
  void renew(const Exec& exec, const Make& make) {
    is_made_ = false;
    if (is_read_) make(exec);
    is_made_ = std::exchange(is_read_, false);
    queued_.record(exec);
  }

  void mark_as_made() { is_made_ = true; }

  /// The call that asks has no instance, so the host waits for the table.
  template <class Make>
  void require(const Make& make) {
    is_read_ = true;
    if (!is_made_) {
      const Exec exec;
      queued_.precede(exec);
      make(exec);
      queued_.record(exec);
      is_made_ = true;
    }
    queued_.wait();
  }

 private:
  bool is_read_ = false, is_made_ = true;
  Event<Exec> queued_;
};

}  // namespace Sundog::Impl
