#include <impl/call/Sundog_BondedState.hpp>
#include <impl/kokkos/Sundog_QueueMarks.hpp>
#include <impl/model/Sundog_ParameterRows.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

namespace Sundog::Impl {
namespace {

template <class Real>
struct MixKernel {
  UnmanagedView<const MixedValue*> mixed;
  UnmanagedView<Real*> rows;
  double lambdas[Lambdas().size()];

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const MixedValue each = mixed[index];
    const double value = each.state_a + lambdas[each.component] * each.change;
    rows[each.at] = Real(each.kind == MixedValue::linear   ? value
                         : each.kind == MixedValue::cosine ? Math::cos(value)
                                                           : Math::sin(value));
  }
};

template <class Exec>
constexpr int copies_in_use = runs_on_host<Exec> ? 1 : sum_copies;

// On a host, Kokkos's copies would cost more than the forces of a small system.
template <class Exec, class T>
void clear(const Exec& exec, T* on_device, int count = 1) {
  if constexpr (launches_block<Exec>) {
    std::memset(static_cast<void*>(on_device), 0, count * sizeof(T));
  } else {
    clear_bytes(exec, on_device, count * sizeof(T));
  }
}

template <class Exec, class T>
void fetch(const Exec& exec, const T* on_device, T* on_host, int count = 1) {
  if constexpr (launches_block<Exec>) {
    std::memcpy(on_host, on_device, count * sizeof(T));
  } else {
    copy_bytes<Kokkos::HostSpace, Exec>(exec, on_host, on_device, count * sizeof(T));
  }
}

template <class Real, class Exec>
Span<const Quad<Real>> quads_of(const Buffer<Real, Exec>& values) {
  return {reinterpret_cast<const Quad<Real>*>(values.data()), std::int64_t(values.size() / 4)};
}

/// The box must be valid. It is scaled first, as its lattice could overflow in the caller's unit.
template <class Real>
KernelBox<Real> kernel_box(Box box, const LengthUnit& unit) {
  for (int axis = 0; axis < 3; ++axis) {
    for (double& entry : box.vectors[axis]) entry *= unit.scale;
    box.periodic[axis] &= box.vectors[axis][axis] < std::numeric_limits<Real>::max();
    if (!box.periodic[axis]) box.vectors[axis] = {};
  }
  return KernelBox<Real>::of(BoxFacts::of(box), 1, unit.bond_length);
}

template <class Real, class Exec>
RestraintPositions<Real> restraints_of(ArgumentChecks<Exec>& checks, const BondedOptions& options,
                                       std::int64_t rows, double lambda, const LengthUnit& unit) {
  const auto& [scaling, centre, centre_b] = options.restraint_scaling;
  RestraintPositions<Real> restraints = {
      checks.template input<Real, 2>("restraint_positions", options.restraint_positions, rows, 3),
      {},
      Real(lambda),
      Real(scaling != RestraintScaling::all),
      {},
      {}};
  if (options.restraint_positions_b)
    restraints.state_b = checks.template input<Real, 2>("restraint_positions_b",
                                                        options.restraint_positions_b, rows, 3);
  for (int axis = 0; scaling == RestraintScaling::centre_of_mass && axis < 3; ++axis) {
    restraints.centre[axis] = Real(unit.scale * centre[axis]);
    restraints.mixed_centre[axis] =
        Real(unit.scale * (centre[axis] + lambda * (centre_b[axis] - centre[axis])));
  }
  return restraints;
}

std::string text_of(const BondedFault& fault) {
  const auto [first, second, third] = fault.values;
  switch (fault.kind) {
    case BondedFault::overstretched:
      return concatenate("the FENE bond of the atoms in rows ", std::min(first, second), " and ",
                         std::max(first, second), " has reached its greatest length");
    case BondedFault::beyond_table:
      return concatenate("the tabulated bond of the atoms in rows ", std::min(first, second),
                         " and ", std::max(first, second), " is longer than its table");
    case BondedFault::pairs_outside_list:
      return concatenate("the distance restraint of the atoms in rows ", first, " and ", second,
                         " has other pairs that are beyond the ends of its list, or out of range");
    case BondedFault::far_from_origin:
      return concatenate("an interaction of the atom in row ", first, " lies more than ",
                         most_lengths_from_origin,
                         " of its lengths from the origin, where rounding to float spoils its "
                         "distances; keep the positions nearer to the origin, or use double");
    case BondedFault::shift_out_of_range:
      return concatenate("the atoms in rows ", first, " and ", second,
                         " have no shift force: they are more than a box apart");
    default:
      return concatenate("interaction ", first, " of list ", fault.list, " has ",
                         fault.kind == BondedFault::atom_out_of_range ? "atom " : "type ", second,
                         ", which is outside [0, ", third, ')');
  }
}

}  // namespace

template <class Real, class Exec>
void BondedState<Real, Exec>::assign(const Exec& exec, const ParameterRows& rows,
                                     const LengthUnit& unit,
                                     const std::function<void()>& upload_rest) {
  is_assigned_ = has_sums_ = has_shift_forces_ = was_captured_ = false;
  // The first call then mixes. Kokkos waits for the device in a file's first launch, so that must
  // not be the one in a capture.
  lambdas_.fill(NAN);
  last_box_.reset();
  unit_ = unit;
  rows_.assign(exec, {rows.values.begin(), rows.values.end()});
  map_cells_.assign(exec, {rows.map_cells.begin(), rows.map_cells.end()});
  table_cells_.assign(exec, {rows.table_cells.begin(), rows.table_cells.end()});
  mixed_.assign(exec, rows.mixed);
  if (results_.size() == 0) {
    fault_flag_.resize(exec, 1);
    *fault_flag_.data() = 0;
    std::vector<DeviceResults> blank(1);
    blank[0].fault_flag = fault_flag_.data();
    results_.assign(exec, blank);
    kernel_.resize(exec, DeviceBoxUse::kernel_bytes);
  }
  clear(exec, &results_.data()->sums);
  next_sums_are_clear_ = true;
  upload_rest();
  is_assigned_ = true;
}

template <class Real, class Exec>
BondedCall<Real> BondedState<Real, Exec>::call_in(const Box& box, const BondedOptions& options) {
  require_built();
  BondedCall<Real> call = {};
  box.validate();
  if (!last_box_ || last_box_->vectors != box.vectors || last_box_->periodic != box.periodic) {
    kernel_box_ = kernel_box<Real>(box, unit_);
    last_box_ = box;
  }
  call.box = kernel_box_;
  using DeviceMemory = Kokkos::DefaultExecutionSpace::memory_space;
  if (options.impl_device_box && Kokkos::SpaceAccessibility<Exec, DeviceMemory>::accessible)
    call.device_box = {options.impl_device_box->impl_on_device(), unit_.bond_length,
                       kernel_.data()};
  call.scale = Real(unit_.scale);
  call.rows = quads_of(rows_);
  call.map_cells = quads_of(map_cells_);
  call.table_cells = quads_of(table_cells_);
  call.results = results_.data();
  call.last_sum_copy = copies_in_use<Exec> - 1;
  return call;
}

template <class Real, class Exec>
BondedCall<Real> BondedState<Real, Exec>::prepare(ArgumentChecks<Exec>& checks,
                                                  const Field& positions, const Box& box,
                                                  const Field& forces, const BondedOptions& options,
                                                  std::int64_t rows, std::int64_t written_rows,
                                                  bool has_restraints) {
  BondedCall<Real> call = call_in(box, options);
  const Lambdas lambdas = lambdas_of(options.lambda, options.lambdas);
  for (const double lambda : lambdas)
    SUNDOG_IMPL_REQUIRE(std::isfinite(lambda), "lambda is ", lambda);
  call.positions = checks.template input<Real, 2>("positions", positions, rows, 3);
  if (has_restraints)
    call.restraints = restraints_of<Real>(checks, options, rows, lambdas[restraint_lambda], unit_);
  if (options.charges)
    call.charges = checks.template input<Real, 1>("charges", options.charges, rows);
  call.forces = checks.output("forces", forces, written_rows, 3);
  return call;
}

template <class Real, class Exec>
void BondedState<Real, Exec>::begin(const Exec& exec, const BondedOptions& options,
                                    BondedCall<Real>& call, bool clears_next_sums) {
  const bool is_captured = is_capturing(exec);
  was_captured_ = was_captured_ || is_captured;
  if (!is_captured && *static_cast<const volatile int*>(fault_flag_.data()) != 0) check(exec);
  const Lambdas lambdas = lambdas_of(options.lambda, options.lambdas);
  if ((lambdas != lambdas_ || was_captured_) && mixed_.size() > 0) {
    for_range("Sundog::bonded::mix", exec, mixed_.size(),
              MixKernel<Real>{
                  mixed_.view(), rows_.view(), {lambdas[0], lambdas[1], lambdas[2], lambdas[3]}});
  }
  lambdas_ = lambdas;
  if (!options.energies_and_virial && !options.shift_forces) return;
  has_sums_ = options.energies_and_virial;
  has_shift_forces_ = options.shift_forces;
  if (has_shift_forces_) clear(exec, &call.results->shift_forces);
  if (!has_sums_) return;
  call.turn = turn_ = was_captured_ ? turn_ : 1 - turn_;
  if (!std::exchange(next_sums_are_clear_, clears_next_sums) || was_captured_)
    clear(exec, call.results->sums[turn_], copies_in_use<Exec>);
}

template <class Real, class Exec>
void BondedState<Real, Exec>::check(const Exec& exec) {
  require_built();
  SUNDOG_IMPL_REQUIRE(!is_capturing(exec),
                      "it waits for the device, so it cannot be captured in a graph");
  BondedFault fault = {};
  fetch(exec, &results_.data()->fault, &fault);
  fence(exec, "Sundog::bonded (the host reads the results)");
  if (fault.kind == BondedFault::none) return;
  *fault_flag_.data() = 0;
  clear(exec, &results_.data()->fault);
  fail(text_of(fault));
}

template <class Real, class Exec>
BondedResults BondedState<Real, Exec>::results(const Exec& exec) {
  require_finished();
  CallSums copies;
  ExactSum shift_forces[shift_count][3];
  if (has_sums_) fetch(exec, results_.data()->sums[turn_], copies, copies_in_use<Exec>);
  if (has_shift_forces_) fetch(exec, &results_.data()->shift_forces, &shift_forces);
  check(exec);
  SUNDOG_IMPL_REQUIRE(has_sums_ || has_shift_forces_,
                      "no call has asked for energies_and_virial or shift_forces");
  BondedResults results;
  if (has_sums_) {
    ExactSum* sums = copies[0];
    for (int i = sum_count; i < copies_in_use<Exec> * sum_count; ++i)
      sums[i % sum_count] += copies[i / sum_count][i % sum_count];
    constexpr int entries[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}};
    for (int i = 0; i < 9; ++i)
      results.virial[i / 3][i % 3] = -0.5 * sums[entries[i / 3][i % 3]].value();
    results.virial[2][1] += 0.5 * sums[torque_sum].value();
    results.virial[2][0] -= 0.5 * sums[torque_sum + 1].value();
    results.virial[1][0] += 0.5 * sums[torque_sum + 2].value();
    results.dvdl = sums[dvdl_sum].value();
    for (int term = 0; term < term_count; ++term)
      results.energies[term] = sums[sum_of(Term(term))].value();
  }
  for (int i = 0; has_shift_forces_ && i < 3 * shift_count; ++i)
    results.shift_forces[i / 3][i % 3] = unit_.scale * shift_forces[i / 3][i % 3].value();
  return results;
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(BondedState)

}  // namespace Sundog::Impl
