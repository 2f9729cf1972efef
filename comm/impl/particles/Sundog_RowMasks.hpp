#pragma once

#include <impl/kokkos/Sundog_HostShares.hpp>
#include <impl/kokkos/Sundog_MirroredTable.hpp>
#include <impl/particles/Sundog_MaskKernel_gpu.hpp>
#include <impl/simd/Sundog_CpuFeatures.hpp>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace Sundog::Impl {

struct NoMoreTests {
  static constexpr int count = 0;
  KOKKOS_FUNCTION unsigned operator()(int /*row*/) const { return 0; }
};

/// Tests the home particles, counts those of some picks, and lists them in the order of their rows.
template <class Exec>
class RowMasks {
 public:
  /// A host runs the GPU's kernels in tests, or if it lacks the instructions of the CPU's.
  explicit RowMasks(bool emulates_gpu)
      : has_teams_(emulates_gpu || !runs_on_host<Exec> || missing_cpu_feature() != nullptr) {}

  /// Uploads them if they are new. Between `measure` and `list`, only their places may change.
  void set_picks(const Exec& exec, const std::vector<Pick>& picks) {
    if (picks.size() == picks_.on_host().size() &&
        std::memcmp(picks.data(), picks_.on_host().data(), picks.size() * sizeof(Pick)) == 0) {
      return;
    }
    picks_.restart() = picks;
    try {
      picks_.upload(exec);
    } catch (...) {
      picks_.restart();
      throw;
    }
  }

  /// It waits for `exec`. `more_tests(row)` answers further tests of the rows that are outside.
  template <class MoreTests>
  void measure(const Exec& exec, const CellTests& tests, const RealTable& positions, int row_count,
               const MoreTests& more_tests) {
    const int test_count = tests.count() + MoreTests::count;
    row_count_ = row_count;
    word_count_ = int(divide_up<std::int64_t>(row_count, rows_per_word));
    words_.resize_with_room(exec, std::size_t(test_count) * word_count_);
    counts_.resize(exec, pick_count());
    if (!has_teams_) return measure_on_host(exec, tests, positions, more_tests);

    using Tests = TestRowsKernel<Exec, MoreTests>;
    using Counts = CountRowsKernel<Exec>;
    starts_.resize_with_room(exec, std::size_t(pick_count()) * word_count_);
    Kokkos::parallel_for("Sundog::RowMasks::test",
                         Tests::Team::policy(exec, divide_up(word_count_, +Tests::words_per_team)),
                         Tests{tests, more_tests, positions, row_count, test_count, masks()});
    Kokkos::parallel_for("Sundog::RowMasks::count", Counts::Team::policy(exec, pick_count()),
                         Counts{masks(), picks_.on_device(), starts_, counts_});
    fence(exec, "Sundog::RowMasks (the host reads the counts)");
  }

  int count(int pick) const { return counts_.data()[pick]; }
  MaskTable masks() const { return {words_, word_count_}; }

  /// Queues the lists of the picks that have a place.
  void list(const Exec& exec, int* lists) const {
    if (has_teams_) {
      for_range("Sundog::RowMasks::list", exec, std::int64_t(pick_count()) * word_count_,
                ListRowsKernel{masks(), picks_.on_device(), starts_, lists});
    } else if constexpr (runs_on_host<Exec>) {
      for_shares("Sundog::RowMasks::list", exec, threads_, [&](const Share& share) {
        for (int pick = 0; pick < pick_count(); ++pick) {
          if (picks_.on_host()[pick].rows_at == Pick::none || count(pick) == 0) continue;
          list_rows_on_host(masks(), picks_.on_host(), pick, starts_of(share.index), lists,
                            share.begin_of(word_count_), share.end_of(word_count_));
        }
      });
    }
  }

  /// Queues kernel(row) for the rows that pass a test.
  template <class Kernel>
  void for_rows(const char* label, const Exec& exec, int test, const Kernel& kernel) const {
    if (has_teams_) {
      for_range(label, exec, row_count_, WhereKernel<Kernel>{masks(), test, kernel});
    } else if constexpr (runs_on_host<Exec>) {
      for_shares(label, exec, threads_,
                 [&](const Share& share) { for_own_rows(share, test, kernel); });
    }
  }

  /// For an error message. Some row must pass the test.
  int first_row(const Exec& exec, int test) const {
    const std::vector<std::uint64_t> words = words_.to_host(exec);
    const std::uint64_t* own = &words[std::size_t(test) * word_count_];
    const std::uint64_t* word =
        std::find_if(own, own + word_count_, [](auto bits) { return bits != 0; });
    return int(word - own) * rows_per_word + lowest_bit_of(*word);
  }

  template <class Kernel>
  struct WhereKernel {
    MaskTable masks;
    int test;
    Kernel kernel;

    KOKKOS_FUNCTION void operator()(std::int64_t row) const {
      if (masks.holds(test, int(row))) kernel(int(row));
    }
  };

 private:
  int pick_count() const { return int(picks_.on_host().size()); }

  Span<int> starts_of(int share) const {
    return Span<int>(starts_).subspan(share * pick_count(), pick_count());
  }

  template <class Visit>
  void for_own_rows(const Share& share, int test, const Visit& visit) const {
    const MaskTable all = masks();
    const int end = share.end_of(word_count_);
    for (int word = share.begin_of(word_count_); word < end; ++word) {
      for (std::uint64_t bits = all(test, word); bits != 0; bits &= bits - 1)
        visit(word * rows_per_word + lowest_bit_of(bits));
    }
  }

  template <class MoreTests>
  void measure_share(const Share& share, const CellTests& tests, const RealTable& positions,
                     const MoreTests& more_tests) const {
    const int first = share.begin_of(word_count_);
    const int end = share.end_of(word_count_);
    const MaskTable all = masks();
    test_rows_on_host(tests, positions, row_count_, all, first, end);
    if constexpr (MoreTests::count > 0) {
      const int first_test = tests.count();
      for (int test = 0; test < MoreTests::count && first < end; ++test)
        std::fill_n(&all(first_test + test, first), end - first, 0);
      for_own_rows(share, CellTests::outside, [&](int row) {
        const std::uint64_t answers = more_tests(row);
        for (int test = 0; test < MoreTests::count; ++test)
          all(first_test + test, row / rows_per_word) |= (answers >> test & 1)
                                                         << row % rows_per_word;
      });
    }
    for (int pick = 0; pick < pick_count(); ++pick)
      starts_of(share.index)[pick] = count_rows_on_host(all, picks_.on_host()[pick], first, end);
  }

  template <class MoreTests>
  void measure_on_host(const Exec& exec, const CellTests& tests, const RealTable& positions,
                       const MoreTests& more_tests) {
    if constexpr (runs_on_host<Exec>) {
      threads_ = threads_for(exec, 3 * std::int64_t(row_count_));
      starts_.resize(exec, std::size_t(exec.concurrency()) * pick_count());
      for_shares("Sundog::RowMasks::test", exec, threads_,
                 [&](const Share& share) { measure_share(share, tests, positions, more_tests); });
      for (int pick = 0; pick < pick_count(); ++pick) {
        int& count = counts_.data()[pick] = 0;
        for (int share = 0; share < threads_; ++share)
          count += std::exchange(starts_of(share)[pick], count);
      }
    }
  }

  bool has_teams_;
  int row_count_ = 0, word_count_ = 0, threads_ = 0;
  MirroredTable<Pick, Exec> picks_{"Sundog::RowMasks::picks"};
  Buffer<std::uint64_t, Exec> words_{"Sundog::RowMasks::words"};
  Buffer<int, Exec> starts_{"Sundog::RowMasks::starts"};  // by pick and word, or by thread and pick
  Buffer<int, std::conditional_t<runs_on_host<Exec>, Kokkos::HostSpace, PinnedSpace>> counts_{
      "Sundog::RowMasks::counts"};
};

}  // namespace Sundog::Impl
