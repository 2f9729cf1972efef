#pragma once

// Packing, unpacking and local copies are all copies between strided boxes. They are cut into
// pieces of similar size, so that one launch can do any number of them.

#include <impl/Sundog_FieldShape.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// One end of a copy: where a box lies in one of the arrays of the launch. All in bytes.
struct BoxPlace {
  int array = 0;
  std::int64_t offset = 0;
  FieldIndices strides = {};
};

struct BoxCopy {
  int rank = 0;
  ElementType element;
  FieldIndices extents = {};
  BoxPlace source, target;
};

/// At most `max_piece_words` words, in three nested loops with the first innermost.
struct CopyPiece {
  struct End {
    std::int64_t offset;
    std::int64_t strides[3];
  };
  End source, target;
  int source_array, target_array;
  int extents[3];
  int word_bytes;
};

inline constexpr int max_piece_words = 1024;

/// Which end lies in the caller's fields. Pieces follow its addresses, so that opposite faces,
/// which share cache lines, are copied one after the other.
enum class FieldEnd { source, target };

std::vector<CopyPiece> cut_into_pieces(const std::vector<BoxCopy>& copies, FieldEnd field_end);

/// Does one piece on the calling thread.
void copy_piece_on_host(const CopyPiece& piece, char* const* arrays);

}  // namespace Sundog::Impl
