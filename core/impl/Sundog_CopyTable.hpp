#pragma once

#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_CopyPieces.hpp>

#include <vector>

namespace Sundog::Impl {

/// Any number of box copies, done in one launch.
template <class Exec>
class CopyTable {
 public:
  void assign(const Exec& exec, const std::vector<BoxCopy>& copies, FieldEnd field_end) {
    pieces_.assign(exec, cut_into_pieces(copies, field_end));
  }

  /// `arrays` holds the address of each array that the copies name, in memory that `exec` reaches.
  void run(const Exec& exec, const char* label, char* const* arrays) const;

 private:
  Buffer<CopyPiece, typename Exec::memory_space> pieces_{"Sundog::CopyTable::pieces"};
};

}  // namespace Sundog::Impl
