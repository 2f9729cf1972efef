#pragma once

#include <impl/Sundog_KokkosCompat.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Spaces.hpp>

#include <Kokkos_Core.hpp>

#include <memory>
#include <optional>
#include <type_traits>

namespace Sundog {

/// A point in the work queued on an execution space instance, which other instances or the host
/// can wait for. One that was never recorded counts as reached. CUDA orders instances without
/// stopping the host; the other back ends fence the recorded instance.
template <class Exec>
class Event {
 public:
  /// Marks all that has been queued on `exec` so far.
  void record(const Exec& exec) {
    if (!Impl::launches_block<Exec>) pending_ = exec;
  }

  /// What is queued on `exec` from now on starts after the mark.
  void precede(const Exec& /*exec*/) { wait(); }

  /// Stops the host until the mark is reached.
  void wait() {
    if (pending_) Impl::fence(*pending_, "Sundog::Event::wait");
    pending_.reset();
  }

 private:
  std::optional<Exec> pending_;
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
class Event<Kokkos::Cuda> {
 public:
  void record(const Kokkos::Cuda& exec) {
    if (!event_) {
      cudaEvent_t event = nullptr;
      check(cudaSetDevice(exec.cuda_device()));
      check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
      event_.reset(event);
    }
    stream_ = exec.cuda_stream();
    check(cudaEventRecord(event_.get(), stream_));
  }

  void precede(const Kokkos::Cuda& exec) {
    const bool is_in_order = exec.cuda_stream() == stream_ && stream_ != cudaStreamPerThread;
    if (event_ && !is_in_order) check(cudaStreamWaitEvent(exec.cuda_stream(), event_.get(), 0));
  }

  void wait() {
    if (event_) check(cudaEventSynchronize(event_.get()));
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };

  static void check(cudaError_t status) {
    SUNDOG_IMPL_REQUIRE(status == cudaSuccess, "Sundog::Event: ", cudaGetErrorString(status));
  }

  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy> event_;
  cudaStream_t stream_ = nullptr;
};
#endif

}  // namespace Sundog
