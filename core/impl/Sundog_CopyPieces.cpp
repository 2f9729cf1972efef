#include <impl/Sundog_CopyPieces.hpp>
#include <impl/Sundog_Inline.hpp>

#include <algorithm>
#include <cstring>
#include <tuple>

namespace Sundog::Impl {
namespace {

struct Loop {
  std::int64_t extent, source_stride, target_stride;
};

/// The copy as three or more loops over words, innermost first, with contiguous loops merged.
std::vector<Loop> loops_of(const BoxCopy& copy, int word_bytes, FieldEnd field_end) {
  std::vector<Loop> loops(copy.rank);
  for (int d = 0; d < copy.rank; ++d) {
    loops[d] = {copy.extents[d], copy.source.strides[d], copy.target.strides[d]};
  }
  const auto stride = field_end == FieldEnd::source ? &Loop::source_stride : &Loop::target_stride;
  std::stable_sort(loops.begin(), loops.end(),
                   [&](const Loop& a, const Loop& b) { return a.*stride < b.*stride; });

  std::vector<Loop> merged = {{copy.element.bytes / word_bytes, word_bytes, word_bytes}};
  for (const Loop& loop : loops) {
    Loop& inner = merged.back();
    if (loop.extent == 1) continue;
    if (inner.extent == 1) {
      inner = loop;
    } else if (inner.extent * inner.source_stride == loop.source_stride &&
               inner.extent * inner.target_stride == loop.target_stride) {
      inner.extent *= loop.extent;
    } else {
      merged.push_back(loop);
    }
  }
  if (merged.size() < 3) merged.resize(3, {1, 0, 0});
  return merged;
}

void append_pieces(const BoxCopy& copy, FieldEnd field_end, std::vector<CopyPiece>& pieces) {
  const int word_bytes = std::min(copy.element.alignment, 8);
  const std::vector<Loop> loops = loops_of(copy, word_bytes, field_end);

  std::vector<std::int64_t> steps(loops.size(), 1);
  std::int64_t room = max_piece_words;
  std::int64_t count = 1;
  for (std::size_t d = 0; d < loops.size(); ++d) {
    if (loops[d].extent == 0) return;
    if (d < 3) steps[d] = divide_up(loops[d].extent, divide_up(loops[d].extent, room));
    room /= steps[d];
    count *= divide_up(loops[d].extent, steps[d]);
  }

  for (std::int64_t index = 0; index < count; ++index) {
    CopyPiece piece{{copy.source.offset, {}},
                    {copy.target.offset, {}},
                    copy.source.array,
                    copy.target.array,
                    {},
                    word_bytes};
    std::int64_t rest = index;
    for (std::size_t d = 0; d < loops.size(); ++d) {
      const std::int64_t parts = divide_up(loops[d].extent, steps[d]);
      const std::int64_t first = rest % parts * steps[d];
      rest /= parts;
      piece.source.offset += first * loops[d].source_stride;
      piece.target.offset += first * loops[d].target_stride;
      if (d >= 3) continue;
      piece.extents[d] = int(std::min(steps[d], loops[d].extent - first));
      piece.source.strides[d] = loops[d].source_stride;
      piece.target.strides[d] = loops[d].target_stride;
    }
    pieces.push_back(piece);
  }
}

/// Copies `Bytes` (or, if that is zero, `bytes`) at each step of the loops from `First` outwards.
template <int First, std::size_t Bytes>
void copy_runs(const CopyPiece& piece, const char* source, char* target, std::size_t bytes = 0) {
  const CopyPiece::End from = piece.source;
  const CopyPiece::End to = piece.target;
  const int extents[3] = {piece.extents[0], piece.extents[1], piece.extents[2]};
  for (int k = 0; k < extents[2]; ++k) {
    for (int j = 0; j < extents[1]; ++j) {
      const char* in = source + k * from.strides[2] + j * from.strides[1];
      char* out = target + k * to.strides[2] + j * to.strides[1];
      for (int i = 0; i < (First == 0 ? extents[0] : 1); ++i) {
        std::memcpy(out + i * to.strides[0], in + i * from.strides[0], Bytes > 0 ? Bytes : bytes);
      }
    }
  }
}

}  // namespace

std::vector<CopyPiece> cut_into_pieces(const std::vector<BoxCopy>& copies, FieldEnd field_end) {
  std::vector<CopyPiece> pieces;
  for (const BoxCopy& copy : copies) append_pieces(copy, field_end, pieces);
  const auto place = [&](const CopyPiece& piece) {
    return field_end == FieldEnd::source ? std::tuple(piece.source_array, piece.source.offset)
                                         : std::tuple(piece.target_array, piece.target.offset);
  };
  std::stable_sort(pieces.begin(), pieces.end(),
                   [&](const CopyPiece& a, const CopyPiece& b) { return place(a) < place(b); });
  return pieces;
}

void copy_piece_on_host(const CopyPiece& piece, char* const* arrays) {
  const char* source = arrays[piece.source_array] + piece.source.offset;
  char* target = arrays[piece.target_array] + piece.target.offset;
  const int word = piece.word_bytes;
  if (piece.source.strides[0] == word && piece.target.strides[0] == word) {
    // Short rows are a few ghost layers across the fastest axis: a call would cost more than they
    // do.
    switch (const int row_bytes = piece.extents[0] * word) {
      case 8: return copy_runs<1, 8>(piece, source, target);
      case 12: return copy_runs<1, 12>(piece, source, target);
      case 16: return copy_runs<1, 16>(piece, source, target);
      case 24: return copy_runs<1, 24>(piece, source, target);
      case 32: return copy_runs<1, 32>(piece, source, target);
      default: return copy_runs<1, 0>(piece, source, target, row_bytes);
    }
  }
  switch (word) {
    case 8: return copy_runs<0, 8>(piece, source, target);
    case 4: return copy_runs<0, 4>(piece, source, target);
    case 2: return copy_runs<0, 2>(piece, source, target);
    default: return copy_runs<0, 1>(piece, source, target);
  }
}

}  // namespace Sundog::Impl
