#pragma once

#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>
#include <Sundog_FieldRegion.hpp>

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
  /// The owned range and the ghost layers along one axis.
  struct Axis {
    std::int64_t owned_begin = 0, owned_end = 1;  ///< indices of the View
    int lower_ghosts = 0, upper_ghosts = 0;       ///< the layers next to them that are exchanged
  };

  /// The usual case: `ghosts` layers on every side, and all the rest owned. Change `along` for
  /// another. Only the extents and scalar type of `example` count; it is not kept.
  BlockField(const Field& example, SpaceAxes axes, int ghosts);

  /// The owned layers that fill the ghosts of the neighbour on a side, and the ghosts on a side, as
  /// regions of the field with this index. What goes towards a side arrives on the opposite one.
  std::vector<FieldRegion> owned_towards(const Direction& side, int index = 0) const;
  std::vector<FieldRegion> ghosts_towards(const Direction& side, int index = 0) const;

  SpaceAxes axes;
  std::array<Axis, 3> along;  ///< x, y, z

  /// If there are entries, only the components that are listed for a direction travel that way, as
  /// the populations of a lattice Boltzmann method do. The View must have one dimension for them.
  std::map<Direction, std::vector<int>> components_towards;

  /// Along these axes the values lie on the faces between the cells, so n cells have n + 1: one
  /// axis for a face field, all for nodes. The owned range includes both ends. Neighbours share the
  /// values at the ends, and an exchange takes those from the block that is their owner.
  std::array<bool, 3> staggered = {};

  /// Each entry is the three components that are the x, y and z of a vector, or -1 for one that it
  /// lacks. They change places and signs when they come from a neighbour with other axes.
  std::vector<std::array<int, 3>> vectors;

  Impl::FieldShape impl_shape;
};

}  // namespace Sundog
