#include <impl/Sundog_GridEngine.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/field/Sundog_Elements.hpp>
#include <impl/field/Sundog_FieldsHash.hpp>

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

/// Planning is host work. For a device it takes the default host instance.
template <class Exec>
HostLoop host_loop(const Exec& exec) {
  if constexpr (runs_on_host<Exec>) {
    return [exec](int count, const std::function<void(int)>& job) {
      const Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>> jobs(exec, 0, count,
                                                                              Kokkos::ChunkSize(1));
      Kokkos::parallel_for("Sundog::GridPlan::plan", jobs, [&](int index) { job(index); });
      fence(exec, "Sundog::GridPlan (the host reads its plan)");
    };
  } else {
    return host_loop(Kokkos::DefaultHostExecutionSpace());
  }
}

void count_tasks(const GridTaskList& list, const SphereLayout& layout, GridStatistics& statistics) {
  statistics.skipped_tasks = std::int64_t(list.tasks.size() - layout.spheres.size());
  statistics.tasks_by_degree.clear();
  const auto& firsts = layout.first_slot_of_degree;
  auto general = layout.general_slots.begin();
  for (int degree = 0; firsts[degree] < firsts.back(); ++degree) {
    GridStatistics::Tasks& tasks = statistics.tasks_by_degree.emplace_back();
    tasks.triclinic = list.orthorhombic ? 0 : firsts[degree + 1] - firsts[degree];
    for (; general != layout.general_slots.end() && *general < firsts[degree + 1]; ++general) {
      ++tasks.general;
      if (list.orthorhombic && !layout.cutoffs[*general].is_orthorhombic) ++tasks.triclinic;
    }
    tasks.orthorhombic = firsts[degree + 1] - firsts[degree] - tasks.triclinic;
  }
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
void GridEngine<Exec>::rebuild(const Exec& exec, const GridTaskList& list) {
  const Kokkos::Timer timer;
  list.validate();
  const HostLoop loop = host_loop(exec);
  sphere_planner_.classify(list, fast_mapper_->expansion_distance(), loop);
  pair_planner_.classify(list, loop);
  loop(2, [&](int job) { job == 0 ? sphere_planner_.sort() : pair_planner_.sort(); });
  const SphereLayout& spheres = sphere_planner_.fill(list, loop);
  const PairLayout& pairs = pair_planner_.fill(list, spheres, loop);

  usable_ = false;  // if the device runs out of memory below
  orthorhombic_ = list.orthorhombic;
  host_levels_ = list.levels;
  atom_count_ = std::int64_t(list.positions.size());
  matrix_size_ = list.matrix_size();
  first_slot_of_degree_ = spheres.first_slot_of_degree;
  axes_table_size_ = pairs.axes_table_size;
  has_high_shells_ = pairs.first_task_of_shells[fixed_shell_pair_count] < int(pairs.tasks.size());
  count_tasks(list, spheres, statistics_);
  if (options_.validate) validator_.rebuild(list);

  levels_.assign(exec, spheres.levels);
  spheres_.assign(exec, spheres.spheres);
  cutoffs_.assign(exec, spheres.cutoffs);
  set_pairs_.assign(exec, pairs.set_pairs);
  tasks_.assign(exec, pairs.tasks);
  sphi_.assign(exec, pairs.sphi);
  axes_tables_.assign(exec, pairs.axes_tables);
  cartesian_.resize(exec, pairs.cartesian_size);
  scratch_.resize(exec, pairs.scratch_size);
  transforms_.rebuild(pairs);
  const MapArguments uploaded = mapping_with(lay_out_coefficients(exec, 0), {});
  general_mapper_.rebuild(exec, spheres, uploaded);
  fast_mapper_->rebuild(exec, spheres, uploaded);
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
  const auto extents_of = [&](int degree) {
    return std::array<std::int64_t, 2>{
        first_slot_of_degree_[degree + 1] - first_slot_of_degree_[degree],
        monomials_up_to(degree + extra_degree)};
  };
  std::int64_t total = 0;
  for (int degree = 0; degree <= max_degree; ++degree)
    total += extents_of(degree)[0] * extents_of(degree)[1];
  coefficients_.resize(exec, (with_spare ? 2 : 1) * total);
  CoefficientTable table = {{}, extra_degree};
  double* next = coefficients_.data();
  const bool interleaves = fast_mapper_->interleaves_slots();
  for (int degree = 0; degree <= max_degree; ++degree) {
    const auto [slots, terms] = extents_of(degree);
    const std::int64_t strides[] = {interleaves ? 1 : terms, interleaves ? slots : 1};
    table.of_degree[degree] = {{next, extents_of(degree).data(), strides},
                               first_slot_of_degree_[degree]};
    next += slots * terms;
  }
  return table;
}

template <class Exec>
ContractionArguments GridEngine<Exec>::contraction_with(const Field& matrix) const {
  return {set_pairs_.view(), sphi_.view(), cartesian_.view(), scratch_.view(),
          strided_of<double, 1>(matrix)};
}

template <class Exec>
TransformArguments GridEngine<Exec>::transforms_with(const CoefficientTable& coefficients,
                                                     const FuncTerms& func,
                                                     const GridArrays& grids) const {
  unsigned levels = 0;
  for (std::size_t l = 0; l < host_levels_.size(); ++l) levels |= grids.of_level[l] ? 1U << l : 0;
  return {tasks_,
          int(tasks_.size()),
          cartesian_,
          derivatives_,
          coefficients,
          std::int64_t(coefficients_.size() / 2),
          func,
          false,
          levels,
          orthorhombic_,
          cutoffs_,
          axes_tables_,
          axes_table_size_};
}

template <class Exec>
MapArguments GridEngine<Exec>::mapping_with(const CoefficientTable& coefficients,
                                            const GridArrays& grids) const {
  return {levels_, spheres_, cutoffs_, coefficients, grids};
}

template <class Exec>
void GridEngine<Exec>::map(const Exec& exec, GridOperation operation,
                           const MapArguments& arguments) {
  queues_.fork(exec);
  general_mapper_.run(exec, queues_, operation, arguments);
  fast_mapper_->run(exec, queues_, operation, arguments);
  queues_.join(exec);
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
                                 const CollocateOptions& options) {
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
    map(exec, GridOperation::collocate, mapping_with(coefficients, arrays));
  });
  if (options_.validate) validator_.compare(exec);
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
                                 const IntegrateOptions& options) {
  const GridArrays arrays = checked_grids(grids, Access::read);
  check_matrix("hab", hab, Access::write);
  const int derivative_degree = options.virial ? 2 : options.forces ? 1 : 0;
  if (derivative_degree > 0) {
    check_derivatives(options);
    require_apart({hab, options.forces, options.virial});
    derivatives_.resize(
        exec, tasks_.size() * (options.virial ? derivative_count : first_virial_derivative));
  }
  const FuncTerms func = terms_of(options.tau ? GridFunc::dadb : GridFunc::ab);
  const CoefficientTable moments = lay_out_coefficients(exec, func.extra_degree + derivative_degree,
                                                        derivative_degree > 0 && has_high_shells_);
  TransformArguments transforms = transforms_with(moments, func, arrays);
  transforms.with_virial = bool(options.virial);
  if (options_.validate) validator_.expect_integrate(exec, grids, hab, options);

  ++statistics_.integrate_calls;
  GridStatistics::Seconds& seconds = statistics_.seconds;
  timed(exec, seconds.grid, [&] {
    coefficients_.set_to_zero(exec);
    map(exec, GridOperation::integrate, mapping_with(moments, arrays));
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
