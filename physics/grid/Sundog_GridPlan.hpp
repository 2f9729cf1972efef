#pragma once

#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>
#include <Sundog_GridFunc.hpp>
#include <Sundog_GridStatistics.hpp>
#include <Sundog_GridTaskList.hpp>
#include <impl/kokkos/Sundog_PlanState.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <functional>

namespace Sundog {
namespace Impl {
template <class Exec>
class GridEngine;
}

/// For building a GridPlan.
struct GridPlanOptions {
  /// Repeats every call with the plain reference, which is very slow, and throws if they differ.
  bool validate = false;

  /// Times the phases of every call for the statistics, by waiting for the instance after each.
  bool time_phases = false;
};

/// The parts of a task list that change when atoms move, where the plan's instance can read them.
/// Each one that is given replaces that member of the GridTaskList.
struct GridListViews {
  Field tasks = {};          ///< of GridTask
  Field block_offsets = {};  ///< of std::int64_t
  Field positions = {};      ///< (atom, xyz), of double
};

/// The caller's own work on each level's grid, such as a copy or an FFT. It runs on a second
/// instance, beside the kernels of the other levels.
template <class Exec = Kokkos::DefaultExecutionSpace>
struct LevelWork {
  Exec instance;
  std::function<void(int level)> queue;  ///< must queue that level's work on `instance`
};

/// For one call of GridPlan::collocate.
struct CollocateOptions {
  bool add = false;  ///< add to the grids instead of overwriting them
  GridFunc func = GridFunc::ab;
};

/// Forces and virial are the derivatives of the sum of w pab hab, with w = 1 within an atom and 2
/// between atoms.
struct IntegrateOptions {
  Field pab = {};     ///< needed for the forces
  Field forces = {};  ///< (atom, xyz): the gradient, as in CP2K
  Field virial = {};  ///< (3, 3); needs the forces
  bool tau = false;   ///< the adjoint of GridFunc::dadb, instead of the density's
  bool add = false;   ///< add to the outputs instead of overwriting them
};

/// A plan for CP2K's collocate and integrate on one task list. All Views hold doubles.
/// pab and hab have rank 1. There is a grid for each level: either indexed (x, y, z), in any
/// layout, or of rank 1 with x running fastest. A default Field leaves its level out. Calls on one
/// plan must not overlap: use one instance, or order them with an Event.
template <class Exec = Kokkos::DefaultExecutionSpace>
class GridPlan {
 public:
  GridPlan(const Exec& exec, const GridTaskList& list, const GridPlanOptions& options = {});

  /// Plans for another list, keeping the memory. A bad one leaves the plan as it was.
  /// The Views may be changed or freed as soon as it returns.
  void rebuild(const Exec& exec, const GridTaskList& list, const GridListViews& views = {});

  /// The density of the matrix `pab` on every level.
  void collocate(const Exec& exec, const Field& pab, Fields grids,
                 const CollocateOptions& options = {});

  /// The matrix of the potential in `grids`.
  void integrate(const Exec& exec, Fields grids, const Field& hab,
                 const IntegrateOptions& options = {});

  /// Each level's `work` starts when its grid is complete. `exec` does not wait for it.
  void collocate(const Exec& exec, const Field& pab, Fields grids, const CollocateOptions& options,
                 const LevelWork<Exec>& work);

  /// Each level's `work` fills its grid, after all earlier work on `exec`.
  void integrate(const Exec& exec, Fields grids, const Field& hab, const IntegrateOptions& options,
                 const LevelWork<Exec>& work);

  /// The least length of pab and hab.
  std::int64_t matrix_size() const;

  GridStatistics statistics() const;

 private:
  Impl::PlanState<Impl::GridEngine<Exec>> engine_;
};

}  // namespace Sundog
