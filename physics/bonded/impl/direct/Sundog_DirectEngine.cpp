#include <impl/direct/Sundog_DirectEngine.hpp>
#include <impl/kokkos/Sundog_QueueMarks.hpp>
#include <impl/model/Sundog_ParameterRows.hpp>
#include <impl/simd/Sundog_CpuFeatures.hpp>

#include <algorithm>
#include <limits>

namespace Sundog::Impl {
namespace {

TypeRows append_types(const TypeTable& table, ParameterRows& rows) {
  const std::size_t length = parameters_per_interaction(table.potential);
  TypeRows types = {rows.quad_count(), 0, 0, !table.parameters_b.empty()};
  for (std::size_t at = 0; at < table.parameters.size(); at += length, ++types.count) {
    const int row = rows.append(table.potential, &table.parameters[at],
                                types.perturbed ? &table.parameters_b[at] : nullptr);
    types.row_quads = rows.quad_count() - row;
  }
  return types;
}

}  // namespace

template <class Real, class Exec>
DirectEngine<Real, Exec>::DirectEngine() {
  if constexpr (!runs_on_host<Exec>) gpu_kernel = launch_built_in_lists<Exec, Real>;
}

template <class Real, class Exec>
void DirectEngine<Real, Exec>::rebuild(const Exec& exec, const InteractionTypes& types) {
  types.validate();
  if (runs_on_host<Exec>) require_cpu_features();
  InteractionTypes converted = types;
  const LengthUnit unit = convert_lengths(converted);
  ParameterRows rows(types.coulomb_constant, types.correction_maps, types.tabulated_functions,
                     unit.scale);
  std::array<TypeRows, potential_count> placed;
  for (const TypeTable& table : converted.tables)
    placed[int(table.potential)] = append_types(table, rows);
  this->assign(exec, rows, unit, [&] { types_ = placed; });
}

template <class Real, class Exec>
KernelList DirectEngine<Real, Exec>::checked_list(int index, const InteractionKind& kind,
                                                  const Field& atoms, const Field& types) {
  const std::int64_t count = atoms.impl_shape().extents[0];
  SUNDOG_IMPL_REQUIRE(count <= BondedTopology::max_interactions, "list ", index, " has ", count,
                      " interactions; the limit is ", BondedTopology::max_interactions);
  KernelList list = {};
  try {
    ArgumentChecks<Exec> checks;
    list.atoms = checks.template input<int, 2>("atoms", atoms, count, kind.atoms);
    checks.template input<int, 1>("types", types, count);
  } catch (const Error& error) {
    fail(error.cause(), ", in list ", index, " (", name_of(kind.term), ')');
  }
  list.types = strided_of<const int, 2>(types);
  list.count = int(count);
  list.index = index;
  list.kind = kind;
  const int most_rounds = std::max(1, list_slots_per_lane<Real> / kind.atoms);
  constexpr int lanes_at_once = 512 * direct_team_width;  // on a large GPU
  list.team_share = std::min(most_rounds, list.count / lanes_at_once + 1) * direct_team_width;
  return list;
}

template <class Real, class Exec>
const std::vector<KernelList>& DirectEngine<Real, Exec>::checked_lists(const DirectList* lists,
                                                                       std::size_t count) {
  checked_.clear();
  for (std::size_t index = 0; index < count; ++index) {
    const auto& [potential, atoms, types] = lists[index];
    const KernelList list =
        checked_list(int(index), InteractionKind::of(potential, false), atoms, types);
    if (list.count > 0) checked_.push_back(list);
  }
  return checked_;
}

template <class Real, class Exec>
void DirectEngine<Real, Exec>::bind(const Exec& exec, const std::vector<KernelList>& lists,
                                    std::int64_t rows) {
  SUNDOG_IMPL_REQUIRE(rows >= 0 && rows <= BondedTopology::max_atoms, "there are ", rows,
                      " rows; the limit is ", BondedTopology::max_atoms);
  SUNDOG_IMPL_REQUIRE(!is_capturing(exec),
                      "it waits for the device, so it cannot be captured in a graph");
  bound_.assign(exec, lists, int(rows), gpu_kernel != nullptr);
}

template <class Real, class Exec>
DirectArguments<Real> DirectEngine<Real, Exec>::begin_call(const Exec& exec, const Field& positions,
                                                           const Box& box, const Field& forces,
                                                           const DirectBondedOptions& options,
                                                           bool has_restraints, bool is_bound) {
  const std::int64_t rows = is_bound ? bound_.rows()
                                     : std::min<std::int64_t>(positions.impl_shape().extents[0],
                                                              std::numeric_limits<int>::max());
  const std::int64_t owned = options.owned_atoms.value_or(rows);
  SUNDOG_IMPL_REQUIRE(owned >= 0 && owned <= rows, "owned_atoms is ", owned, ", but ",
                      is_bound ? "the binding" : named(positions, "positions"), " has ", rows,
                      " rows");
  SUNDOG_IMPL_REQUIRE(!options.shift_forces || !options.owned_atoms,
                      "shift forces need the forces on all atoms, not on owned_atoms alone");
  ArgumentChecks<Exec> checks;
  DirectArguments<Real> arguments = {
      this->prepare(checks, positions, box, forces, options, rows, owned, has_restraints),
      int(rows), int(owned), options.energies_and_virial, options.shift_forces};
  if (options.atom_energies)
    arguments.atom_energies = checks.output("atom_energies", options.atom_energies, owned, 0);
  if (options.atom_virials)
    arguments.atom_virials =
        checks.output("atom_virials", options.atom_virials, owned, virial_sums);
  if (is_bound) arguments.bound = bound_.teams();
  this->begin(exec, options, arguments.call);
  return arguments;
}

template <class Real, class Exec>
void DirectEngine<Real, Exec>::add_forces(const Exec& exec, const std::vector<KernelList>& lists,
                                          const Field& positions, const Box& box,
                                          const Field& forces, const DirectBondedOptions& options,
                                          bool is_bound) {
  with_types_ = lists;
  bool has_restraints = false;
  for (KernelList& list : with_types_) {
    const TypeRows& rows = types_[int(list.kind.potential)];
    SUNDOG_IMPL_REQUIRE(rows.count > 0, "list ", list.index, " is of ", name_of(list.kind.term),
                        ", of which the plan has no types");
    list.type_count = rows.count;
    list.first_row = rows.first_row;
    list.row_quads = rows.row_quads;
    list.kind.perturbed = rows.perturbed;
    has_restraints |= list.kind.atoms == 1;
  }
  const DirectArguments<Real> arguments =
      begin_call(exec, positions, box, forces, options, has_restraints, is_bound);
  const ChunkFormula<Real> formula = {&evaluate_built_in<Real>};
  if (!gpu_kernel)
    return run_on_host(exec, arguments, with_types_.data(), with_types_.size(), formula);
  gpu_kernel(exec, arguments, with_types_);
  bound_.add_subtotals(exec, arguments);
}

template <class Real, class Exec>
void DirectEngine<Real, Exec>::run_on_host(const Exec& exec, const DirectArguments<Real>& arguments,
                                           const KernelList* lists, std::size_t count,
                                           const ChunkFormula<Real>& formula) {
  if constexpr (runs_on_host<Exec>) threads_.run(exec, arguments, lists, count, formula);
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(DirectEngine)

}  // namespace Sundog::Impl
