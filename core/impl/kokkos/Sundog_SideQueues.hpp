#pragma once

#include <Sundog_Event.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace Sundog::Impl {

/// Lets independent launches share a device. Seen from the caller's instance, all that is queued
/// during a Fork happens in order on that instance.
template <class Exec>
class SideQueues {
 public:
  SideQueues(const Exec& exec, int count)
      : queues_(side_instances(exec, count)), finished_(queues_.size()) {}

  /// The side queues may be used while it lives.
  class Fork {
   public:
    Fork(SideQueues& queues, const Exec& exec) : queues_(queues), exec_(exec) {
      if (!queues.queues_.empty()) queues.started_.record(exec);
    }
    ~Fork() noexcept(false) {
      queues_.join(exec_);
      queues_.handed_out_ = 0;
    }
    Fork(const Fork&) = delete;
    Fork& operator=(const Fork&) = delete;

   private:
    SideQueues& queues_;
    const Exec& exec_;
  };

  /// The instance for the next launch: `exec` itself first, then the side queues in turn.
  const Exec& next(const Exec& exec) {
    const std::size_t turn = handed_out_++;
    const std::size_t place = turn % (queues_.size() + 1);
    if (place == 0) return exec;
    if (place == turn) started_.precede(queues_[place - 1]);
    return queues_[place - 1];
  }

  /// Later work on `other` waits for all launches so far.
  void precede(const Exec& exec, const Exec& other) {
    passing_.record(exec);
    passing_.precede(other);
    join(other);
  }

  /// Later launches wait for the work so far on `other`.
  void follow(const Exec& exec, const Exec& other) {
    passing_.record(other);
    passing_.precede(exec);
    for (const Exec& queue : queues_) passing_.precede(queue);
  }

 private:
  /// `waiter` waits for what the side queues have been given so far.
  void join(const Exec& waiter) {
    for (std::size_t i = 0; i + 1 < std::min(handed_out_, queues_.size() + 1); ++i) {
      finished_[i].record(queues_[i]);
      finished_[i].precede(waiter);
    }
  }

  std::vector<Exec> queues_;
  std::vector<Event<Exec>> finished_;
  Event<Exec> started_, passing_;
  std::size_t handed_out_ = 0;
};

}  // namespace Sundog::Impl
