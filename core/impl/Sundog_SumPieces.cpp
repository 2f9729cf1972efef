#include <impl/Sundog_SumPieces.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace Sundog::Impl {
namespace {

using Addends = std::vector<const BoxAddend*>;

bool has_source(const BoxAddend* addend) { return addend->source.has_value(); }

BoxSum sum_over(const Addends& addends, const FieldIndices& begin, const FieldIndices& extents) {
  BoxSum sum{addends[0]->shape, addends[0]->target, {}, true};
  sum.shape.extents = extents;
  for (int d = 0; d < sum.shape.rank; ++d) sum.target.offset += begin[d] * sum.target.strides[d];
  for (const BoxAddend* addend : addends) {
    if (!addend->source) {
      sum.replaces = false;
      continue;
    }
    BoxPlace& source = sum.sources.emplace_back(*addend->source);
    for (int d = 0; d < sum.shape.rank; ++d)
      source.offset += (begin[d] - addend->begin[d]) * source.strides[d];
  }
  return sum;
}

/// `addends` all cover the range that has been chosen in the dimensions below `d`.
void split_from(int d, const Addends& addends, FieldIndices begin, FieldIndices extents,
                std::vector<BoxSum>& sums) {
  if (d == addends[0]->shape.rank) return sums.push_back(sum_over(addends, begin, extents));
  std::set<std::int64_t> edges;
  for (const BoxAddend* a : addends) edges.insert({a->begin[d], a->begin[d] + a->shape.extents[d]});
  for (auto edge = edges.begin(), next = std::next(edge); next != edges.end(); edge = next++) {
    begin[d] = *edge;
    extents[d] = *next - *edge;
    Addends covering;
    std::copy_if(addends.begin(), addends.end(), std::back_inserter(covering),
                 [&](const BoxAddend* a) {
                   return a->begin[d] <= begin[d] && begin[d] < a->begin[d] + a->shape.extents[d];
                 });
    if (std::any_of(covering.begin(), covering.end(), has_source))
      split_from(d + 1, covering, begin, extents, sums);
  }
}

/// The two inner loops.
template <class T>
void add_plane(int columns, int lines, const char* in, const PiecePlace& from, char* out,
               const PiecePlace& to, bool replaces) {
  const std::int64_t in_stride = from.strides[0];
  const std::int64_t out_stride = to.strides[0];
  for (int j = 0; j < lines; ++j, in += from.strides[1], out += to.strides[1]) {
    for (int i = 0; i < columns; ++i) {
      T& sum = *reinterpret_cast<T*>(out + i * out_stride);
      const T value = *reinterpret_cast<const T*>(in + i * in_stride);
      sum = replaces ? value : sum + value;
    }
  }
}

template <class T>
void add_boxes(const SumPiece piece, const PiecePlace* sources, const Arrays& arrays) {
  const auto& extents = piece.shape.extents;
  const PiecePlace& to = piece.target;
  for (int s = 0; s < piece.source_count; ++s) {
    const PiecePlace from = sources[piece.first_source + s];
    for (int k = 0; k < extents[2]; ++k) {
      add_plane<T>(extents[0], extents[1], from.start(arrays) + k * from.strides[2], from,
                   to.start(arrays) + k * to.strides[2], to, piece.replaces && s == 0);
    }
  }
}

template <class T>
void add_rows(const SumPiece piece, const PiecePlace* sources, const Arrays& arrays) {
  const auto& extents = piece.shape.extents;
  char* target = piece.target.start(arrays);
  for (unsigned k = 0; k < unsigned(extents[2]); ++k) {
    int number = piece.first_entry + int(k);
    const RowEntry::Role role = piece.entries[number].role;
    if (role == RowEntry::repeat) continue;
    char* out = target + piece.target.offset_of({0, 0, k});
    bool replaces = piece.replaces && role == RowEntry::first_of_all;
    for (; number != RowEntry::none; number = piece.entries[number].next, replaces = false) {
      const PiecePlace& from = sources[piece.first_source + piece.entries[number].source];
      const char* in = from.start(arrays) + from.offset_of({0, 0, unsigned(number)});
      add_plane<T>(extents[0], extents[1], in, from, out, piece.target, replaces);
    }
  }
}

}  // namespace

std::vector<BoxSum> split_overlaps(const std::vector<BoxAddend>& addends, bool replace) {
  std::map<int, Addends> by_array;
  for (const BoxAddend& addend : addends) by_array[addend.target.array].push_back(&addend);
  std::vector<BoxSum> sums;
  for (const auto& [array, of_array] : by_array) {
    if (has_source(of_array[0])) split_from(0, of_array, {}, {}, sums);
  }
  for (BoxSum& sum : sums) sum.replaces = sum.replaces && replace;
  return sums;
}

void cut_sums(const std::vector<BoxSum>& sums, std::vector<SumPiece>& pieces,
              std::vector<PiecePlace>& sources) {
  const auto first_piece = std::ptrdiff_t(pieces.size());
  for (const BoxSum& sum : sums) {
    std::vector<BoxPlace> places = {sum.target};
    places.insert(places.end(), sum.sources.begin(), sum.sources.end());
    const auto add = [&](const PieceShape& shape, const std::vector<PiecePlace>& parts) {
      SumPiece piece{parts[0],    shape, int(sources.size()),           int(sum.sources.size()),
                     sum.entries, 0,     Scalar::of(sum.shape.element), sum.replaces};
      sources.insert(sources.end(), parts.begin() + 1, parts.end());
      if (sum.entries == nullptr) return pieces.push_back(piece);
      const std::int64_t rows = sum.shape.extents[sum.shape.row_dimension];
      for (std::int64_t row = 0; row < rows; row += shape.extents[2]) {
        piece.target = parts[0].from_row(row);
        piece.shape.extents[2] = int(std::min<std::int64_t>(shape.extents[2], rows - row));
        piece.first_entry = int(row);
        pieces.push_back(piece);
      }
    };
    cut_box(sum.shape, sum.shape.element.bytes, places, add);
  }
  std::stable_sort(pieces.begin() + first_piece, pieces.end(),
                   [](const SumPiece& a, const SumPiece& b) { return a.target < b.target; });
}

void sum_piece_on_host(const SumPiece& piece, const PiecePlace* sources, const Arrays& arrays) {
  piece.scalar.with_type([&](auto zero) {
    using T = decltype(zero);
    piece.entries != nullptr ? add_rows<T>(piece, sources, arrays)
                             : add_boxes<T>(piece, sources, arrays);
  });
}

}  // namespace Sundog::Impl
