#pragma once

#include <impl/kokkos/Sundog_SideQueues.hpp>
#include <impl/tasks/Sundog_Spheres.hpp>

namespace Sundog::Impl {

/// Links some of the tasks' polynomials to the points of the grids.
template <class Exec>
class GridMapper {
 public:
  GridMapper() = default;
  virtual ~GridMapper() = default;
  GridMapper(const GridMapper&) = delete;
  GridMapper& operator=(const GridMapper&) = delete;

  /// How many steps from a task's centre the kernel expands its polynomial.
  virtual int expansion_distance() const { return 0; }

  /// A GPU wants each monomial of neighbouring slots together, and a CPU each slot's monomials.
  virtual bool interleaves_slots() const { return false; }

  /// Whether it is the CPU's, so that the general kernel beside it is the CPU's too.
  virtual bool uses_vector_lanes() const { return false; }

  /// `uploaded` has the layout's levels, spheres and cutoffs on the device.
  virtual void rebuild(const Exec& exec, const SphereLayout& layout,
                       const MapArguments& uploaded) = 0;

  /// Launches on `queues`, which the caller forks and joins.
  virtual void run(const Exec& exec, SideQueues<Exec>& queues, GridOperation operation,
                   const MapArguments& in) = 0;
};

}  // namespace Sundog::Impl
