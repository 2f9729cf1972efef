#pragma once

#include <array>
#include <cstdint>

namespace Sundog {

/// A box of indices in one of the fields of a call. Entries beyond the View's rank are zero.
struct FieldRegion {
  int field = 0;
  std::array<std::int64_t, 8> begin = {}, extents = {};
};

}  // namespace Sundog
