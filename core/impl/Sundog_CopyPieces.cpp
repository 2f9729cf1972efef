#include <impl/Sundog_CopyPieces.hpp>

#include <algorithm>
#include <cstring>

namespace Sundog::Impl {
namespace {

/// Copies `Bytes` (or, if that is zero, `bytes`) at each step of the loops from `First` outwards.
template <int First, std::size_t Bytes>
void copy_runs(const CopyPiece& piece, const char* source, char* target, std::size_t bytes = 0) {
  const PiecePlace from = piece.source;
  const PiecePlace to = piece.target;
  const auto [extents] = piece.shape;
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
  const int source = field_end == FieldEnd::source ? 0 : 1;
  for (const BoxCopy& copy : copies) {
    const int word_bytes = std::min(copy.shape.element.alignment, 8);
    std::vector<BoxPlace> places(2, copy.target);
    places[source] = copy.source;
    cut_box(copy.shape, word_bytes, places,
            [&](const PieceShape& shape, const std::vector<PiecePlace>& parts) {
              pieces.push_back({parts[source], parts[1 - source], shape, word_bytes});
            });
  }
  const auto in_field = source == 0 ? &CopyPiece::source : &CopyPiece::target;
  std::stable_sort(pieces.begin(), pieces.end(), [&](const CopyPiece& a, const CopyPiece& b) {
    return a.*in_field < b.*in_field;
  });
  return pieces;
}

void copy_piece_on_host(const CopyPiece& piece, char* const* arrays) {
  const char* source = piece.source.start(arrays);
  char* target = piece.target.start(arrays);
  const int word = piece.word_bytes;
  if (piece.source.strides[0] == word && piece.target.strides[0] == word) {
    // Short rows are a few ghost layers across the fastest axis: a call would cost more than they
    // do.
    switch (const int row_bytes = piece.shape.extents[0] * word) {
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
