#include <impl/base/Sundog_Bits.hpp>
#include <impl/kokkos/Sundog_HostShares.hpp>
#include <impl/tasks/Sundog_KeySort.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

constexpr const char* label = "Sundog::KeySort";
constexpr int few_items = 2048;  // for which starting threads costs more than the sort

SUNDOG_IMPL_INLINE std::uint64_t word_of(const KeyedItem& item, bool of_group) {
  return of_group ? item.group : item.place;
}

struct DifferingBits {
  Span<const KeyedItem> items;
  bool of_group;

  KOKKOS_FUNCTION void operator()(int i, std::uint64_t& bits) const {
    bits |= word_of(items[i], of_group) ^ word_of(items[0], of_group);
  }
};

struct CountsToStarts {
  Span<int> values;

  KOKKOS_FUNCTION void operator()(int i, int& sum, bool is_final) const {
    const int count = values[i];
    if (is_final) values[i] = sum;
    sum += count;
  }
};

/// One pass of a radix sort. A thread takes a stretch of the items: it first counts their digits,
/// and once those counts have become starts, it moves the items.
template <int Bits>
struct RadixPass {
  static constexpr int digits = 1 << Bits;

  Span<const KeyedItem> from;
  Span<KeyedItem> to;  // none while counting
  Span<int> starts;    // [digit][stretch]
  int count, stretches, shift;
  bool of_group;

  KOKKOS_FUNCTION void operator()(std::int64_t stretch) const {
    int next[digits];
    for (int d = 0; d < digits; ++d) next[d] = to ? starts[d * stretches + stretch] : 0;
    const int end = int((stretch + 1) * count / stretches);
    for (int i = int(stretch * count / stretches); i < end; ++i) {
      const KeyedItem item = from[i];
      const int place = next[word_of(item, of_group) >> shift & (digits - 1)]++;
      if (to) to[place] = item;
    }
    for (int d = 0; !to && d < digits; ++d) starts[d * stretches + stretch] = next[d];
  }
};

}  // namespace

template <class Exec>
Span<KeyedItem> KeySort<Exec>::restart(const Exec& exec, int count) {
  items_.resize(exec, count);
  spare_.resize(exec, count);
  return items_;
}

template <class Exec>
Span<const KeyedItem> KeySort<Exec>::sort(const Exec& exec) {
  using Pass = RadixPass<runs_on_host<Exec> ? 11 : 6>;
  using Range = Kokkos::RangePolicy<Exec>;
  const int count = int(items_.size());
  if (count == 0) return items_;
  if (runs_on_host<Exec> && count <= few_items) {
    fence(exec, "Sundog::KeySort (the host sorts the items)");
    std::sort(items_.data(), items_.data() + count, [](const KeyedItem& a, const KeyedItem& b) {
      return std::tie(a.group, a.place, a.item) < std::tie(b.group, b.place, b.item);
    });
    return items_;
  }
  const int stretches =
      runs_on_host<Exec> ? threads_for(exec, count) : divide_up(count, Pass::digits);
  starts_.resize(exec, std::size_t(stretches) * Pass::digits);
  for (const bool of_group : {false, true}) {
    std::uint64_t differing = 0;
    Kokkos::parallel_reduce(label, Range(exec, 0, count), DifferingBits{items_, of_group},
                            Kokkos::BOr<std::uint64_t, Kokkos::HostSpace>(differing));
    fence(exec, "Sundog::KeySort (the host chooses the passes)");
    while (differing != 0) {
      const int shift = lowest_bit_of(differing);
      differing &= ~(std::uint64_t(Pass::digits - 1) << shift);
      for_range(label, exec, stretches,
                Pass{items_, {}, starts_, count, stretches, shift, of_group});
      Kokkos::parallel_scan(label, Range(exec, 0, int(starts_.size())), CountsToStarts{starts_});
      for_range(label, exec, stretches,
                Pass{items_, spare_, starts_, count, stretches, shift, of_group});
      std::swap(items_, spare_);
    }
  }
  return items_;
}

SUNDOG_IMPL_INSTANTIATE(KeySort)

}  // namespace Sundog::Impl
