#pragma once

#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/points/Sundog_GridMapper.hpp>
#include <impl/points/cpu/Sundog_SweepPlan.hpp>
#include <impl/tasks/Sundog_KeySort.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace Sundog::Impl {

/// The fast tasks on a CPU. Each thread has a window, and takes the next run that is left.
template <class Exec>
class SweepMapper final : public GridMapper<Exec> {
 public:
  FastKernelLimits limits() const override { return SweepPlan::kernel_limits; }
  bool uses_vector_lanes() const override { return true; }

  void rebuild(const Exec& exec, const SphereLayout& layout) override {
    int count = 0;
    for (const SphereClass& alike : layout.classes)
      count += alike.is_general ? 0 : alike.end_slot - alike.first_slot;
    const Span<KeyedItem> keys = sort_.restart(exec, layout.slot_count());
    for_range("Sundog::GridPlan::curve_keys", exec, layout.slot_count(),
              [&](std::int64_t slot) { keys[slot] = SweepPlan::key_of(layout, int(slot)); });
    plan_.order = sort_.sort(exec);

    // Long runs share the cost of a window; short ones share the work among threads.
    const int longest = std::clamp(count / (8 * exec.concurrency()), 64, 4096);
    const SweepPlan::StartsRun starts_run{plan_.order, longest};
    plan_.runs.resize(find_runs("Sundog::GridPlan::find_runs", exec, count, starts_run, run_starts_,
                                run_of_task_));
    for_range(
        "Sundog::GridPlan::windows", exec, std::int64_t(plan_.runs.size()), [&](std::int64_t r) {
          plan_.runs[r] = plan_.run_of(layout, run_starts_.data()[r], run_starts_.data()[r + 1]);
        });
    fence(exec, "Sundog::GridPlan (the host reads the runs)");
    plan_.finish(layout);
    workers_ = std::min(exec.concurrency(), int(plan_.runs.size()));
    windows_.resize(exec, workers_ * plan_.window_size);
  }

  void run(const Exec& exec, SideQueues<Exec>& /*queues*/, const SphereLayout& /*layout*/,
           GridOperation operation, const MapArguments& in) override {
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
  KeySort<Exec> sort_;
  Buffer<int, Exec> run_starts_{"Sundog::GridPlan::run_starts"};
  Buffer<int, Exec> run_of_task_{"Sundog::GridPlan::run_of_task"};
  Buffer<double, Exec> windows_{"Sundog::GridPlan::windows"};
  PlaneLocks locks_;
};

}  // namespace Sundog::Impl
