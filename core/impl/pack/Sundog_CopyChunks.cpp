#include <impl/pack/Sundog_CopyChunks.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

/// The bytes from one run of a box to the next, if the runs are shorter than a cache line; else 0.
std::int64_t pitch_of_short_runs(const BoxShape& box, const BoxPlace& place) {
  std::vector<std::pair<std::int64_t, std::int64_t>> loops;  // stride and extent
  for (int d = 0; d < box.rank; ++d) {
    if (box.extents[d] > 1) loops.emplace_back(place.strides[d], box.extents[d]);
  }
  std::sort(loops.begin(), loops.end());
  std::int64_t run = box.element.bytes;
  for (const auto& [stride, extent] : loops) {
    if (stride != run) return run < 64 ? stride : 0;
    run *= extent;
  }
  return 0;
}

/// The two faces across the fastest axis share their cache lines: a row ends where the next begins.
/// Such twins become one box with a further dimension.
std::vector<BoxCopy> with_twins_joined(const std::vector<BoxCopy>& copies,
                                       BoxPlace BoxCopy::*field) {
  const auto form_of = [](const BoxCopy& c) {
    return std::tie(c.source.array, c.target.array, c.shape.extents, c.source.strides,
                    c.target.strides, c.source.is_negated, c.target.is_negated);
  };
  std::vector<BoxCopy> joined;
  std::vector<BoxCopy> thin;
  for (const BoxCopy& copy : copies) {
    const bool is_thin = !copy.adds && copy.shape.rank < max_field_rank &&
                         pitch_of_short_runs(copy.shape, copy.*field) > 0;
    (is_thin ? thin : joined).push_back(copy);
  }
  std::sort(thin.begin(), thin.end(), [&](const BoxCopy& a, const BoxCopy& b) {
    return form_of(a) != form_of(b) ? form_of(a) < form_of(b)
                                    : (a.*field).offset < (b.*field).offset;
  });
  for (std::size_t c = 0; c < thin.size(); ++c) {
    BoxCopy& copy = joined.emplace_back(thin[c]);
    if (c + 1 == thin.size() || form_of(thin[c + 1]) != form_of(copy) ||
        (thin[c + 1].*field).offset - (copy.*field).offset >=
            pitch_of_short_runs(copy.shape, copy.*field)) {
      continue;
    }
    const BoxCopy& twin = thin[++c];
    const int d = copy.shape.rank++;
    copy.shape.extents[d] = 2;
    copy.source.strides[d] = twin.source.offset - copy.source.offset;
    copy.target.strides[d] = twin.target.offset - copy.target.offset;
  }
  return joined;
}

}  // namespace

int CopySplitter::number_of(CopyLayout layout) {
  const auto& [from, to, shape, word_bytes, scalar, adds, negates, on_host] = layout;
  const auto [entry, is_new] = numbers_.try_emplace(
      {from[0], from[1], from[2], to[0], to[1], to[2], shape.extents[0], shape.extents[1],
       shape.extents[2], word_bytes, int(scalar.is_real), int(adds), int(negates)},
      int(layouts_.size()));
  if (is_new) {
    layout.on_host = host_kernel_for(layout);
    layouts_.push_back(layout);
  }
  return entry->second;
}

void CopySplitter::split(const std::vector<BoxCopy>& copies, FieldEnd field_end,
                         std::vector<CopyChunk>& chunks) {
  const auto first_chunk = std::ptrdiff_t(chunks.size());
  const int source = field_end == FieldEnd::source ? 0 : 1;
  for (const BoxCopy& copy :
       with_twins_joined(copies, source == 0 ? &BoxCopy::source : &BoxCopy::target)) {
    const bool negates = copy.source.is_negated != copy.target.is_negated;
    const ElementType& element = copy.shape.element;
    const int word_bytes = copy.adds || negates ? element.bytes : word_bytes_of(element);
    std::vector<BoxPlace> places(2, copy.target);
    places[source] = copy.source;
    const auto add = [&](const ChunkShape& shape, const std::vector<ChunkPlace>& parts) {
      const ChunkPlace& from = parts[source];
      const ChunkPlace& to = parts[1 - source];
      CopyLayout layout = {{}, {}, shape, word_bytes, Scalar::of(element), copy.adds, negates, {}};
      std::copy_n(from.strides, 3, layout.source_strides);
      std::copy_n(to.strides, 3, layout.target_strides);
      chunks.push_back({from.offset, to.offset, from.array, to.array, number_of(layout)});
    };
    split_box(copy.shape, word_bytes, places, add);
  }
  const auto address_of = [&](const CopyChunk& chunk) {
    return source == 0 ? std::pair(chunk.source_array, chunk.source_offset)
                       : std::pair(chunk.target_array, chunk.target_offset);
  };
  std::stable_sort(
      chunks.begin() + first_chunk, chunks.end(),
      [&](const CopyChunk& a, const CopyChunk& b) { return address_of(a) < address_of(b); });
}

}  // namespace Sundog::Impl
