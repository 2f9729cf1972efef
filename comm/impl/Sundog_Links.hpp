#pragma once

// The one format that halo patterns compile to. Links run in pulses, one after the other, so a link
// may read what an earlier pulse delivered. A stage is a run of pulses that a caller can ask for.

#include <Sundog_FieldRegion.hpp>
#include <impl/Sundog_FieldShape.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// Names a link among those of one pulse between two ranks. Both ends give the same key.
/// A reverse exchange adds in the order of the keys.
using LinkKey = std::array<std::int64_t, 4>;

/// A box of one of this rank's fields, which goes forward to a peer or comes from it.
struct LinkEnd {
  int peer = 0;
  LinkKey key = {};
  int pulse = 0;
  FieldRegion region;
};

struct Links {
  std::vector<FieldShape> fields;
  std::vector<LinkEnd> sends, receives;
  std::vector<int> stage_starts = {0,
                                   1};  // the first pulse of each, and the end; alike on all ranks

  /// Says in the pattern's own words which link a key stands for.
  std::function<std::string(const LinkKey&)> describe;
};

}  // namespace Sundog::Impl
