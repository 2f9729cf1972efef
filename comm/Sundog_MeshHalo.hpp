#pragma once

#include <Sundog_Halo.hpp>

#include <array>

namespace Sundog {

/// A periodic mesh that is cut into slabs along x and y, as GROMACS cuts its PME grid.
/// The rank at (rx, ry) is rx * ranks[1] + ry.
struct MeshSlabs {
  std::array<int, 2> ranks = {1, 1};
  std::array<int, 2> points = {};  ///< of the whole mesh
  std::array<int, 2> halo = {};    ///< lines on each side of a slab; an uncut axis has none

  /// The first line that a rank owns along an axis, and how many it owns. Widths differ by one.
  int first(int rank, int axis) const;
  int width(int rank, int axis) const;
};

/// A plan for the eight halo regions of a mesh. `reverse` is the reduction after spreading, and
/// `forward` the broadcast before gathering.
///
/// A View is indexed (x, y, ...), and all of its further dimensions move. The owned lines start at
/// 0, the upper halo follows them, and the lower halo wraps to the far end of the View. On an axis
/// with two ranks whose halos would meet, the View must be as long as the whole mesh.
template <class Exec = Kokkos::DefaultExecutionSpace>
class MeshHalo : public Halo<Exec> {
 public:
  /// Collective. Only the extents and scalar types of `examples` count; they are not kept.
  MeshHalo(const Exec& exec, const Context& context, const MeshSlabs& slabs, Fields examples,
           const HaloOptions& options = {});

  /// Collective. Plans for other slabs, keeping the buffers.
  void rebuild(const Exec& exec, const MeshSlabs& slabs, Fields examples);
};

}  // namespace Sundog
