#pragma once

#include <impl/call/Sundog_BondedOutput.hpp>
#include <impl/lists/Sundog_DirectArguments.hpp>

namespace Sundog::Impl {

/// Scratch in which a team links the slots of each atom. The lowest bits of a row give its bucket,
/// and a link is that row with a slot in their place. Rows that are close never share a bucket.
struct RowBuckets {
  static constexpr int count = most_team_slots;

  int firsts[count];

  SUNDOG_IMPL_INLINE static int bucket_of(int row) { return row & (count - 1); }
  SUNDOG_IMPL_INLINE static int slot_of(int link) { return link & (count - 1); }

  /// Negative for no_link.
  SUNDOG_IMPL_INLINE static int row_of(int link, int bucket) { return (link & -count) | bucket; }

  SUNDOG_IMPL_INLINE void clear(int lane) {
    SUNDOG_IMPL_UNROLLED(k, count / direct_team_width) {
      firsts[k * direct_team_width + lane] = no_link;
    }
  }

  /// Returns the link that is to follow the slot.
  SUNDOG_IMPL_INLINE int push(int row, int slot) {
    return exchange_in_scratch(firsts[bucket_of(row)], (row & -count) | slot);
  }
};

template <class Real>
SUNDOG_IMPL_INLINE void add_force_atomically(const BondedCall<Real>& call, int row,
                                             const Vec<Real>& force) {
  add_atomically(call.forces, row, 0, call.scale * force.x);
  add_atomically(call.forces, row, 1, call.scale * force.y);
  add_atomically(call.forces, row, 2, call.scale * force.z);
}

}  // namespace Sundog::Impl
