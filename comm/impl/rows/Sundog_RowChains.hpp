#pragma once

#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/rows/Sundog_RowLinks.hpp>

namespace Sundog::Impl {

/// The entries that let many threads add ghosts to their owners, in a fixed order and with no
/// atomics. They are made only for a reverse exchange that needs them.
template <class Exec>
class RowChains {
 public:
  /// Some owners' segments, which hold whole pulses and the entries from `first_entry` on.
  struct Range {
    int first_segment, segment_count, first_entry, entry_count;
  };

  /// Discards all chains.
  void reserve(const Exec& exec, int entry_count, int row_count);

  /// It does not wait.
  void build(const Exec& exec, Span<const RowSegment> segments, const Range& range,
             const RowLinks& links);

  Span<const RowEntry> entries() const { return entries_; }

 private:
  Buffer<RowEntry, Exec> entries_{"Sundog::RowChains::entries"};
  Buffer<int, Exec> last_entries_{"Sundog::RowChains::last_entries"};  // zero between builds
};

}  // namespace Sundog::Impl
