#include <impl/rows/Sundog_RowParts.hpp>

#include <algorithm>
#include <numeric>

namespace Sundog::Impl {
namespace {

struct Loop {
  std::int64_t extent, stride, message_stride;
};

/// Over the words of one row, the longest first. In a message the last dimension runs fastest.
std::vector<Loop> loops_of(const FieldShape& field, int word_bytes) {
  std::vector<Loop> loops = {{field.element.bytes / word_bytes, word_bytes, word_bytes}};
  for (int d = field.rank - 1; d >= 0; --d) {
    if (d == field.row_dimension || field.extents[d] == 1) continue;
    Loop& last = loops.back();
    const Loop next = {field.extents[d], field.strides[d] * field.element.bytes,
                       last.extent * last.message_stride};
    if (last.extent == 1) {
      last = next;
    } else if (last.extent * last.stride == next.stride) {
      last.extent *= next.extent;
    } else {
      loops.push_back(next);
    }
  }
  std::stable_sort(loops.begin(), loops.end(),
                   [](const Loop& a, const Loop& b) { return a.extent > b.extent; });
  return loops;
}

/// `part` has all that the parts of the field share.
void split_field(const FieldShape& field, RowPart part, std::vector<RowPart>& parts) {
  const std::vector<Loop> loops = loops_of(field, part.word_bytes);
  const Loop& inner = loops.front();
  part.word_stride = inner.stride;
  part.message_word_stride = int(inner.message_stride);
  for (std::int64_t word = 0; word < part.row_bytes / part.word_bytes; word += part.words) {
    part.words = int(std::min<std::int64_t>(max_part_words, inner.extent - word % inner.extent));
    part.by_words = SmallDivisor::of(part.words);
    part.offset = part.in_row = 0;
    std::int64_t rest = word;
    for (const Loop& loop : loops) {
      part.offset += rest % loop.extent * loop.stride;
      part.in_row += int(rest % loop.extent * loop.message_stride);
      rest /= loop.extent;
    }
    parts.push_back(part);
    part.shift = RowPart::unshifted;  // the first has the three columns
  }
}

}  // namespace

std::int64_t bytes_per_row(const FieldShape& field) {
  std::int64_t bytes = field.element.bytes;
  for (int d = 0; d < field.rank; ++d) bytes *= d == field.row_dimension ? 1 : field.extents[d];
  return bytes;
}

// The most strictly aligned fields come first in a message, so it needs no padding.
std::int64_t split_rows(const std::vector<FieldShape>& fields, bool applies_shifts,
                        std::vector<RowPart>& parts) {
  std::vector<int> order(fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return fields[a].element.alignment > fields[b].element.alignment;
  });
  const auto is_shifted = [](const FieldShape& field) { return field.is_shifted; };
  int bytes = 0;
  for (const int f : order) {
    const FieldShape& field = fields[f];
    RowPart part = {};
    part.array = first_field + f;
    part.row_stride = field.strides[field.row_dimension] * field.element.bytes;
    part.row_bytes = int(bytes_per_row(field));
    part.bytes_before = bytes;
    part.word_bytes = word_bytes_of(field.element);
    part.scalar = Scalar::of(field.element);
    part.shift = applies_shifts && field.is_shifted
                     ? int(std::count_if(fields.begin(), fields.begin() + f, is_shifted))
                     : RowPart::unshifted;
    split_field(field, part, parts);
    bytes += part.row_bytes;
  }
  return bytes;
}

}  // namespace Sundog::Impl
