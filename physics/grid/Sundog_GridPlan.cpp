#include <Sundog_GridPlan.hpp>
#include <impl/Sundog_GridEngine.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/points/cpu/Sundog_SweepMapper.hpp>
#include <impl/points/gpu/Sundog_TileMapper.hpp>
#include <impl/simd/Sundog_CpuFeatures.hpp>

#include <type_traits>

namespace Sundog {

template <class Exec>
using FastMapper =
    std::conditional_t<Impl::runs_on_host<Exec>, Impl::SweepMapper<Exec>, Impl::TileMapper<Exec>>;

template <class Exec>
GridPlan<Exec>::GridPlan(const Exec& exec, const GridTaskList& list, const GridPlanOptions& options)
    : engine_("Sundog::GridPlan",
              new Impl::GridEngine<Exec>(exec, std::make_unique<FastMapper<Exec>>(), options)) {
  const Impl::CallName call(engine_.plan());
  if constexpr (Impl::runs_on_host<Exec>) Impl::require_cpu_features();
  rebuild(exec, list);
}

template <class Exec>
void GridPlan<Exec>::rebuild(const Exec& exec, const GridTaskList& list,
                             const GridListViews& views) {
  const Impl::PublicCall call("Sundog::GridPlan::rebuild");
  engine_->rebuild(exec, list, views);
}

template <class Exec>
void GridPlan<Exec>::collocate(const Exec& exec, const Field& pab, Fields grids,
                               const CollocateOptions& options) {
  const Impl::PublicCall call("Sundog::GridPlan::collocate");
  engine_->collocate(exec, pab, grids, options);
}

template <class Exec>
void GridPlan<Exec>::integrate(const Exec& exec, Fields grids, const Field& hab,
                               const IntegrateOptions& options) {
  const Impl::PublicCall call("Sundog::GridPlan::integrate");
  engine_->integrate(exec, grids, hab, options);
}

template <class Exec>
void GridPlan<Exec>::collocate(const Exec& exec, const Field& pab, Fields grids,
                               const CollocateOptions& options, const LevelWork<Exec>& work) {
  const Impl::PublicCall call("Sundog::GridPlan::collocate");
  SUNDOG_IMPL_REQUIRE(work.queue, "the LevelWork has no function");
  engine_->collocate(exec, pab, grids, options, &work);
}

template <class Exec>
void GridPlan<Exec>::integrate(const Exec& exec, Fields grids, const Field& hab,
                               const IntegrateOptions& options, const LevelWork<Exec>& work) {
  const Impl::PublicCall call("Sundog::GridPlan::integrate");
  SUNDOG_IMPL_REQUIRE(work.queue, "the LevelWork has no function");
  engine_->integrate(exec, grids, hab, options, &work);
}

template <class Exec>
std::int64_t GridPlan<Exec>::matrix_size() const {
  return engine_->matrix_size();
}

template <class Exec>
GridStatistics GridPlan<Exec>::statistics() const {
  return engine_->statistics();
}

SUNDOG_IMPL_INSTANTIATE(GridPlan)

}  // namespace Sundog
