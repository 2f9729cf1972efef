#pragma once

// The CPU kernel. Tasks are sorted along a Z curve and cut into runs. A thread sweeps the tasks of
// a run over a private, unwrapped window of the level, so no thread holds a copy of a whole grid.

#include <impl/tasks/Sundog_KeyedItem.hpp>
#include <impl/tasks/Sundog_Spheres.hpp>

#include <array>
#include <cstddef>
#include <mutex>
#include <vector>

namespace Sundog::Impl {

struct SweepPlan {
  /// Moments up to 10 serve f shells with tau, forces and the virial.
  static constexpr FastKernelLimits kernel_limits = {0, max_fast_reach, false, 10};

  /// Windows start and end on multiples of this along x, which suits every vector width.
  static constexpr int alignment = 8;

  struct Run {
    int first, end;  // in `order`
    int level;
    bool is_orthorhombic;
    int low[3], high[3];  // the window
    int slab_width;       // how much of it, along x, is held at a time
    bool is_sparse;       // too few points for a window, so the general kernel takes its tasks

    int extent(int axis) const { return high[axis] - low[axis]; }
  };

  /// The centres of a run lie within 32 points along each axis, which is 4 bits of the curve.
  struct StartsRun {
    Span<const KeyedItem> order;
    int longest;

    SUNDOG_IMPL_INLINE bool operator()(int i) const {
      return i % longest == 0 || (order[i].group ^ order[i - 1].group) >> 3 * 4 != 0;
    }
  };

  Span<const KeyedItem> order;  // of the slots
  std::vector<Run> runs;
  std::size_t window_size = 0;  // doubles in the largest slab of a window

  /// For each orthorhombic stencil, at [distance along z][offset along x]: the largest distance
  /// along y that it keeps, or -1. They are doubles, so that a comparison gives a mask of the right
  /// width.
  std::vector<double> limits;
  std::vector<std::size_t> limits_of_key;  // where distance 0 and offset 0 are

  /// The slots of the general kernel come last.
  static KeyedItem key_of(const SphereLayout& layout, int slot);

  Run run_of(const SphereLayout& layout, int first, int end) const;

  /// Sets the rest, once the runs are known.
  void finish(const SphereLayout& layout);

  static constexpr int limits_width(int reach) { return 2 * (reach + 1 + alignment); }
};

/// Collocate adds to the grid under a lock for each plane.
using PlaneLocks = std::array<std::mutex, 256>;

inline std::mutex& lock_of_plane(PlaneLocks& locks, int level, int z) {
  return locks[(z + 97 * level) % locks.size()];
}

/// Does one run on the calling thread. `window_data` is aligned to 64 bytes.
void sweep_run(const SweepPlan& plan, const SweepPlan::Run& run, GridOperation operation,
               const MapArguments& in, double* window_data, PlaneLocks& locks);

}  // namespace Sundog::Impl
