#include <KokkosThread.hpp>
#include <Sundog_Error.hpp>
#include <Values.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace Sundog::Python {
namespace {

class KokkosThread {
 public:
  /// A process that was forked has a copy of this object, but not its thread.
  bool is_here() const { return process_ == getpid() && !has_stopped_; }

  std::future<void> submit(const std::function<void()>& job) {
    const std::lock_guard lock(mutex_);
    changed_.notify_one();
    return jobs_.emplace_back(job).get_future();
  }

  void stop() {
    if (!is_here()) return;
    submit([this] { has_stopped_ = true; });
    thread_.join();
  }

 private:
  void serve() {
    const bool owns_kokkos = !Kokkos::is_initialized();
    if (owns_kokkos) Impl::initialize_kokkos_quietly(0);
    while (!has_stopped_) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return !jobs_.empty(); });
      std::packaged_task<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
    if (owns_kokkos) Kokkos::finalize();
  }

  pid_t process_ = getpid();
  std::atomic<bool> has_stopped_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void()>> jobs_;
  std::thread thread_{[this] { serve(); }};
};

KokkosThread* started = nullptr;  // guarded by the GIL, and never freed

}  // namespace

void with_kokkos(const std::function<void()>& job) {
  if (started == nullptr) {
    started = new KokkosThread;
    Py_AtExit([] { started->stop(); });
  }
  if (!started->is_here()) {
    throw Error(
        "sundog: Kokkos cannot be used after a fork of the process that started it; start "
        "processes with multiprocessing's method 'spawn'");
  }
  const WithoutGil released;
  started->submit(job).get();
}

void with_kokkos_if_running(const std::function<void()>& job) noexcept {
  if (started != nullptr && started->is_here()) started->submit(job);
}

}  // namespace Sundog::Python
