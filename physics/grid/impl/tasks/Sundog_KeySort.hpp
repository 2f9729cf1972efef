#pragma once

#include <impl/base/Sundog_Strided.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/tasks/Sundog_KeyedItem.hpp>

namespace Sundog::Impl {

/// Sorts by group and then by place: stable, in linear time, and in memory that it keeps. Kokkos's
/// own sorts are not stable, allocate in every call, and on the host use one thread.
template <class Exec>
class KeySort {
 public:
  /// The items, for the caller to fill, with `item` rising.
  Span<KeyedItem> restart(const Exec& exec, int count);

  Span<const KeyedItem> sort(const Exec& exec);

 private:
  Buffer<KeyedItem, Exec> items_{"Sundog::KeySort::items"};
  Buffer<KeyedItem, Exec> spare_{"Sundog::KeySort::items"};
  Buffer<int, Exec> starts_{"Sundog::KeySort::starts"};
};

}  // namespace Sundog::Impl
