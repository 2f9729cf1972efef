#include <impl/pack/Sundog_SumChunks.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

namespace Sundog::Impl {
namespace {

using Addends = std::vector<const BoxAddend*>;

std::int64_t end_of(const BoxAddend* addend, int d) {
  return addend->begin[d] + addend->shape.extents[d];
}

struct Bounds {
  FieldIndices begin = {}, end = {};

  bool meet(const BoxAddend* addend) const {
    for (int d = 0; d < addend->shape.rank; ++d) {
      if (std::max(begin[d], addend->begin[d]) >= std::min(end[d], end_of(addend, d))) return false;
    }
    return true;
  }

  /// Leaves out what no source reaches.
  void shrink_to(const Addends& addends) {
    for (int d = 0; d < addends[0]->shape.rank; ++d) {
      std::int64_t least = end[d];
      std::int64_t most = begin[d];
      for (const BoxAddend* addend : addends) {
        if (!addend->source) break;
        least = std::min(least, addend->begin[d]);
        most = std::max(most, end_of(addend, d));
      }
      begin[d] = std::max(begin[d], least);
      end[d] = std::min(end[d], most);
    }
  }
};

BoxSum sum_over(const Addends& addends, const Bounds& bounds) {
  BoxSum sum{addends[0]->shape, addends[0]->target, {}, true};
  for (int d = 0; d < sum.shape.rank; ++d) {
    sum.shape.extents[d] = bounds.end[d] - bounds.begin[d];
    sum.target.offset += bounds.begin[d] * sum.target.strides[d];
  }
  sum.sources.reserve(addends.size());
  for (const BoxAddend* addend : addends) {
    if (!addend->source) {
      sum.replaces = false;
      break;
    }
    BoxPlace& source = sum.sources.emplace_back(*addend->source);
    for (int d = 0; d < sum.shape.rank; ++d)
      source.offset += (bounds.begin[d] - addend->begin[d]) * source.strides[d];
  }
  return sum;
}

/// Halves the boxes of one array as a k-d tree does, until all that meet a part cover it.
class OverlapSplitter {
 public:
  explicit OverlapSplitter(std::vector<BoxSum>& sums) : sums_(sums) {}

  void split(const Addends& candidates, Bounds bounds) {
    Addends addends;
    addends.reserve(candidates.size());
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(addends),
                 [&](const BoxAddend* addend) { return bounds.meet(addend); });
    if (addends.empty() || !addends[0]->source) return;
    bounds.shrink_to(addends);
    addends.erase(std::remove_if(addends.begin(), addends.end(),
                                 [&](const BoxAddend* addend) { return !bounds.meet(addend); }),
                  addends.end());

    const std::optional<Plane> plane = best_plane(addends, bounds);
    if (!plane) return sums_.push_back(sum_over(addends, bounds));
    Bounds upper = bounds;
    bounds.end[plane->dimension] = upper.begin[plane->dimension] = plane->at;
    split(addends, bounds);
    split(addends, upper);
  }

 private:
  struct Plane {
    int dimension;
    std::int64_t at, boxes_crossed;
  };

  /// The median face keeps the tree shallow. Of the dimensions, the one that crosses the fewest
  /// boxes keeps it small. There is none if no face lies within the bounds.
  std::optional<Plane> best_plane(const Addends& addends, const Bounds& bounds) {
    std::optional<Plane> best;
    for (int d = 0; d < addends[0]->shape.rank; ++d) {
      faces_.clear();
      for (const BoxAddend* addend : addends) {
        if (addend->begin[d] > bounds.begin[d]) faces_.push_back(addend->begin[d]);
        if (end_of(addend, d) < bounds.end[d]) faces_.push_back(end_of(addend, d));
      }
      if (faces_.empty()) continue;
      const auto median = faces_.begin() + std::ptrdiff_t(faces_.size() / 2);
      std::nth_element(faces_.begin(), median, faces_.end());
      const std::int64_t boxes_crossed =
          std::count_if(addends.begin(), addends.end(), [&](const BoxAddend* addend) {
            return addend->begin[d] < *median && *median < end_of(addend, d);
          });
      if (!best || boxes_crossed < best->boxes_crossed) best = Plane{d, *median, boxes_crossed};
    }
    return best;
  }

  std::vector<BoxSum>& sums_;
  std::vector<std::int64_t> faces_;
};

}  // namespace

std::vector<BoxSum> split_overlaps(const std::vector<BoxAddend>& addends, bool replace) {
  std::map<int, Addends> by_array;
  for (const BoxAddend& addend : addends) by_array[addend.target.array].push_back(&addend);
  std::vector<BoxSum> sums;
  OverlapSplitter splitter(sums);
  Bounds everywhere;
  everywhere.end.fill(std::numeric_limits<std::int64_t>::max());
  for (const auto& [array, of_array] : by_array) splitter.split(of_array, everywhere);
  for (BoxSum& sum : sums) sum.replaces = sum.replaces && replace;
  return sums;
}

void split_sums(const std::vector<BoxSum>& sums, std::vector<SumChunk>& chunks,
                std::vector<ChunkPlace>& sources) {
  const auto first_chunk = std::ptrdiff_t(chunks.size());
  for (const BoxSum& sum : sums) {
    std::vector<BoxPlace> places = {sum.target};
    places.insert(places.end(), sum.sources.begin(), sum.sources.end());
    const auto add = [&](const ChunkShape& shape, const std::vector<ChunkPlace>& parts) {
      chunks.push_back({parts[0], shape, int(sources.size()), int(sum.sources.size()),
                        Scalar::of(sum.shape.element), sum.replaces});
      sources.insert(sources.end(), parts.begin() + 1, parts.end());
    };
    split_box(sum.shape, sum.shape.element.bytes, places, add);
  }
  std::stable_sort(chunks.begin() + first_chunk, chunks.end(),
                   [](const SumChunk& a, const SumChunk& b) {
                     return std::tie(a.target.array, a.target.offset) <
                            std::tie(b.target.array, b.target.offset);
                   });
}

}  // namespace Sundog::Impl
