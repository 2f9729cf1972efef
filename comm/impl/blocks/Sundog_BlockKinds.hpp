#pragma once

// Blocks with the same fields and extents are of one kind. All geometry is worked out once for each
// pair of kinds, however many blocks there are.

#include <Sundog_Block.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

namespace Sundog::Impl {

/// A BlockField, as its neighbours' ranks are told of it.
struct FieldOutline {
  FieldShape shape;
  SpaceAxes axes;
  std::array<BlockField::Axis, 3> along;
  std::array<bool, 3> staggered;
  std::array<std::uint32_t, 27> components;  // hashed: those for each direction, or the vectors

  int dimension(int axis) const { return axis == 0 ? axes.x : axis == 1 ? axes.y : axes.z; }
  bool has(int axis) const { return dimension(axis) != SpaceAxes::absent; }
  bool is_staggered() const { return staggered[0] || staggered[1] || staggered[2]; }
  std::int64_t cells(int axis) const {
    return has(axis) ? along[axis].owned_end - along[axis].owned_begin - (staggered[axis] ? 1 : 0)
                     : 1;
  }
};

/// From 0 to 26. No step is 13.
inline int number_of(const Direction& d) { return (d[0] + 1) + 3 * (d[1] + 1) + 9 * (d[2] + 1); }
inline Direction direction_of(int number) {
  return {number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
}

struct BlockKind {
  std::uint64_t hash;
  std::vector<FieldOutline> fields;
  const Block* example = nullptr;  // if this rank has one
  bool is_staggered = false;
  std::array<bool, 3> has_axis = {};

  /// Whether all its fields have the same axes and cells, which all but aligned neighbours need.
  bool is_uniform = true;

  std::int64_t cells(int axis) const { return fields.empty() ? 1 : fields.front().cells(axis); }
};

class BlockKinds {
 public:
  /// Throws if the block's fields make no sense. The block must outlive this.
  int of_block(const Block& block, BlockRouting routing);

  /// For another rank's.
  int of_outlines(std::uint64_t hash, std::vector<FieldOutline> fields);

  int count() const { return int(kinds_.size()); }
  const BlockKind& operator[](int kind) const { return kinds_[kind]; }

 private:
  std::deque<BlockKind> kinds_;
  std::unordered_map<std::uint64_t, int> numbers_;
};

}  // namespace Sundog::Impl
