#include <impl/direct/Sundog_DirectEngine.hpp>
#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/kernels/Sundog_ListKernel_gpu.hpp>
#include <impl/model/Sundog_ParameterRows.hpp>
#include <impl/simd/Sundog_CpuFeatures.hpp>

#include <algorithm>
#include <limits>

namespace Sundog::Impl {
namespace {

struct BuiltInPotentials {
  static constexpr int most_atoms = max_interaction_atoms;
  static constexpr int most_lists = 12;

  template <class Accessor>
  SUNDOG_IMPL_INLINE void operator()(Accessor& accessor, const InteractionKind& kind) const {
    InteractionForces<Accessor>(accessor, kind).evaluate();
  }
};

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
void DirectEngine<Real, Exec>::rebuild(const Exec& exec, const InteractionTypes& types) {
  types.validate();
  if (runs_on_host<Exec> && !types.tables.empty()) require_cpu_features();
  InteractionTypes converted = types;
  const LengthUnit unit = convert_lengths(converted);
  ParameterRows rows(types.coulomb_constant, types.correction_maps);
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
  return list;
}

template <class Real, class Exec>
DirectArguments<Real> DirectEngine<Real, Exec>::begin_call(const Exec& exec, const Field& positions,
                                                           const Box& box, const Field& forces,
                                                           const DirectBondedOptions& options,
                                                           bool has_restraints) {
  const std::int64_t rows =
      std::min<std::int64_t>(positions.impl_shape().extents[0], std::numeric_limits<int>::max());
  const std::int64_t owned = options.owned_atoms.value_or(rows);
  SUNDOG_IMPL_REQUIRE(owned >= 0 && owned <= rows, "owned_atoms is ", owned, ", but ",
                      named(positions, "positions"), " has ", rows, " rows");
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
  this->begin(exec, options, arguments.call);
  return arguments;
}

template <class Real, class Exec>
void DirectEngine<Real, Exec>::add_forces(const Exec& exec, const DirectList* lists,
                                          std::size_t count, const Field& positions, const Box& box,
                                          const Field& forces, const DirectBondedOptions& options) {
  lists_.clear();
  bool has_restraints = false;
  for (std::size_t index = 0; index < count; ++index) {
    const auto& [potential, atoms, types] = lists[index];
    KernelList list = checked_list(int(index), InteractionKind::of(potential, false), atoms, types);
    if (list.count == 0) continue;
    const TypeRows& rows = types_[int(potential)];
    SUNDOG_IMPL_REQUIRE(rows.count > 0, "list ", index, " is of ", name_of(list.kind.term),
                        ", of which the plan has no types");
    list.type_count = rows.count;
    list.first_row = rows.first_row;
    list.row_quads = rows.row_quads;
    list.kind.perturbed = rows.perturbed;
    lists_.push_back(list);
    has_restraints |= list.kind.atoms == 1;
  }
  launch(exec, begin_call(exec, positions, box, forces, options, has_restraints));
}

template <class Real, class Exec>
void DirectEngine<Real, Exec>::launch(const Exec& exec,
                                      const DirectArguments<Real>& arguments) const {
  if constexpr (runs_on_host<Exec>) {
    if (arguments.suits_vector_lanes()) {
      const bool alone = exec.concurrency() == 1;
      for (const KernelList& list : lists_) {
        const Kokkos::RangePolicy<Exec> chunks(exec, 0,
                                               divide_up(list.count, host_chunk_interactions));
        Kokkos::parallel_for("Sundog::DirectBondedPlan::lists", chunks, [=](int chunk) {
          evaluate_chunk_on_host(arguments, list, chunk, alone);
        });
      }
      return;
    }
  }
  for (auto list = lists_.begin(); list != lists_.end();) {
    ListGroup<BuiltInPotentials::most_lists> group = {};
    while (list != lists_.end() && !group.is_full()) group.add(*list++);
    launch_lists_on_gpu<!runs_on_host<Exec>>(exec, arguments, group, BuiltInPotentials());
  }
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(DirectEngine)

}  // namespace Sundog::Impl
