#include <impl/base/Sundog_Require.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/field/Sundog_FieldOverlap.hpp>

#include <algorithm>
#include <limits>

namespace Sundog::Impl {
namespace {

using Run = OverlapCheck::Run;

/// A region in memory. Its first dimension is that of the rows.
struct Footprint {
  struct Dimension {
    std::int64_t extent = 1, stride = 0;  // in bytes
  };

  Run first;  // value
  std::array<Dimension, max_field_rank> dimensions = {};

  Footprint(const Field& field, const UsedRegion& used)
      : first{reinterpret_cast<std::uintptr_t>(field.impl_data()), 0, used.region.field,
              used.is_written} {
    const FieldShape& shape = field.impl_shape();
    for (int d = 0; d < shape.rank; ++d) {
      dimensions[d] = {used.region.extents[d], shape.strides[d] * shape.element.bytes};
      first.begin += used.region.begin[d] * dimensions[d].stride;
    }
    first.end = first.begin + shape.element.bytes;
    if (shape.row_dimension > 0 && shape.row_dimension < shape.rank)
      std::swap(dimensions[0], dimensions[shape.row_dimension]);
  }

  bool is_empty() const {
    return std::any_of(dimensions.begin(), dimensions.end(),
                       [](const Dimension& d) { return d.extent <= 0; });
  }

  /// From its first byte to its last.
  Run range() const {
    Run range = first;
    for (const auto& [extent, stride] : dimensions) range.end += (extent - 1) * stride;
    return range;
  }

  void add_runs(std::vector<Run>& runs) const {
    auto sorted = dimensions;
    std::sort(sorted.begin(), sorted.end(),
              [](const Dimension& a, const Dimension& b) { return a.stride < b.stride; });
    const std::size_t start = runs.size();
    runs.push_back(first);
    for (const auto& [extent, stride] : sorted) {
      const std::size_t count = runs.size() - start;
      if (count == 1 && std::uintptr_t(stride) <= runs.back().end - runs.back().begin) {
        runs.back().end += (extent - 1) * stride;
        continue;
      }
      for (std::size_t r = 0; r < count * (extent - 1); ++r) {
        Run run = runs[start + r];
        run.begin += stride;
        run.end += stride;
        runs.push_back(run);
      }
    }
  }
};

void sort_by_address(std::vector<Run>& runs) {
  std::sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) { return a.begin < b.begin; });
}

/// Where all have the same rows at the same stride, only the distance between two rows matters, and
/// the first few show every distance at which they can meet.
void drop_repeating_rows(std::vector<Footprint>& footprints) {
  const Footprint::Dimension rows = footprints.front().dimensions[0];
  std::uintptr_t begin = std::numeric_limits<std::uintptr_t>::max();
  std::uintptr_t end = 0;
  for (const Footprint& footprint : footprints) {
    const auto [extent, stride] = footprint.dimensions[0];
    if (extent != rows.extent || stride != rows.stride || stride == 0) return;
    begin = std::min(begin, footprint.first.begin);
    end = std::max(end, footprint.range().end - (extent - 1) * stride);
  }
  const std::int64_t needed = std::min(rows.extent, std::int64_t(end - begin) / rows.stride + 1);
  for (Footprint& footprint : footprints) footprint.dimensions[0].extent = needed;
}

std::optional<std::pair<int, int>> find_among(std::vector<Footprint>& footprints) {
  if (footprints.empty()) return {};
  drop_repeating_rows(footprints);
  std::vector<Run> runs;
  for (const Footprint& footprint : footprints) footprint.add_runs(runs);
  sort_by_address(runs);
  std::vector<Run> open;
  for (const Run& run : runs) {
    const auto has_ended = [&](const Run& earlier) { return earlier.end <= run.begin; };
    open.erase(std::remove_if(open.begin(), open.end(), has_ended), open.end());
    for (const Run& earlier : open) {
      if (earlier.field != run.field && (earlier.is_written || run.is_written))
        return std::pair<int, int>(std::minmax(earlier.field, run.field));
    }
    open.push_back(run);
  }
  return {};
}

}  // namespace

std::vector<UsedRegion> rows_of(Fields fields, std::int64_t rows) {
  std::vector<UsedRegion> regions;
  for (int f = 0; f < int(fields.size()); ++f) {
    const FieldShape& shape = fields[f].impl_shape();
    FieldRegion region{f, {}, shape.extents};
    const int along = shape.row_dimension;
    if (along >= 0 && along < shape.rank)
      region.extents[along] = std::min(rows, shape.extents[along]);
    regions.push_back({region, true});
  }
  return regions;
}

std::optional<std::pair<int, int>> OverlapCheck::find(Fields fields, const UsedRegions& regions) {
  ranges_.clear();
  for (int f = 0; f < int(fields.size()); ++f) {
    const Footprint whole(fields[f], {{f, {}, fields[f].impl_shape().extents}, true});
    if (!whole.is_empty()) ranges_.push_back(whole.range());
  }
  sort_by_address(ranges_);

  // Views whose ranges meet form a group, which is named for its first.
  std::vector<int> group_of;
  std::uintptr_t end = 0;
  for (std::size_t r = 0, first = 0; r < ranges_.size(); end = std::max(end, ranges_[r++].end)) {
    if (ranges_[r].begin >= end) first = r;
    if (first == r) continue;
    group_of.resize(fields.size(), -1);
    group_of[ranges_[r].field] = group_of[ranges_[first].field] = int(first);
  }
  if (group_of.empty()) return {};

  std::vector<std::vector<Footprint>> groups(fields.size());
  for (const UsedRegion& used : regions()) {
    const Footprint footprint(fields[used.region.field], used);
    const int group = group_of[used.region.field];
    if (group >= 0 && !footprint.is_empty()) groups[group].push_back(footprint);
  }
  for (std::vector<Footprint>& group : groups) {
    if (const auto pair = find_among(group)) return pair;
  }
  return {};
}

void OverlapCheck::require_none(std::uint64_t key, Fields fields, const UsedRegions& regions) {
  if (fields.size() < 2) return;
  if (std::count(passed_.begin(), passed_.end(), key) > 0) return;
  if (const auto pair = find(fields, regions)) {
    fail(named(fields[pair->first], "field ", pair->first), " and ",
         named(fields[pair->second], "field ", pair->second),
         " overlap in memory that is written; pass each value once");
  }
  passed_[next_++ % passed_.size()] = key;
}

}  // namespace Sundog::Impl
