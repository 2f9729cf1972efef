#pragma once

#include <cstdint>

namespace Sundog::Impl {

struct alignas(16) KeyedItem {
  std::uint64_t group;
  std::uint32_t place;  // within the group
  int item;
};

/// How many bits it takes to write every number below `count`.
inline int bits_for(std::uint64_t count) {
  return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1);
}

}  // namespace Sundog::Impl
