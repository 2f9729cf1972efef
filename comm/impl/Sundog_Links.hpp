#pragma once

// The one format that halo patterns compile to.

#include <impl/Sundog_FieldShape.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// Names a link among those between two ranks. Both ends give the same key.
using LinkKey = std::array<std::int64_t, 3>;

/// A box of one of this rank's fields, which goes to a peer or comes from it.
struct LinkEnd {
  int peer = 0;
  LinkKey key = {};
  int field = 0;
  FieldIndices begin = {};
  FieldIndices extents = {};
};

struct Links {
  std::vector<FieldShape> fields;
  std::vector<LinkEnd> sends, receives;

  /// Says in the pattern's own words which link a key stands for.
  std::function<std::string(const LinkKey&)> describe;
};

}  // namespace Sundog::Impl
