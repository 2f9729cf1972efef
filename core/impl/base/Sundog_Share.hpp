#pragma once

#include <impl/base/Sundog_Inline.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// One thread's share of some work.
struct Share {
  int index = 0, count = 1;

  SUNDOG_IMPL_INLINE int begin_of(int items) const {
    return int(std::int64_t(items) * index / count);
  }
  SUNDOG_IMPL_INLINE int end_of(int items) const { return Share{index + 1, count}.begin_of(items); }
};

}  // namespace Sundog::Impl
