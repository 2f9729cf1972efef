#pragma once

// What an Event is on each back end.

#include <impl/base/Sundog_Require.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/kokkos/Sundog_Vendor.hpp>

#include <Kokkos_Core.hpp>

#include <memory>
#include <optional>
#include <type_traits>

namespace Sundog::Impl {

template <class Exec>
class QueueMark {
 public:
  void record(const Exec& exec) {
    if (!launches_block<Exec>) pending_ = exec;
  }

  void precede(const Exec& /*exec*/) { wait(); }

  void wait() {
    if (pending_) fence(*pending_, "Sundog::Event::wait");
    pending_.reset();
  }

  bool is_reached() {
    wait();
    return true;
  }

 private:
  std::optional<Exec> pending_;
};

/// Whether the instance's work is being recorded into a graph, and not run.
template <class Exec>
bool is_capturing(const Exec& /*exec*/) {
  return false;
}

#ifdef SUNDOG_IMPL_VENDOR

inline bool is_capturing(const Kokkos::DefaultExecutionSpace& exec) {
  auto state = SUNDOG_IMPL_VENDOR(StreamCaptureStatusNone);
  const auto status =
      SUNDOG_IMPL_VENDOR(StreamIsCapturing)(exec.SUNDOG_IMPL_VENDOR(_stream)(), &state);
  SUNDOG_IMPL_REQUIRE(status == SUNDOG_IMPL_VENDOR(Success),
                      "the stream cannot be used: ", SUNDOG_IMPL_VENDOR(GetErrorString)(status));
  return state != SUNDOG_IMPL_VENDOR(StreamCaptureStatusNone);
}

#ifdef KOKKOS_ENABLE_CUDA
inline constexpr unsigned event_flags = cudaEventDisableTiming;
#else
// By default HIP leaves earlier writes in the device's cache, where MPI and the host miss them.
inline constexpr unsigned event_flags = hipEventDisableTiming | hipEventReleaseToSystem;
#endif

template <>
class QueueMark<Kokkos::DefaultExecutionSpace> {
  using Exec = Kokkos::DefaultExecutionSpace;
  using Handle = SUNDOG_IMPL_VENDOR(Event_t);

 public:
  void record(const Exec& exec) {
    if (!event_) {
      Handle event = nullptr;
      check(SUNDOG_IMPL_VENDOR(SetDevice)(exec.SUNDOG_IMPL_VENDOR(_device)()));
      check(SUNDOG_IMPL_VENDOR(EventCreateWithFlags)(&event, event_flags));
      event_.reset(event);
    }
    stream_ = exec.SUNDOG_IMPL_VENDOR(_stream)();
    check(SUNDOG_IMPL_VENDOR(EventRecord)(event_.get(), stream_));
  }

  void precede(const Exec& exec) {
    const auto stream = exec.SUNDOG_IMPL_VENDOR(_stream)();
    const bool is_in_order = stream == stream_ && stream != SUNDOG_IMPL_VENDOR(StreamPerThread);
    if (event_ && !is_in_order) check(SUNDOG_IMPL_VENDOR(StreamWaitEvent)(stream, event_.get(), 0));
  }

  void wait() {
    if (event_) check(SUNDOG_IMPL_VENDOR(EventSynchronize)(event_.get()));
  }

  bool is_reached() {
    if (!event_) return true;
    const auto status = SUNDOG_IMPL_VENDOR(EventQuery)(event_.get());
    if (status != SUNDOG_IMPL_VENDOR(ErrorNotReady)) check(status);
    return status == SUNDOG_IMPL_VENDOR(Success);
  }

 private:
  struct Destroy {
    void operator()(Handle event) const { (void)SUNDOG_IMPL_VENDOR(EventDestroy)(event); }
  };

  static void check(SUNDOG_IMPL_VENDOR(Error_t) status) {
    SUNDOG_IMPL_REQUIRE(status == SUNDOG_IMPL_VENDOR(Success),
                        "an event failed: ", SUNDOG_IMPL_VENDOR(GetErrorString)(status));
  }

  std::unique_ptr<std::remove_pointer_t<Handle>, Destroy> event_;
  SUNDOG_IMPL_VENDOR(Stream_t) stream_ = nullptr;
};

#elif defined(KOKKOS_ENABLE_SYCL)

template <>
class QueueMark<Kokkos::DefaultExecutionSpace> {
  using Exec = Kokkos::DefaultExecutionSpace;

 public:
  void record(const Exec& exec) { event_ = exec.sycl_queue().ext_oneapi_submit_barrier(); }

  void precede(const Exec& exec) {
    if (event_) exec.sycl_queue().ext_oneapi_submit_barrier({*event_});
  }

  void wait() {
    if (event_) event_->wait_and_throw();
  }

  bool is_reached() {
    return !event_ || event_->get_info<sycl::info::event::command_execution_status>() ==
                          sycl::info::event_command_status::complete;
  }

 private:
  std::optional<sycl::event> event_;
};

#endif

}  // namespace Sundog::Impl
