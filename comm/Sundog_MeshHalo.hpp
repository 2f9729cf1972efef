#pragma once

#include <Sundog_Halo.hpp>
#include <Sundog_MeshSlabs.hpp>

namespace Sundog {

/// A plan for the eight halo regions of a mesh. `reverse` is the reduction after spreading, and
/// `forward` the broadcast before gathering.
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
