#include <impl/base/Sundog_Search.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/rows/Sundog_RowChains.hpp>

namespace Sundog::Impl {
namespace {

constexpr int none = RowEntry::none;

/// The entries of one row, chained through `next`.
struct Chains {
  UnmanagedView<RowEntry*> entries;

  KOKKOS_FUNCTION int merged(int a, int b) const {
    int head = none;
    int* tail = &head;
    while (a != none && b != none) {
      int& least = a < b ? a : b;
      *tail = least;
      tail = &entries[least].next;
      least = *tail;
    }
    *tail = a != none ? a : b;
    return head;
  }

  /// A merge sort, since a row may have any number.
  KOKKOS_FUNCTION int sorted(int head) const {
    if (entries[head].next == none) return head;
    int runs[32];
    int used = 0;
    while (head != none) {
      int run = head;
      head = entries[run].next;
      entries[run].next = none;
      int size = 0;
      for (; size < used && runs[size] != none; runs[size++] = none) run = merged(runs[size], run);
      runs[size] = run;
      used = larger(used, size + 1);
    }
    for (int size = 0; size < used; ++size) head = merged(runs[size], head);
    return head;
  }
};

struct ChainTables {
  Span<const RowSegment> segments;
  int first_segment, segment_count, first_entry;
  UnmanagedView<RowEntry*> entries;
  UnmanagedView<int*> last_entries;  // of each row, plus one

  KOKKOS_FUNCTION int row_of(int entry, int segment) const {
    return segments[segment].here[entry - segments[segment].first_entry];
  }
};

/// Chains the entries of each row, in any order.
struct LinkKernel : ChainTables {
  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int entry = first_entry + int(index);
    const int segment = first_segment + last_not_above(entry, segment_count, [&](int s) {
                          return segments[first_segment + s].first_entry;
                        });
    const int earlier =
        Kokkos::atomic_exchange(&last_entries[row_of(entry, segment)], entry + 1) - 1;
    entries[entry] = {earlier, segment, RowEntry::repeat};
  }
};

/// One entry of each row sorts its chain, and cuts it where the pulse changes.
struct OrderKernel : ChainTables {
  int home_count;
  const int* arrivals;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int entry = first_entry + int(index);
    const int row = row_of(entry, entries[entry].segment);
    if (last_entries[row] != entry + 1) return;
    last_entries[row] = 0;
    const bool is_owned = row < home_count && (arrivals == nullptr || arrivals[row] == 0);
    for (int head = Chains{entries}.sorted(entry), next = head; head != none; head = next) {
      const int end_of_pulse = segments[entries[head].segment].end_of_pulse;
      int last = head;
      while ((next = entries[last].next) != none && next < end_of_pulse) last = next;
      entries[last].next = none;
      // A reverse exchange starts with the last pulse.
      entries[head].role = is_owned && next == none ? RowEntry::first_of_all : RowEntry::first;
    }
  }
};

}  // namespace

template <class Exec>
void RowChains<Exec>::reserve(const Exec& exec, int entry_count, int row_count) {
  entries_.resize_with_room(exec, entry_count);
  if (std::size_t(row_count) <= last_entries_.size()) return;
  last_entries_.resize_with_room(exec, row_count);
  last_entries_.resize(exec, last_entries_.capacity());
  last_entries_.set_to_zero(exec);
}

template <class Exec>
void RowChains<Exec>::build(const Exec& exec, Span<const RowSegment> segments, const Range& range,
                            const RowLinks& links) {
  const ChainTables tables = {segments,          range.first_segment, range.segment_count,
                              range.first_entry, entries_.view(),     last_entries_.view()};
  for_range("Sundog::RowChains::link", exec, range.entry_count, LinkKernel{tables});
  for_range("Sundog::RowChains::order", exec, range.entry_count,
            OrderKernel{tables, links.home_count, links.arrivals});
}

SUNDOG_IMPL_INSTANTIATE(RowChains)

}  // namespace Sundog::Impl
