#pragma once

#include <Sundog_Field.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace Sundog {

/// A step to a neighbour: -1, 0 or 1 along x, y and z.
using Direction = std::array<int, 3>;

/// Which dimensions of a View are x, y and z. All its other dimensions are components.
struct SpaceAxes {
  static constexpr int absent = -1;
  int x = 0, y = absent, z = absent;
};

inline constexpr SpaceAxes fzyx{3, 2, 1};  ///< u(component, z, y, x)
inline constexpr SpaceAxes zyxf{2, 1, 0};  ///< u(z, y, x, component), or u(z, y, x)
inline constexpr SpaceAxes xyzf{0, 1, 2};  ///< u(x, y, z, component), or u(x, y, z)

/// Where the owned values and the ghosts lie in one field of a block.
struct BlockField {
  struct Axis {
    std::int64_t owned_begin = 0, owned_end = 1;  ///< indices of the View
    int lower_ghosts = 0, upper_ghosts = 0;       ///< the layers next to them that are exchanged
  };

  /// The usual case: `ghosts` layers on every side, and all the rest owned. Change `along` for
  /// another. Only the extents and scalar type of `example` count; it is not kept.
  BlockField(const Field& example, SpaceAxes axes, int ghosts);

  SpaceAxes axes;
  std::array<Axis, 3> along;  ///< x, y, z

  /// If there are entries, only the components that are listed for a direction travel that way, as
  /// the populations of a lattice Boltzmann method do. The View must have one dimension for them.
  std::map<Direction, std::vector<int>> components_towards;

  Impl::FieldShape impl_shape;
};

struct BlockNeighbour {
  Direction direction = {};
  int rank = 0;
  std::int64_t block = 0;  ///< its id
};

/// A box of cells. Ghosts are exchanged in the directions that have a neighbour, and no others.
/// Neighbours must name each other, and list the same fields in the same order.
struct Block {
  std::int64_t id = 0;  ///< distinct among the blocks of a rank
  std::vector<BlockNeighbour> neighbours;
  std::vector<BlockField> fields;
};

enum class BlockRouting {
  /// One stage, in which each neighbour gets its own face, edge or corner.
  direct,

  /// Three stages, x, y and z, between face neighbours alone. Each takes along the ghosts of the
  /// earlier axes, which fills edges and corners. Ghosts may be wider than a block.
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
