#pragma once

#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>
#include <Sundog_FieldRegion.hpp>

#include <array>

namespace Sundog {

/// A step to a neighbouring slab: -1, 0 or 1 along x and y.
using MeshSide = std::array<int, 2>;

/// In the order in which GROMACS adds what comes from them.
inline constexpr MeshSide mesh_sides[] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                          {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};

/// A periodic mesh that is cut into slabs along x and y, as GROMACS cuts its PME grid.
/// The rank at (rx, ry) is rx * ranks[1] + ry.
///
/// A rank's View is indexed (x, y, ...), and all of its further dimensions move. The owned lines
/// start at 0, the upper halo follows them, and the lower halo wraps to the far end of the View. On
/// an axis with two ranks whose halos would meet, the View must be as long as the whole mesh.
struct MeshSlabs {
  std::array<int, 2> ranks = {1, 1};
  std::array<int, 2> points = {};  ///< of the whole mesh
  std::array<int, 2> halo = {};    ///< lines on each side of a slab; an uncut axis has none

  /// The first line that a rank owns along an axis, and how many it owns. Widths differ by one.
  int first(int rank, int axis) const;
  int width(int rank, int axis) const;

  int neighbour(int rank, const MeshSide& side) const;

  /// The owned points that the neighbour on a side has in its halo on the opposite side, and the
  /// halo on a side, in the field with this index and a View like `example`. Either may be empty.
  FieldRegion internal(int rank, const MeshSide& side, const Field& example, int index = 0) const;
  FieldRegion external(int rank, const MeshSide& side, const Field& example, int index = 0) const;
};

}  // namespace Sundog
