#pragma once

// A reverse exchange adds several boxes to owned values that overlap. The targets are split until
// they are disjoint, and each then adds its own sources in a fixed order, with no atomics.

#include <impl/Sundog_BoxCutter.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// One box on its way into an array. `target` is the place of that array's first element.
struct BoxAddend {
  BoxShape shape;
  FieldIndices begin = {};
  BoxPlace target, source;
};

struct BoxSum {
  BoxShape shape;
  BoxPlace target;
  std::vector<BoxPlace> sources;  // in the order of their addends
};

std::vector<BoxSum> split_overlaps(const std::vector<BoxAddend>& addends);

/// Integers are added as unsigned, which gives the same bits.
inline bool can_be_added(const ElementType& element) {
  return element.kind != ElementType::other && (element.bytes == 4 || element.bytes == 8);
}

struct SumPiece {
  PiecePlace target;
  PieceShape shape;
  int first_source, source_count;
  bool is_real, is_wide;

  /// Calls visit with a zero of the piece's scalar type.
  template <class Visit>
  SUNDOG_IMPL_INLINE void with_scalar(const Visit& visit) const {
    if (is_real) return is_wide ? visit(0.0) : visit(0.0F);
    return is_wide ? visit(std::uint64_t(0)) : visit(std::uint32_t(0));
  }
};

struct SumPieces {
  std::vector<SumPiece> pieces;
  std::vector<PiecePlace> sources;

  explicit SumPieces(const std::vector<BoxSum>& sums);
};

/// Does one piece on the calling thread.
void sum_piece_on_host(const SumPiece& piece, const PiecePlace* sources, char* const* arrays);

}  // namespace Sundog::Impl
