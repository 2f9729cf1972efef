#include <impl/Sundog_SumPieces.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace Sundog::Impl {
namespace {

using Addends = std::vector<const BoxAddend*>;

BoxSum sum_over(const Addends& addends, const FieldIndices& begin, const FieldIndices& extents) {
  BoxSum sum{addends[0]->shape, addends[0]->target, {}};
  sum.shape.extents = extents;
  for (int d = 0; d < sum.shape.rank; ++d) sum.target.offset += begin[d] * sum.target.strides[d];
  for (const BoxAddend* addend : addends) {
    BoxPlace& source = sum.sources.emplace_back(addend->source);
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
    if (!covering.empty()) split_from(d + 1, covering, begin, extents, sums);
  }
}

template <class T>
void add_source(const PieceShape shape, const PiecePlace from, const PiecePlace to,
                char* const* arrays) {
  for (int k = 0; k < shape.extents[2]; ++k) {
    for (int j = 0; j < shape.extents[1]; ++j) {
      const char* in = from.start(arrays) + k * from.strides[2] + j * from.strides[1];
      char* out = to.start(arrays) + k * to.strides[2] + j * to.strides[1];
      for (int i = 0; i < shape.extents[0]; ++i) {
        *reinterpret_cast<T*>(out + i * to.strides[0]) +=
            *reinterpret_cast<const T*>(in + i * from.strides[0]);
      }
    }
  }
}

}  // namespace

std::vector<BoxSum> split_overlaps(const std::vector<BoxAddend>& addends) {
  std::map<int, Addends> by_array;
  for (const BoxAddend& addend : addends) by_array[addend.target.array].push_back(&addend);
  std::vector<BoxSum> sums;
  for (const auto& entry : by_array) split_from(0, entry.second, {}, {}, sums);
  return sums;
}

SumPieces::SumPieces(const std::vector<BoxSum>& sums) {
  for (const BoxSum& sum : sums) {
    const ElementType& element = sum.shape.element;
    std::vector<BoxPlace> places = {sum.target};
    places.insert(places.end(), sum.sources.begin(), sum.sources.end());
    cut_box(sum.shape, element.bytes, places,
            [&](const PieceShape& shape, const std::vector<PiecePlace>& parts) {
              pieces.push_back({parts[0], shape, int(sources.size()), int(sum.sources.size()),
                                element.kind == ElementType::floating_point, element.bytes == 8});
              sources.insert(sources.end(), parts.begin() + 1, parts.end());
            });
  }
  std::sort(pieces.begin(), pieces.end(),
            [](const SumPiece& a, const SumPiece& b) { return a.target < b.target; });
}

void sum_piece_on_host(const SumPiece& piece, const PiecePlace* sources, char* const* arrays) {
  piece.with_scalar([&](auto zero) {
    for (int s = piece.first_source; s < piece.first_source + piece.source_count; ++s) {
      add_source<decltype(zero)>(piece.shape, sources[s], piece.target, arrays);
    }
  });
}

}  // namespace Sundog::Impl
