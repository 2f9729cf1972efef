#include <impl/points/Sundog_GeneralMapper.hpp>
#include <impl/points/cpu/Sundog_BoxKernel.hpp>
#include <impl/points/gpu/Sundog_ColumnKernel.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

template <GridOperation Operation, class Exec>
void launch_columns(const Exec& exec, const ColumnArguments& in, int slots, int reach) {
  if (in.degree <= 2) return ColumnKernel<Exec, 2, Operation>{in}.launch(exec, slots, reach);
  if (in.degree <= 6) return ColumnKernel<Exec, 6, Operation>{in}.launch(exec, slots, reach);
  if (in.degree <= 14) return ColumnKernel<Exec, 14, Operation>{in}.launch(exec, slots, reach);
  ColumnKernel<Exec, max_degree + max_extra_degree, Operation>{in}.launch(exec, slots, reach);
}

}  // namespace

template <class Exec>
void GeneralMapper<Exec>::run(const Exec& exec, SideQueues<Exec>& queues,
                              const SphereLayout& layout, GridOperation operation,
                              const MapArguments& in) {
  stretches_.clear();
  int count = 0;
  layout.for_launches(operation, in, false, [&](int first, int end) {
    const SphereClass& alike = layout.classes[first];
    const int slots = layout.classes[end - 1].end_slot - alike.first_slot;
    if (uses_vector_lanes_) {
      stretches_.push_back({count, alike.first_slot});
      count += slots;
      return;
    }
    int reach = 0;
    for (int c = first; c < end; ++c) reach = std::max(reach, layout.classes[c].reach);
    const ColumnArguments columns{layout.arrays, in.coefficients.of_degree[alike.degree], in.grids,
                                  alike.degree + in.coefficients.extra_degree, alike.first_slot};
    operation == GridOperation::collocate
        ? launch_columns<GridOperation::collocate>(queues.next(exec), columns, slots, reach)
        : launch_columns<GridOperation::integrate>(queues.next(exec), columns, slots, reach);
  });
  if constexpr (runs_on_host<Exec>) {
    if (count == 0) return;
    using Tasks = Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;
    Kokkos::parallel_for("Sundog::GridPlan::general", Tasks(exec, 0, count), [&](int task) {
      const Stretch& stretch =
          *(std::partition_point(stretches_.begin(), stretches_.end(),
                                 [&](const Stretch& s) { return s.first_task <= task; }) -
            1);
      sweep_boxes(in, stretch.first_slot + task - stretch.first_task, operation, locks_);
    });
  }
}

SUNDOG_IMPL_INSTANTIATE(GeneralMapper)

}  // namespace Sundog::Impl
