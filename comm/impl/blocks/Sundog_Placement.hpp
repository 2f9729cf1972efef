#pragma once

#include <impl/blocks/Sundog_BlockKinds.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// Indices along x, y and z, counted from a block's first owned one.
struct IndexBox {
  std::array<std::int64_t, 3> begin = {}, end = {};

  bool is_empty() const { return begin[0] >= end[0] || begin[1] >= end[1] || begin[2] >= end[2]; }
  IndexBox within(const IndexBox& other) const;

  /// Of a box of cells: with the values on its upper faces, along the staggered axes.
  IndexBox closed(const std::array<bool, 3>& staggered) const;

  /// Appends what is left of it without `hole`, as at most six boxes.
  void cut_out(const IndexBox& hole, std::vector<IndexBox>& rest) const;
};

/// Where a neighbour lies, as a block sees it.
struct Placement {
  Direction direction = {};
  std::array<int, 3> offset = {};  // zero along the axes that the direction crosses
  bool has_offset = false;
  BlockLevel level = BlockLevel::same;
  BlockOrientation orientation = {};

  /// Throws if the orientation makes no sense.
  static Placement of(const BlockNeighbour& neighbour);

  static bool is_turned(const BlockOrientation& orientation) {
    const auto& [axes, mirrored] = orientation;
    return axes[0] != 0 || axes[1] != 1 || axes[2] != 2 || mirrored[0] || mirrored[1] ||
           mirrored[2];
  }

  /// Whether the direction says all.
  static bool is_aligned(const BlockNeighbour& neighbour) {
    return !neighbour.offset && neighbour.level == BlockLevel::same &&
           !is_turned(neighbour.orientation);
  }

  /// Equal for equal places.
  std::uint64_t hash() const;

  /// The neighbour's cells. Throws unless it touches the block, and their cells fit each other.
  IndexBox box(const BlockKind& own, const BlockKind& other) const;

  /// Where the block lies, as the neighbour sees it.
  Placement inverse(const BlockKind& own, const BlockKind& other) const;
  Direction inverse_direction() const;

  /// Such as "towards (1, 0, 0), finer, at the offset (0, 4, 0)".
  std::string text() const;
};

}  // namespace Sundog::Impl
