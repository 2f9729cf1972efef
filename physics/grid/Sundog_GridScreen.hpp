#pragma once

#include <Sundog_GridPlan.hpp>
#include <Sundog_GridSystem.hpp>

#include <cstdint>

namespace Sundog {
namespace Impl {
template <class Exec>
class ScreenEngine;
}

/// `screen` on an execution space instance, for atoms that move. Its tasks stay in that instance's
/// memory: `plan.rebuild(exec, screen.list(), screen.views())`. Each call overwrites the Views that
/// it has returned, and leaves them empty if it throws.
template <class Exec = Kokkos::DefaultExecutionSpace>
class GridScreen {
 public:
  template <class DataType>
  using Array = Kokkos::View<DataType, Kokkos::LayoutRight, typename Exec::memory_space,
                             Kokkos::MemoryUnmanaged>;

  /// `positions`, if given, is (atom, xyz) of double and replaces those of the system.
  GridScreen(const Exec& exec, const GridSystem& system, const Field& positions = {});

  /// For another cell or system, keeping the memory.
  void rebuild(const Exec& exec, const GridSystem& system, const Field& positions = {});

  /// For new positions in the same cell.
  void update(const Exec& exec, const Field& positions);

  /// The levels, the basis sets and the atoms' kinds. The rest is in `views`.
  const GridTaskList& list() const;
  GridListViews views() const;

  Array<const GridTask*> tasks() const;
  Array<const std::int64_t*> block_offsets() const;
  Array<const int* [2]> block_atoms() const;         ///< as in ScreenedSystem
  Array<const int* [3]> block_translations() const;  ///< likewise

  /// The length of pab and hab.
  std::int64_t matrix_size() const;

 private:
  Impl::PlanState<Impl::ScreenEngine<Exec>> engine_;
};

}  // namespace Sundog
