#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>

namespace Sundog::Impl {

/// Each bit of the result depends on all values and on their order. The mixing is SplitMix64's.
template <class... Values>
std::uint64_t hash_of(Values... values) {
  std::uint64_t hash = 0;
  for (const std::uint64_t value : {std::uint64_t(values)...}) {
    hash += value + 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
    hash ^= hash >> 31;
  }
  return hash;
}

/// A quicker step, for hashing long sequences. It is one to one in either argument.
inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = ((hash + 1) * 0x9e3779b97f4a7c15 ^ value) * 0xbf58476d1ce4e5b9;
  return hash ^ hash >> 29;
}

/// Zero for no text.
inline std::uint64_t hash_of_text(std::string_view text) {
  return text.empty() ? 0 : std::hash<std::string_view>()(text);
}

}  // namespace Sundog::Impl
