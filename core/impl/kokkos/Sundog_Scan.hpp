#pragma once

#include <impl/base/Sundog_Strided.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

namespace Sundog::Impl {

/// Runs a parallel_scan over [first, end), waits for it, and returns its total.
template <class Value, class Exec, class Kernel>
Value total_of_scan(const char* label, const Exec& exec, int first, int end, const Kernel& kernel) {
  Value total = 0;
  if (first == end) return total;
  Kokkos::parallel_scan(label, lightweight(Kokkos::RangePolicy<Exec>(exec, first, end)), kernel,
                        total);
  fence(exec, "Sundog (the host reads the total of a scan)");
  return total;
}

template <class SizeOf>
struct OffsetKernel {
  SizeOf size_of;
  int count;
  Span<std::int64_t> offsets;

  KOKKOS_FUNCTION void operator()(int i, std::int64_t& sum, bool is_final) const {
    if (is_final) offsets[i] = sum;
    if (i < count) sum += size_of(i);
  }
};

/// Lays `count` items end to end. `offsets` gets where each starts, and then the total, which is
/// also returned.
template <class Exec, class SizeOf>
std::int64_t find_offsets(const char* label, const Exec& exec, int count, const SizeOf& size_of,
                          Buffer<std::int64_t, Exec>& offsets) {
  offsets.resize(exec, std::size_t(count) + 1);
  return total_of_scan<std::int64_t>(label, exec, 0, count + 1,
                                     OffsetKernel<SizeOf>{size_of, count, offsets});
}

template <class StartsRun>
struct RunKernel {
  StartsRun starts_run;
  int count;
  Span<int> starts, run_of_item;

  KOKKOS_FUNCTION void operator()(int i, int& runs, bool is_final) const {
    if (i == 0 || starts_run(i)) {
      if (is_final) starts[runs] = i;
      ++runs;
    }
    if (is_final) run_of_item[i] = runs - 1;
    if (is_final && i + 1 == count) starts[runs] = count;
  }
};

/// Cuts `count` items into runs, before each i > 0 for which starts_run(i) holds, and returns how
/// many those are. `starts` gets the first item of each run, and then the end.
template <class Exec, class StartsRun>
int find_runs(const char* label, const Exec& exec, int count, const StartsRun& starts_run,
              Buffer<int, Exec>& starts, Buffer<int, Exec>& run_of_item) {
  starts.resize(exec, std::size_t(count) + 1);
  run_of_item.resize(exec, count);
  return total_of_scan<int>(label, exec, 0, count,
                            RunKernel<StartsRun>{starts_run, count, starts, run_of_item});
}

}  // namespace Sundog::Impl
