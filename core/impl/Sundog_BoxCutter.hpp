#pragma once

// Work on strided boxes is cut into pieces of similar size, so that one launch can do any number.

#include <impl/Sundog_FieldShape.hpp>
#include <impl/Sundog_Inline.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace Sundog::Impl {

inline constexpr int max_piece_words = 1024;

struct BoxShape {
  int rank = 0;
  ElementType element;
  FieldIndices extents = {};
};

/// Where a box lies in one of the arrays of a launch, in bytes.
struct BoxPlace {
  int array = 0;
  std::int64_t offset = 0;
  FieldIndices strides = {};
};

/// Three nested loops over words, with the first innermost.
struct PieceShape {
  int extents[3];

  SUNDOG_IMPL_INLINE unsigned words() const { return extents[0] * extents[1] * extents[2]; }
};

struct PiecePlace {
  std::int64_t offset;
  std::int64_t strides[3];
  int array;

  SUNDOG_IMPL_INLINE char* start(char* const* arrays) const { return arrays[array] + offset; }

  SUNDOG_IMPL_INLINE std::int64_t offset_of(const PieceShape& shape, unsigned word) const {
    const unsigned row = shape.extents[0];
    const unsigned rows = shape.extents[1];
    return word % row * strides[0] + word / row % rows * strides[1] +
           word / row / rows * strides[2];
  }

  /// Pieces are done in the order of their addresses in the caller's fields. Opposite faces, which
  /// share cache lines, then come one after the other.
  bool operator<(const PiecePlace& b) const {
    return array != b.array ? array < b.array : offset < b.offset;
  }
};

using PieceVisitor = std::function<void(const PieceShape&, const std::vector<PiecePlace>&)>;

/// Cuts a box that lies in several places alike. The loops follow the memory of the first.
void cut_box(const BoxShape& box, int word_bytes, const std::vector<BoxPlace>& places,
             const PieceVisitor& visit);

}  // namespace Sundog::Impl
