#pragma once

#include <Sundog_BlockField.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog {

/// The size of a neighbour's cells. Those of a finer one are half as long.
enum class BlockLevel { same, finer, coarser };

/// How a neighbour's axes lie. For each of this block's x, y and z, it gives the neighbour's axis
/// that runs along it, and whether that runs the other way.
struct BlockOrientation {
  std::array<int, 3> axes = {0, 1, 2};
  std::array<bool, 3> mirrored = {};
};

/// A block that touches this one, at a face, an edge or a corner. It fills the ghosts that lie
/// within it.
struct BlockNeighbour {
  Direction direction = {};
  int rank = 0;
  std::int64_t block = 0;  ///< its id

  /// For one that is not aligned with this block, such as one of several on a face: where it
  /// begins, in this block's cells from the first owned one. It may be negative. Axes that the
  /// direction crosses are ignored. Without it, the two must cover each other's face or edge.
  std::optional<std::array<int, 3>> offset = {};

  BlockLevel level = BlockLevel::same;
  BlockOrientation orientation = {};
};

/// A box of cells. Ghosts are exchanged with the neighbours that are listed, and no others.
/// Neighbours must name each other, and list the same fields in the same order.
struct Block {
  std::int64_t id = 0;  ///< distinct among the blocks of a rank
  std::vector<BlockNeighbour> neighbours;
  std::vector<BlockField> fields;

  /// As `BlockField::vectors`, for vectors whose x, y and z are whole fields.
  std::vector<std::array<int, 3>> vector_fields = {};
};

enum class BlockRouting {
  /// One stage, in which each neighbour gets its own face, edge or corner. If any blocks are on
  /// different levels, a second stage prolongs the coarse values.
  direct,

  /// Three stages, x, y and z, between face neighbours alone. Each takes along the ghosts of the
  /// earlier axes, which fills edges and corners, and the ghosts behind the walls of any axis.
  /// Ghosts may be wider than a block.
  axis_by_axis,
};

/// The commonest decomposition: one block for each rank, with x running fastest through the ranks.
struct RankGrid {
  std::array<int, 3> ranks = {1, 1, 1};
  std::array<bool, 3> periodic = {true, true, true};

  std::array<int, 3> position_of(int rank) const;

  /// The block of `rank`, with its neighbours in all 26 directions.
  Block block_of(int rank, std::vector<BlockField> fields) const;
};

}  // namespace Sundog
