#include <impl/pack/Sundog_BoxSplitter.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace Sundog::Impl {
namespace {

struct Loop {
  std::int64_t extent = 1;
  std::vector<std::int64_t> strides;  // for each place

  bool is_continued_by(const Loop& outer) const {
    return std::equal(strides.begin(), strides.end(), outer.strides.begin(),
                      [&](std::int64_t mine, std::int64_t next) { return extent * mine == next; });
  }
};

/// Three or more loops over words, innermost first, with contiguous ones merged.
std::vector<Loop> loops_of(const BoxShape& box, int word_bytes,
                           const std::vector<BoxPlace>& places) {
  std::vector<Loop> loops(box.rank);
  for (int d = 0; d < box.rank; ++d) {
    loops[d].extent = box.extents[d];
    for (const BoxPlace& place : places) loops[d].strides.push_back(place.strides[d]);
  }
  std::stable_sort(loops.begin(), loops.end(), [](const Loop& a, const Loop& b) {
    return std::abs(a.strides[0]) < std::abs(b.strides[0]);
  });

  const auto in_all_places = [&](std::int64_t stride) {
    return std::vector<std::int64_t>(places.size(), stride);
  };
  std::vector<Loop> merged = {{box.element.bytes / word_bytes, in_all_places(word_bytes)}};
  for (const Loop& loop : loops) {
    if (loop.extent == 1) continue;
    if (merged.back().extent == 1) {
      merged.back() = loop;
    } else if (merged.back().is_continued_by(loop)) {
      merged.back().extent *= loop.extent;
    } else {
      merged.push_back(loop);
    }
  }
  if (merged.size() < 3) merged.resize(3, {1, in_all_places(0)});
  return merged;
}

}  // namespace

void split_box(const BoxShape& box, int word_bytes, const std::vector<BoxPlace>& places,
               const ChunkVisitor& visit) {
  const std::vector<Loop> loops = loops_of(box, word_bytes, places);
  constexpr std::size_t inner_loops = 3;
  std::vector<std::int64_t> steps(loops.size(), 1);
  std::int64_t room = max_chunk_words;
  std::int64_t count = 1;
  for (std::size_t d = 0; d < loops.size(); ++d) {
    if (loops[d].extent == 0) return;
    if (d < inner_loops) steps[d] = divide_up(loops[d].extent, divide_up(loops[d].extent, room));
    room /= steps[d];
    count *= divide_up(loops[d].extent, steps[d]);
  }

  std::vector<ChunkPlace> parts(places.size());
  for (std::int64_t index = 0; index < count; ++index) {
    for (std::size_t p = 0; p < places.size(); ++p) {
      const BoxPlace& place = places[p];
      parts[p] = {place.offset,
                  {loops[0].strides[p], loops[1].strides[p], loops[2].strides[p]},
                  place.array,
                  place.is_negated};
    }
    int extents[inner_loops] = {};
    std::int64_t rest = index;
    for (std::size_t d = 0; d < loops.size(); ++d) {
      const std::int64_t count = divide_up(loops[d].extent, steps[d]);
      const std::int64_t first = rest % count * steps[d];
      rest /= count;
      for (std::size_t p = 0; p < places.size(); ++p)
        parts[p].offset += first * loops[d].strides[p];
      if (d < inner_loops) extents[d] = int(std::min(steps[d], loops[d].extent - first));
    }
    visit(ChunkShape::of(extents[0], extents[1], extents[2]), parts);
  }
}

}  // namespace Sundog::Impl
