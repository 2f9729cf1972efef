#pragma once

#include <impl/base/Sundog_Require.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>

namespace Sundog::Impl {

/// The latest few of the tables that a plan makes for its calls, each under a hash of what it was
/// made for.
template <class Table>
class TableCache {
 public:
  /// Calls build(table) unless there is one for the key. A graph's capture may build none, and its
  /// tables are kept for the graph's sake until `forget`.
  template <class Build>
  Table& find(std::uint64_t key, bool is_captured, const Build& build) {
    auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
      return entry.is_valid && entry.key == key;
    });
    if (found == entries_.end()) {
      SUNDOG_IMPL_REQUIRE(!is_captured,
                          "a call can be captured only after the same call has run once since the "
                          "last rebuild");
      found = spare_entry(key);
      found->is_valid = false;
      build(found->table);
      found->key = key;
      found->is_valid = true;
    }
    found->is_captured = found->is_captured || is_captured;
    entries_.splice(entries_.begin(), entries_, found);
    return found->table;
  }

  /// Keeps the tables' memory. The same calls will get the same tables again.
  void forget() {
    for (Entry& entry : entries_) entry.is_valid = entry.is_captured = false;
  }

 private:
  static constexpr std::size_t capacity = 16;

  struct Entry {
    std::uint64_t key = 0;
    bool is_valid = false, is_captured = false;
    Table table;
  };

  typename std::list<Entry>::iterator spare_entry(std::uint64_t key) {
    const auto former = std::find_if(entries_.begin(), entries_.end(),
                                     [&](const Entry& entry) { return entry.key == key; });
    if (former != entries_.end()) return former;
    const auto oldest = std::find_if(entries_.rbegin(), entries_.rend(),
                                     [](const Entry& entry) { return !entry.is_captured; });
    const bool reuses =
        oldest != entries_.rend() && (!oldest->is_valid || entries_.size() >= capacity);
    return reuses ? std::prev(oldest.base()) : entries_.emplace(entries_.end());
  }

  std::list<Entry> entries_;  // the latest first
};

}  // namespace Sundog::Impl
