#pragma once

// Packing, unpacking and local copies are all copies between strided boxes.

#include <impl/Sundog_BoxCutter.hpp>

#include <vector>

namespace Sundog::Impl {

struct BoxCopy {
  BoxShape shape;
  BoxPlace source, target;
};

struct CopyPiece {
  PiecePlace source, target;
  PieceShape shape;
  int word_bytes;
};

/// Which end lies in the caller's fields.
enum class FieldEnd { source, target };

std::vector<CopyPiece> cut_into_pieces(const std::vector<BoxCopy>& copies, FieldEnd field_end);

/// Does one piece on the calling thread.
void copy_piece_on_host(const CopyPiece& piece, char* const* arrays);

}  // namespace Sundog::Impl
