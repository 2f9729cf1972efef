#include <impl/Sundog_GridEngine.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/field/Sundog_Elements.hpp>
#include <impl/field/Sundog_FieldsHash.hpp>
#include <impl/transform/Sundog_AxesTables.hpp>

#include <Kokkos_Timer.hpp>

#include <cstddef>
#include <utility>

namespace Sundog::Impl {
namespace {

struct ZeroKernel {
  Elements elements;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { elements[i] = 0; }
};

/// Clears the values of a View, and nothing that lies between them.
template <class Exec>
void set_to_zero(const Exec& exec, const Field& field) {
  const Elements elements(field);
  if (elements.are_dense())
    return Kokkos::deep_copy(exec, ValuesIn<double, Exec>(elements.values.data(), elements.size()),
                             0.0);
  for_range("Sundog::GridPlan::set_to_zero", exec, elements.size(), ZeroKernel{elements});
}

void count_tasks(int task_count, const SphereLayout& layout, GridStatistics& statistics) {
  statistics.skipped_tasks = task_count - layout.slot_count();
  statistics.tasks_by_degree.assign(layout.classes.empty() ? 0 : layout.classes.back().degree + 1,
                                    {});
  for (const SphereClass& alike : layout.classes) {
    GridStatistics::Tasks& tasks = statistics.tasks_by_degree[alike.degree];
    const int count = alike.end_slot - alike.first_slot;
    (alike.is_orthorhombic ? tasks.orthorhombic : tasks.triclinic) += count;
    if (alike.is_general) tasks.general += count;
  }
}

/// Validation sees the grids of a call all at once.
template <class Exec>
void do_all(const LevelWork<Exec>& work, Fields grids) {
  for (std::size_t level = 0; level < grids.size(); ++level) {
    if (grids[level]) work.queue(int(level));
  }
  fence(work.instance, "Sundog::GridPlan (validation reads the grids)");
}

constexpr int side_queue_count = 6;

}  // namespace

template <class Exec>
GridEngine<Exec>::GridEngine(const Exec& exec, std::unique_ptr<GridMapper<Exec>> fast_mapper,
                             const GridPlanOptions& options)
    : options_(options),
      queues_(exec, side_queue_count),
      fast_mapper_(std::move(fast_mapper)),
      general_mapper_(fast_mapper_->uses_vector_lanes()) {}

template <class Exec>
void GridEngine<Exec>::rebuild(const Exec& exec, const GridTaskList& list,
                               const GridListViews& views) {
  const Kokkos::Timer timer;
  const ListArrays arrays = input_.load(exec, list, views);
  const ListTables& tables = input_.tables();
  PairPlanner<Exec>::require_room_in_keys(arrays, tables);
  matrix_size_ = sphere_planner_.classify(exec, arrays, tables, fast_mapper_->limits());

  usable_ = false;  // if the device runs out of memory below
  const SphereLayout& spheres = sphere_planner_.lay_out(exec, arrays, tables);
  const PairLayout& pairs = pair_planner_.lay_out(exec, arrays, tables, spheres);
  orthorhombic_ = list.orthorhombic;
  host_levels_ = list.levels;
  atom_count_ = arrays.atom_count;
  count_tasks(arrays.task_count, spheres, statistics_);
  if (options_.validate) validator_.rebuild(input_.download(exec, list, arrays));

  const int highest_degree = int(statistics_.tasks_by_degree.size()) - 1 + max_extra_degree;
  axes_table_size_ = axes_block_start(highest_degree + 1);
  axes_tables_.assign(exec, axes_tables(list.levels, highest_degree));
  sphi_.assign(exec, tables.sphi);
  cartesian_.resize(exec, pairs.cartesian_size);
  scratch_.resize(exec, pairs.scratch_size);
  transforms_.rebuild(pairs);
  fast_mapper_->rebuild(exec, spheres);
  usable_ = true;
  statistics_.seconds.plan += timer.seconds();
}

template <class Exec>
GridArrays GridEngine<Exec>::checked_grids(Fields grids, Access access) const {
  SUNDOG_IMPL_REQUIRE(usable_, "the last rebuild failed");
  SUNDOG_IMPL_REQUIRE(grids.size() == host_levels_.size(), "got ", grids.size(), " grids for ",
                      host_levels_.size(), " levels");
  GridArrays arrays = {};
  for (std::size_t l = 0; l < grids.size(); ++l) {
    if (!grids[l]) continue;
    const FieldShape& shape = grids[l].impl_shape();
    const auto& points = host_levels_[l].local_points;
    const bool flat = shape.rank == 1 && shape.extents[0] == host_levels_[l].local_size();
    const bool solid =
        shape.rank == 3 && shape.extents == FieldIndices{points[0], points[1], points[2]};
    SUNDOG_IMPL_REQUIRE(shape.element == element_type_of<double>() && (flat || solid),
                        named(grids[l], "grid ", l), " is ", describe(shape), ", but must be ",
                        format_extents(points), " or ", host_levels_[l].local_size(), " of double");
    require_access<Exec>(grids[l], access, "grid ", l);
    const std::int64_t extents[] = {points[0], points[1], points[2]};
    FieldIndices strides = shape.strides;
    for (int d = 1; flat && d < 3; ++d) strides[d] = strides[d - 1] * points[d - 1];
    arrays.of_level[l] = {static_cast<double*>(grids[l].impl_data()), extents, strides.data()};
  }
  return arrays;
}

template <class Exec>
void GridEngine<Exec>::check_matrix(const char* name, const Field& matrix, Access access) const {
  SUNDOG_IMPL_REQUIRE(is_list_of<double>(matrix, matrix_size_), named(matrix, name), " is ",
                      describe(matrix.impl_shape()), ", but must be at least ", matrix_size_,
                      " of double");
  require_access<Exec>(matrix, access, name);
}

template <class Exec>
void GridEngine<Exec>::check_derivatives(const IntegrateOptions& options) const {
  const auto check = [&](const char* name, const Field& field, std::int64_t rows) {
    SUNDOG_IMPL_REQUIRE(is_table_of<double>(field, rows, 3), named(field, name), " is ",
                        describe(field.impl_shape()), ", but must be at least ", rows,
                        " x 3 of double");
    require_access<Exec>(field, Access::write, name);
  };
  check_matrix("pab", options.pab, Access::read);
  check("forces", options.forces, atom_count_);
  if (options.virial) check("virial", options.virial, 3);
}

template <class Exec>
void GridEngine<Exec>::require_apart(Fields outputs) {
  const FieldsHash hash(outputs, false);
  overlap_.require_none(mixed(hash.layouts, hash.addresses), outputs,
                        [&] { return rows_of(outputs, INT64_MAX); });
}

template <class Exec>
CoefficientTable GridEngine<Exec>::lay_out_coefficients(const Exec& exec, int extra_degree,
                                                        bool with_spare) {
  const auto& firsts = sphere_planner_.layout().first_slot_of_degree;
  const auto extents_of = [&](int degree) {
    return std::array<std::int64_t, 2>{firsts[degree + 1] - firsts[degree],
                                       monomials_up_to(degree + extra_degree)};
  };
  std::int64_t total = 0;
  for (int degree = 0; degree <= max_degree; ++degree)
    total += extents_of(degree)[0] * extents_of(degree)[1];
  coefficients_.resize(exec, (with_spare ? 2 : 1) * total);
  CoefficientTable table = {{}, extra_degree};
  double* next = coefficients_.data();
  const bool interleaves = !fast_mapper_->uses_vector_lanes();
  for (int degree = 0; degree <= max_degree; ++degree) {
    const auto [slots, terms] = extents_of(degree);
    const std::int64_t strides[] = {interleaves ? 1 : terms, interleaves ? slots : 1};
    table.of_degree[degree] = {{next, extents_of(degree).data(), strides}, firsts[degree]};
    next += slots * terms;
  }
  return table;
}

template <class Exec>
ContractionArguments GridEngine<Exec>::contraction_with(const Field& matrix) const {
  const PairLayout& pairs = pair_planner_.layout();
  return {pairs.set_pairs,   pairs.set_pair_count, sphi_.view(),
          cartesian_.view(), scratch_.view(),      strided_of<double, 1>(matrix)};
}

template <class Exec>
TransformArguments GridEngine<Exec>::transforms_with(const CoefficientTable& coefficients,
                                                     const FuncTerms& func,
                                                     const GridArrays& grids) const {
  unsigned levels = 0;
  for (std::size_t l = 0; l < host_levels_.size(); ++l) levels |= grids.of_level[l] ? 1U << l : 0;
  return {pair_planner_.layout().tasks,
          pair_planner_.layout().task_count,
          cartesian_,
          derivatives_,
          coefficients,
          std::int64_t(coefficients_.size() / 2),
          func,
          false,
          levels,
          orthorhombic_,
          sphere_planner_.layout().arrays.cutoffs,
          axes_tables_,
          axes_table_size_};
}

template <class Exec>
void GridEngine<Exec>::launch_mappers(const Exec& exec, GridOperation operation,
                                      const CoefficientTable& coefficients,
                                      const GridArrays& grids) {
  const SphereLayout& layout = sphere_planner_.layout();
  const MapArguments arguments = {layout.arrays, coefficients, grids};
  general_mapper_.run(exec, queues_, layout, operation, arguments);
  fast_mapper_->run(exec, queues_, layout, operation, arguments);
}

/// The finest level has the most to copy, so it is the first to be written and the last to be read.
template <class Exec>
void GridEngine<Exec>::map(const Exec& exec, GridOperation operation,
                           const CoefficientTable& coefficients, const GridArrays& grids,
                           const LevelWork<Exec>* work) {
  const typename SideQueues<Exec>::Fork fork(queues_, exec);
  if (work == nullptr) return launch_mappers(exec, operation, coefficients, grids);
  const bool integrating = operation == GridOperation::integrate;
  const int count = int(host_levels_.size());
  for (int turn = 0; turn < count; ++turn) {
    const int level = integrating ? count - 1 - turn : turn;
    if (!grids.of_level[level]) continue;
    GridArrays one = {};
    one.of_level[level] = grids.of_level[level];
    if (integrating) {
      work->queue(level);
      queues_.follow(exec, work->instance);
    }
    launch_mappers(exec, operation, coefficients, one);
    if (!integrating) {
      queues_.precede(exec, work->instance);
      work->queue(level);
    }
  }
}

template <class Exec>
template <class Phase>
void GridEngine<Exec>::timed(const Exec& exec, double& seconds, const Phase& phase) {
  if (!options_.time_phases) return phase();
  fence(exec, "Sundog::GridPlan (earlier work is not part of a phase)");
  const Kokkos::Timer timer;
  phase();
  fence(exec, "Sundog::GridPlan (a phase is timed)");
  seconds += timer.seconds();
}

template <class Exec>
void GridEngine<Exec>::collocate(const Exec& exec, const Field& pab, Fields grids,
                                 const CollocateOptions& options, const LevelWork<Exec>* work) {
  const GridArrays arrays = checked_grids(grids, Access::write);
  check_matrix("pab", pab, Access::read);
  require_apart(grids);
  const FuncTerms func = terms_of(options.func);
  const CoefficientTable coefficients = lay_out_coefficients(exec, func.extra_degree);
  const TransformArguments transforms = transforms_with(coefficients, func, arrays);
  if (options_.validate) validator_.expect_collocate(exec, pab, grids, options);

  ++statistics_.collocate_calls;
  GridStatistics::Seconds& seconds = statistics_.seconds;
  timed(exec, seconds.contraction,
        [&] { Contraction<Exec>::to_cartesian(exec, contraction_with(pab)); });
  timed(exec, seconds.transform, [&] {
    transforms_.run(exec, queues_, Transform::to_polynomial, transforms);
    transforms_.change_axes(exec, GridOperation::collocate, transforms);
  });
  timed(exec, seconds.grid, [&] {
    for (std::size_t l = 0; l < grids.size(); ++l) {
      if (grids[l] && !options.add) set_to_zero(exec, grids[l]);
    }
    map(exec, GridOperation::collocate, coefficients, arrays, options_.validate ? nullptr : work);
  });
  if (!options_.validate) return;
  validator_.compare(exec);
  if (work != nullptr) do_all(*work, grids);
}

template <class Exec>
void GridEngine<Exec>::add_derivatives(const Exec& exec, const TransformArguments& transforms,
                                       const IntegrateOptions& options) {
  GridStatistics::Seconds& seconds = statistics_.seconds;
  timed(exec, seconds.contraction,
        [&] { Contraction<Exec>::to_cartesian(exec, contraction_with(options.pab)); });
  timed(exec, seconds.transform, [&] {
    transforms_.run(exec, queues_, Transform::to_derivatives, transforms);
    if (!options.add) set_to_zero(exec, options.forces);
    if (!options.add && options.virial) set_to_zero(exec, options.virial);
    transforms_.add_derivatives(exec, transforms, strided_of<double, 2>(options.forces),
                                strided_of<double, 2>(options.virial));
  });
}

template <class Exec>
void GridEngine<Exec>::integrate(const Exec& exec, Fields grids, const Field& hab,
                                 const IntegrateOptions& options, const LevelWork<Exec>* work) {
  const GridArrays arrays = checked_grids(grids, Access::read);
  check_matrix("hab", hab, Access::write);
  const PairLayout& pairs = pair_planner_.layout();
  const bool has_high_shells =
      pairs.first_task_of_shells[fixed_shell_pair_count] < pairs.task_count;
  const int derivative_degree = options.virial ? 2 : options.forces ? 1 : 0;
  if (derivative_degree > 0) {
    check_derivatives(options);
    require_apart({hab, options.forces, options.virial});
    derivatives_.resize(exec, std::size_t(pairs.task_count) *
                                  (options.virial ? derivative_count : first_virial_derivative));
  }
  const FuncTerms func = terms_of(options.tau ? GridFunc::dadb : GridFunc::ab);
  const CoefficientTable moments = lay_out_coefficients(exec, func.extra_degree + derivative_degree,
                                                        derivative_degree > 0 && has_high_shells);
  TransformArguments transforms = transforms_with(moments, func, arrays);
  transforms.with_virial = bool(options.virial);
  if (work != nullptr) queues_.precede(exec, work->instance);  // earlier calls may read the grids
  if (options_.validate && work != nullptr) do_all(*work, grids);
  if (options_.validate) validator_.expect_integrate(exec, grids, hab, options);

  ++statistics_.integrate_calls;
  GridStatistics::Seconds& seconds = statistics_.seconds;
  timed(exec, seconds.grid, [&] {
    coefficients_.set_to_zero(exec);
    map(exec, GridOperation::integrate, moments, arrays, options_.validate ? nullptr : work);
  });
  timed(exec, seconds.transform,
        [&] { transforms_.change_axes(exec, GridOperation::integrate, transforms); });
  if (derivative_degree > 0) add_derivatives(exec, transforms, options);
  timed(exec, seconds.transform, [&] {
    cartesian_.set_to_zero(exec);
    transforms_.run(exec, queues_, Transform::to_cartesian, transforms);
  });
  timed(exec, seconds.contraction, [&] {
    if (!options.add) set_to_zero(exec, hab);
    Contraction<Exec>::add_to_blocks(exec, contraction_with(hab));
  });
  if (options_.validate) validator_.compare(exec);
}

SUNDOG_IMPL_INSTANTIATE(GridEngine)

}  // namespace Sundog::Impl
