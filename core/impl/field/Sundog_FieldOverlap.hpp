#pragma once

// Whether the fields of a call share memory. Views may interleave, as the columns of a table do,
// and one View may serve as two fields, so only the values that a call uses count.

#include <Sundog_Field.hpp>
#include <Sundog_FieldRegion.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace Sundog::Impl {

struct UsedRegion {
  FieldRegion region;
  bool is_written;
};

using UsedRegions = std::function<std::vector<UsedRegion>()>;

/// The first `rows` rows of each field, as written.
std::vector<UsedRegion> rows_of(Fields fields, std::int64_t rows);

/// Remembers the sets of Views that have passed, so a warm call costs nothing.
class OverlapCheck {
 public:
  /// Two fields of which one writes a value that the other uses. `regions` is called only if the
  /// Views' address ranges meet.
  std::optional<std::pair<int, int>> find(Fields fields, const UsedRegions& regions);

  /// Calls with one `key` have the same Views, and use the same regions.
  void require_none(std::uint64_t key, Fields fields, const UsedRegions& regions);

  void forget() { passed_ = {}; }

  /// Bytes that follow each other in memory.
  struct Run {
    std::uintptr_t begin, end;
    int field;
    bool is_written;
  };

 private:
  std::vector<Run> ranges_;
  std::array<std::uint64_t, 16> passed_ = {};
  std::size_t next_ = 0;
};

}  // namespace Sundog::Impl
