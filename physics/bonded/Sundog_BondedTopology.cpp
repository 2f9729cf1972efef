#include <Sundog_BondedTopology.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/base/Sundog_Text.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <impl/model/Sundog_RestraintPairs.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>

#include <algorithm>
#include <unordered_map>

namespace Sundog {
namespace {

template <class Uses>
void validate_interaction(const Impl::Interaction& interaction, const MoleculeType& molecule,
                          const Impl::SharedTables& shared, Uses& uses) {
  const auto name = [&] {
    std::string text = Impl::concatenate("molecule type ", Impl::quote(molecule.name), ", ",
                                         name_of(term_of(interaction.potential)), " on atoms");
    for (int a = 0; a < interaction.atom_count; ++a) {
      text += Impl::concatenate(' ', interaction.atoms[a]);
    }
    return text + ": ";
  };
  for (int a = 0; a < interaction.atom_count; ++a) {
    const int atom = interaction.atoms[a];
    SUNDOG_IMPL_REQUIRE(atom >= 0 && atom < molecule.atom_count, name(), "atom ", atom,
                        " is outside [0, ", molecule.atom_count, ')');
    SUNDOG_IMPL_REQUIRE(std::count(interaction.atoms, interaction.atoms + a, atom) == 0 ||
                            Impl::facts_of(interaction.potential).may_repeat_atoms,
                        name(), "atom ", atom, " is repeated");
    SUNDOG_IMPL_REQUIRE(++uses[atom] <= BondedTopology::max_interactions_per_atom, name(), "atom ",
                        atom, " is in more than ", BondedTopology::max_interactions_per_atom,
                        " interactions");
  }
  const std::string fault = Impl::fault_in_parameters(interaction.potential, interaction.parameters,
                                                      interaction.parameters_b, shared);
  SUNDOG_IMPL_REQUIRE(fault.empty(), name(), fault);
}

void validate_molecule(const MoleculeType& molecule, const Impl::SharedTables& shared,
                       bool is_sparse) {
  SUNDOG_IMPL_REQUIRE(molecule.atom_count >= 0 && molecule.atom_count <= BondedTopology::max_atoms,
                      "molecule type ", Impl::quote(molecule.name), " has ", molecule.atom_count,
                      " atoms; the limit is ", BondedTopology::max_atoms);
  for (const InteractionList& list : molecule.lists) {
    const int atoms = atoms_per_interaction(list.potential);
    const int parameters = parameters_per_interaction(list.potential);
    const auto name = [&] {
      return Impl::concatenate("molecule type ", Impl::quote(molecule.name), ", ",
                               name_of(term_of(list.potential)), ": ");
    };
    SUNDOG_IMPL_REQUIRE(list.atoms.size() == list.size() * atoms &&
                            list.parameters.size() == list.size() * parameters,
                        name(), list.atoms.size(), " atoms and ", list.parameters.size(),
                        " parameters are not rows of ", atoms, " and ", parameters);
    SUNDOG_IMPL_REQUIRE(
        list.parameters_b.empty() || list.parameters_b.size() == list.parameters.size(), name(),
        "state A has ", list.parameters.size(), " parameters, but state B has ",
        list.parameters_b.size());
  }
  const auto validate_all = [&](auto uses) {
    Impl::for_each_interaction(molecule, [&](const Impl::Interaction& interaction) {
      validate_interaction(interaction, molecule, shared, uses);
    });
  };
  is_sparse ? validate_all(std::unordered_map<int, int>())
            : validate_all(std::vector<int>(molecule.atom_count));
  for (const InteractionList& list : molecule.lists) {
    const std::string fault =
        list.potential == Potential::distance_restraint ? Impl::fault_in_restraints(list) : "";
    SUNDOG_IMPL_REQUIRE(fault.empty(), "molecule type ", Impl::quote(molecule.name),
                        ", Dis_Rest: ", fault);
  }
  Impl::levels_of_sites(molecule);
}

/// In double, which is exact for any valid topology and cannot overflow for another.
template <class CountIn>
double sum_over_molecules(const BondedTopology& topology, const CountIn& count_in) {
  double sum = 0;
  for (const auto& [type, count] : topology.molecules) {
    sum += double(count) * double(count_in(topology.molecule_types.at(type)));
  }
  return sum;
}

template <class Counts>
double count_interactions(const BondedTopology& topology, const Counts& counts) {
  const auto count_in = [&](const MoleculeType& molecule) {
    std::size_t count = 0;
    for (const InteractionList& list : molecule.lists) count += counts(list) ? list.size() : 0;
    return double(count);
  };
  return sum_over_molecules(topology, count_in) + count_in(topology.intermolecular);
}

double count_interactions(const BondedTopology& topology) {
  return count_interactions(topology, [](const InteractionList&) { return true; });
}

double count_atoms(const BondedTopology& topology) {
  return sum_over_molecules(topology, [](const MoleculeType& type) { return type.atom_count; });
}

}  // namespace

void InteractionList::add(const int* new_atoms, const double* a, const double* b) {
  const int count = parameters_per_interaction(potential);
  if (b == nullptr) b = a;
  if (!parameters_b.empty() || !std::equal(a, a + count, b)) {
    if (parameters_b.empty()) parameters_b = parameters;
    parameters_b.insert(parameters_b.end(), b, b + count);
  }
  parameters.insert(parameters.end(), a, a + count);
  atoms.insert(atoms.end(), new_atoms, new_atoms + atoms_per_interaction(potential));
}

InteractionList& MoleculeType::list_of(Potential potential) {
  for (InteractionList& list : lists) {
    if (list.potential == potential) return list;
  }
  return lists.emplace_back(InteractionList{potential});
}

void MoleculeType::add(Potential potential, std::initializer_list<int> atoms,
                       std::initializer_list<double> parameters,
                       std::initializer_list<double> parameters_b) {
  const Impl::CallName call("Sundog::MoleculeType::add");
  const std::size_t atom_count = atoms_per_interaction(potential);
  const std::size_t count = parameters_per_interaction(potential);
  const bool has_b = parameters_b.size() > 0;
  SUNDOG_IMPL_REQUIRE(atoms.size() == atom_count && parameters.size() == count &&
                          (!has_b || parameters_b.size() == count),
                      name_of(term_of(potential)), " takes ", atom_count, " atoms and ", count,
                      " parameters, but got ", atoms.size(), " and ", parameters.size(), ", with ",
                      parameters_b.size(), " for state B");
  list_of(potential).add(atoms.begin(), parameters.begin(), has_b ? parameters_b.begin() : nullptr);
}

void BondedTopology::validate() const { impl_validate(max_atoms, max_interactions); }

void BondedTopology::impl_validate(std::int64_t most_atoms, std::int64_t most_interactions) const {
  const Impl::CallName call("Sundog::BondedTopology::validate");
  Impl::validate_shared_parameters(coulomb_constant, correction_maps, tabulated_functions);
  for (const auto& [type, count] : molecules) {
    SUNDOG_IMPL_REQUIRE(std::size_t(type) < molecule_types.size() && count >= 0,
                        "the topology asks for ", count, " molecules of type ", type, ", and has ",
                        molecule_types.size(), " types");
  }
  const double atoms = count_atoms(*this);
  SUNDOG_IMPL_REQUIRE(atoms <= double(most_atoms), "the topology has ", atoms,
                      " atoms; the limit is ", most_atoms);
  SUNDOG_IMPL_REQUIRE(count_interactions(*this) <= double(most_interactions), "the topology has ",
                      count_interactions(*this), " interactions; the limit is ", most_interactions);
  SUNDOG_IMPL_REQUIRE(intermolecular.atom_count <= atoms, "the intermolecular interactions span ",
                      intermolecular.atom_count, " atoms, but the topology has ", atoms);
  SUNDOG_IMPL_REQUIRE(
      intermolecular.virtual_sites.empty(),
      "a virtual site must be in a molecule type, not among the intermolecular interactions");
  const Impl::SharedTables shared = {correction_maps.size(), tabulated_functions};
  for (const MoleculeType& molecule : molecule_types) validate_molecule(molecule, shared, false);
  validate_molecule(intermolecular, shared, true);
}

std::int64_t BondedTopology::atom_count() const { return std::int64_t(count_atoms(*this)); }

std::int64_t BondedTopology::virtual_site_count() const {
  return std::int64_t(sum_over_molecules(
      *this, [](const MoleculeType& type) { return type.virtual_sites.size(); }));
}

std::int64_t BondedTopology::interaction_count() const {
  return std::int64_t(count_interactions(*this));
}

std::int64_t BondedTopology::interaction_count(Term term) const {
  const Term first = term == Term::coulomb_14 ? Term::lennard_jones_14 : term;
  return std::int64_t(count_interactions(
      *this, [&](const InteractionList& list) { return term_of(list.potential) == first; }));
}

}  // namespace Sundog
