#pragma once

#include <Sundog_GridPlan.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/field/Sundog_FieldOverlap.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_SideQueues.hpp>
#include <impl/points/Sundog_GeneralMapper.hpp>
#include <impl/points/Sundog_GridMapper.hpp>
#include <impl/tasks/Sundog_ListInput.hpp>
#include <impl/tasks/Sundog_PairPlanner.hpp>
#include <impl/tasks/Sundog_SpherePlanner.hpp>
#include <impl/transform/Sundog_Contraction.hpp>
#include <impl/transform/Sundog_TaskTransforms.hpp>
#include <reference/Sundog_GridValidator.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace Sundog::Impl {

/// All of a GridPlan. Tests give it the GPU's mapper on the host.
///
///     pab -> Cartesian matrices -> polynomials -> grids     (collocate)
///     hab <- Cartesian matrices <-   moments   <- grids     (integrate)
template <class Exec>
class GridEngine {
 public:
  GridEngine(const Exec& exec, std::unique_ptr<GridMapper<Exec>> fast_mapper,
             const GridPlanOptions& options = {});

  void rebuild(const Exec& exec, const GridTaskList& list, const GridListViews& views = {});
  void collocate(const Exec& exec, const Field& pab, Fields grids, const CollocateOptions& options,
                 const LevelWork<Exec>* work = nullptr);
  void integrate(const Exec& exec, Fields grids, const Field& hab, const IntegrateOptions& options,
                 const LevelWork<Exec>* work = nullptr);
  std::int64_t matrix_size() const { return matrix_size_; }
  const GridStatistics& statistics() const { return statistics_; }

 private:
  GridArrays checked_grids(Fields grids, Access access) const;
  void check_matrix(const char* name, const Field& matrix, Access access) const;
  void check_derivatives(const IntegrateOptions& options) const;
  void require_apart(Fields outputs);

  CoefficientTable lay_out_coefficients(const Exec& exec, int extra_degree,
                                        bool with_spare = false);
  ContractionArguments contraction_with(const Field& matrix) const;
  TransformArguments transforms_with(const CoefficientTable& coefficients, const FuncTerms& func,
                                     const GridArrays& grids) const;
  void launch_mappers(const Exec& exec, GridOperation operation,
                      const CoefficientTable& coefficients, const GridArrays& grids);
  void map(const Exec& exec, GridOperation operation, const CoefficientTable& coefficients,
           const GridArrays& grids, const LevelWork<Exec>* work);
  void add_derivatives(const Exec& exec, const TransformArguments& transforms,
                       const IntegrateOptions& options);

  /// Does one phase, and adds its time to `seconds` if the options ask for that.
  template <class Phase>
  void timed(const Exec& exec, double& seconds, const Phase& phase);

  GridPlanOptions options_;
  GridStatistics statistics_;
  GridValidator<Exec> validator_;
  OverlapCheck overlap_;
  ListInput<Exec> input_;
  SpherePlanner<Exec> sphere_planner_;
  PairPlanner<Exec> pair_planner_;

  bool usable_ = false;
  bool orthorhombic_ = false;
  std::vector<GridLevel> host_levels_;
  std::int64_t atom_count_ = 0, matrix_size_ = 0;
  int axes_table_size_ = 0;

  SideQueues<Exec> queues_;
  std::unique_ptr<GridMapper<Exec>> fast_mapper_;
  GeneralMapper<Exec> general_mapper_;
  TaskTransforms<Exec> transforms_;

  Buffer<double, Exec> sphi_{"Sundog::GridPlan::sphi"};
  Buffer<double, Exec> axes_tables_{"Sundog::GridPlan::axes_tables"};
  Buffer<double, Exec> cartesian_{"Sundog::GridPlan::cartesian"};
  Buffer<double, Exec> scratch_{"Sundog::GridPlan::scratch"};
  Buffer<double, Exec> coefficients_{"Sundog::GridPlan::coefficients"};
  Buffer<double, Exec> derivatives_{"Sundog::GridPlan::derivatives"};
};

}  // namespace Sundog::Impl
