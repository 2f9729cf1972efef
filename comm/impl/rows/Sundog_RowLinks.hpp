#pragma once

#include <impl/exchange/Sundog_Schedule.hpp>
#include <impl/rows/Sundog_RowTables.hpp>

#include <array>
#include <vector>

namespace Sundog::Impl {

/// One end of a link of rows, or both if they are on this rank. A local link on the owners' side is
/// copied from `here` by the pack; one on the ghosts' side is copied to `here` by the unpack.
struct RowLink {
  int pulse;
  Side side;
  int peer;
  int count;
  RowSpan here, there = {};
  std::array<int, 3> image = {};
};

/// Links that have been checked, with their lists in memory that the plan's kernels reach.
struct RowLinks {
  /// By pulse. Their order is also that of the sums, and of the rows in a message.
  std::vector<RowLink> links;

  int row_count = 0;
  bool have_rising_rows = false;        // within each link of owners
  std::array<bool, 3> has_images = {};  // along each box vector, on any rank

  /// A row is a ghost if it is `home_count` or more, or if it has a mark here that is not zero.
  int home_count = 0;
  const int* arrivals = nullptr;
};

}  // namespace Sundog::Impl
