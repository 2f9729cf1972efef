#pragma once

#include <impl/kokkos/Sundog_SideQueues.hpp>
#include <impl/tasks/Sundog_Spheres.hpp>

namespace Sundog::Impl {

/// A fast kernel, which links some of the tasks' polynomials to the points of the grids.
template <class Exec>
class GridMapper {
 public:
  GridMapper() = default;
  virtual ~GridMapper() = default;
  GridMapper(const GridMapper&) = delete;
  GridMapper& operator=(const GridMapper&) = delete;

  virtual FastKernelLimits limits() const = 0;

  /// Whether it is the CPU's, so that the general kernel beside it is the CPU's too. A CPU wants
  /// each slot's monomials together, and a GPU each monomial of neighbouring slots.
  virtual bool uses_vector_lanes() const = 0;

  virtual void rebuild(const Exec& exec, const SphereLayout& layout) = 0;

  /// Launches on `queues`, which the caller forks and joins.
  virtual void run(const Exec& exec, SideQueues<Exec>& queues, const SphereLayout& layout,
                   GridOperation operation, const MapArguments& in) = 0;
};

}  // namespace Sundog::Impl
