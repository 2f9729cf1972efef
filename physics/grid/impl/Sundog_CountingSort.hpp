#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace Sundog::Impl {

/// A stable sort in linear time, for keys in [0, key_count). Sort by the least important key first.
/// Returns where each key starts, and the end.
template <class KeyOf>
std::vector<int> counting_sort(std::vector<int>& items, std::size_t key_count,
                               const KeyOf& key_of) {
  std::vector<int> starts(key_count + 2);
  for (const int item : items) ++starts[key_of(item) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> sorted(items.size());
  for (const int item : items) sorted[starts[key_of(item) + 1]++] = item;
  items.swap(sorted);
  starts.pop_back();
  return starts;
}

}  // namespace Sundog::Impl
