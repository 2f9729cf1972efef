#pragma once

// The CPU kernel. Tasks are sorted along a Z curve and cut into runs. A thread sweeps the tasks of
// a run over a private, unwrapped window of the level, so no thread holds a copy of a whole grid.

#include <impl/tasks/Sundog_Spheres.hpp>

#include <array>
#include <cstddef>
#include <mutex>
#include <vector>

namespace Sundog::Impl {

struct SweepPlan {
  /// Windows start and end on multiples of this along x, which suits every vector width.
  static constexpr int alignment = 8;

  struct Run {
    int first, end;  // in `slots`
    int level;
    int low[3], high[3];  // the window
  };

  bool is_orthorhombic = false;
  std::vector<int> slots;
  std::vector<Run> runs;
  std::size_t window_size = 0;  // doubles in the largest window

  /// For each orthorhombic stencil, at [distance along z][offset along x]: the largest distance
  /// along y that it keeps, or -1. They are doubles, so that a comparison gives a mask of the right
  /// width.
  std::vector<double> limits;
  std::vector<std::size_t> limits_of_key;  // where distance 0 and offset 0 are

  SweepPlan() = default;
  SweepPlan(const SphereLayout& layout, int threads);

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
