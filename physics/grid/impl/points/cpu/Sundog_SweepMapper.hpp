#pragma once

#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/points/Sundog_GridMapper.hpp>
#include <impl/points/cpu/Sundog_SweepPlan.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace Sundog::Impl {

/// The fast tasks on a CPU. Each thread has a window, and takes the next run that is left.
template <class Exec>
class SweepMapper final : public GridMapper<Exec> {
 public:
  bool uses_vector_lanes() const override { return true; }

  void rebuild(const Exec& exec, const SphereLayout& layout,
               const MapArguments& /*uploaded*/) override {
    plan_ = SweepPlan(layout, exec.concurrency());
    workers_ = std::min(exec.concurrency(), int(plan_.runs.size()));
    windows_.resize(exec, workers_ * plan_.window_size);
  }

  void run(const Exec& exec, SideQueues<Exec>& /*queues*/, GridOperation operation,
           const MapArguments& in) override {
    std::atomic<std::size_t> next = 0;
    const auto work = [&](int worker) {
      double* window = windows_.data() + worker * plan_.window_size;
      for (std::size_t r = next++; r < plan_.runs.size(); r = next++) {
        sweep_run(plan_, plan_.runs[r], operation, in, window, locks_);
      }
    };
    Kokkos::parallel_for("Sundog::GridPlan::sweep",
                         Kokkos::RangePolicy<Exec>(exec, 0, workers_, Kokkos::ChunkSize(1)), work);
  }

 private:
  SweepPlan plan_;
  int workers_ = 0;
  Buffer<double, Exec> windows_{"Sundog::GridPlan::windows"};
  PlaneLocks locks_;
};

}  // namespace Sundog::Impl
