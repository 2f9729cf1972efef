#include <impl/pack/Sundog_Chunks.hpp>

#include <algorithm>

namespace Sundog::Impl {

void Chunks::clear() {
  splitter = {};
  copies.clear();
  series_starts.clear();
  sums.clear();
  sources.clear();
}

ChunkRange Chunks::add(const std::vector<BoxCopy>& boxes, FieldEnd field_end) {
  const int first = int(copies.size());
  splitter.split(boxes, field_end, copies);
  return copies_from(first);
}

ChunkRange Chunks::add(const std::vector<BoxSum>& boxes) {
  ChunkRange range = {ChunkRange::sums, int(sums.size())};
  split_sums(boxes, sums, sources);
  range.count = int(sums.size()) - range.first;
  for (int c = range.first; c < int(sums.size()); ++c) range.words += sums[c].shape.words();
  return range;
}

ChunkRange Chunks::copies_from(int first) {
  const auto words_of = [&](const CopyChunk& chunk) {
    return splitter.layouts()[chunk.layout].shape.words();
  };
  ChunkRange range = {ChunkRange::copies, first, int(copies.size()) - first};
  for (int c = first; c < int(copies.size()); ++c) range.words += words_of(copies[c]);
  if (!is_for_teams) return range;
  const auto first_small = std::stable_partition(
      copies.begin() + first, copies.end(),
      [&](const CopyChunk& chunk) { return words_of(chunk) > small_chunk_lanes * words_per_lane; });
  range.small_count = int(copies.end() - first_small);
  return range;
}

ChunkRange Chunks::series_from(int first) {
  ChunkRange range = {ChunkRange::series, int(series_starts.size())};
  for (int c = first; c < int(copies.size()); ++c) {
    range.words += splitter.layouts()[copies[c].layout].shape.words();
    const bool continues = c > first && copies[c].target_array == copies[c - 1].target_array;
    if (!continues || copies[c].target_array == transfer_array) series_starts.push_back(c);
  }
  range.count = int(series_starts.size()) - range.first;
  series_starts.push_back(int(copies.size()));
  return range;
}

}  // namespace Sundog::Impl
