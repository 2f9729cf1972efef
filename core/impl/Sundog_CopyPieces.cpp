#include <impl/Sundog_CopyPieces.hpp>

#include <algorithm>
#include <cstring>

namespace Sundog::Impl {
namespace {

/// Calls visit(source, target, i) at each step of the loops from `First` outwards.
template <int First, class Visit>
void for_steps(const CopyPiece& piece, const Arrays& arrays, const Visit& visit) {
  const PiecePlace from = piece.source;
  const PiecePlace to = piece.target;
  const auto [extents] = piece.shape;
  const char* source = from.start(arrays);
  char* target = to.start(arrays);
  for (unsigned k = 0; k < unsigned(extents[2]); ++k) {
    const char* in = source + from.offset_of({0, 0, k});
    char* out = target + to.offset_of({0, 0, k});
    for (int j = 0; j < extents[1]; ++j, in += from.strides[1], out += to.strides[1]) {
      for (int i = 0; i < (First == 0 ? extents[0] : 1); ++i)
        visit(in + i * from.strides[0], out + i * to.strides[0], i);
    }
  }
}

/// Copies `Bytes` (or, if that is zero, `bytes`) at each step.
template <int First, std::size_t Bytes>
void copy_runs(const CopyPiece& piece, const Arrays& arrays, std::size_t bytes = 0) {
  for_steps<First>(piece, arrays, [=](const char* in, char* out, int /*i*/) {
    std::memcpy(out, in, Bytes > 0 ? Bytes : bytes);
  });
}

template <class T>
void copy_shifted(const CopyPiece& piece, const Arrays& arrays) {
  const Shift shift = piece.shift;
  for_steps<0>(piece, arrays, [&](const char* in, char* out, int column) {
    *reinterpret_cast<T*>(out) = shift.applied_to(*reinterpret_cast<const T*>(in), column, arrays);
  });
}

}  // namespace

void cut_copies(const std::vector<BoxCopy>& copies, FieldEnd field_end,
                std::vector<CopyPiece>& pieces) {
  const auto first_piece = std::ptrdiff_t(pieces.size());
  const int source = field_end == FieldEnd::source ? 0 : 1;
  for (const BoxCopy& copy : copies) {
    const int word_bytes = std::min(copy.shape.element.alignment, 8);
    std::vector<BoxPlace> places(2, copy.target);
    places[source] = copy.source;
    BoxShape box = copy.shape;
    if (copy.source.rows == nullptr && copy.target.rows == nullptr && !copy.shift)
      box.row_dimension = BoxShape::no_rows;
    const auto add = [&](PieceShape shape, const std::vector<PiecePlace>& parts) {
      const int step = shape.extents[2];
      const std::int64_t rows =
          box.row_dimension == BoxShape::no_rows ? step : box.extents[box.row_dimension];
      for (std::int64_t row = 0; row < rows; row += step) {
        shape.extents[2] = int(std::min<std::int64_t>(step, rows - row));
        pieces.push_back({parts[source].from_row(row), parts[1 - source].from_row(row), shape,
                          word_bytes, copy.shift});
      }
    };
    cut_box(box, word_bytes, places, add);
  }
  const auto in_field = source == 0 ? &CopyPiece::source : &CopyPiece::target;
  std::stable_sort(
      pieces.begin() + first_piece, pieces.end(),
      [&](const CopyPiece& a, const CopyPiece& b) { return a.*in_field < b.*in_field; });
}

void copy_piece_on_host(const CopyPiece& piece, const Arrays& arrays) {
  if (piece.shift) {
    return piece.shift.scalar.with_type(
        [&](auto zero) { copy_shifted<decltype(zero)>(piece, arrays); });
  }
  const int word = piece.word_bytes;
  if (piece.source.strides[0] == word && piece.target.strides[0] == word) {
    // For a particle, or a few ghost layers across the fastest axis, a call costs too much.
    switch (const int run_bytes = piece.shape.extents[0] * word) {
      case 4: return copy_runs<1, 4>(piece, arrays);
      case 8: return copy_runs<1, 8>(piece, arrays);
      case 12: return copy_runs<1, 12>(piece, arrays);
      case 16: return copy_runs<1, 16>(piece, arrays);
      case 24: return copy_runs<1, 24>(piece, arrays);
      case 32: return copy_runs<1, 32>(piece, arrays);
      default: return copy_runs<1, 0>(piece, arrays, run_bytes);
    }
  }
  switch (word) {
    case 8: return copy_runs<0, 8>(piece, arrays);
    case 4: return copy_runs<0, 4>(piece, arrays);
    case 2: return copy_runs<0, 2>(piece, arrays);
    default: return copy_runs<0, 1>(piece, arrays);
  }
}

}  // namespace Sundog::Impl
