#include <Sundog_BondedTopology.hpp>
#include <impl/Sundog_Interactions.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Text.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

namespace Sundog {
namespace {

struct PotentialFacts {
  int atoms, parameters;
  Term term;
};

const PotentialFacts& facts_of(Potential potential) {
  static constexpr PotentialFacts table[] = {
      {2, 2, Term::bond},
      {3, 2, Term::angle},
      {3, 4, Term::urey_bradley},
      {4, 3, Term::proper_dihedral},
      {4, 6, Term::ryckaert_bellemans},
      {4, 3, Term::periodic_improper},
      {4, 2, Term::harmonic_improper},
      {2, 3, Term::lennard_jones_14},
  };
  SUNDOG_IMPL_REQUIRE(std::size_t(potential) < std::size(table), int(potential),
                      " is not a Sundog::Potential");
  return table[int(potential)];
}

void validate_interaction(const Impl::Interaction& interaction, const MoleculeType& molecule,
                          std::vector<int>& uses) {
  const auto name = [&] {
    std::string text =
        Impl::concatenate("molecule type ", Impl::quote(molecule.name), ", ",
                          name_of(Impl::term_of(interaction.potential)), " on atoms");
    for (int a = 0; a < interaction.atom_count; ++a) {
      text += Impl::concatenate(' ', interaction.atoms[a]);
    }
    return text + ": ";
  };
  for (int a = 0; a < interaction.atom_count; ++a) {
    const int atom = interaction.atoms[a];
    SUNDOG_IMPL_REQUIRE(atom >= 0 && atom < molecule.atom_count, name(), "atom ", atom,
                        " is outside [0, ", molecule.atom_count, ')');
    SUNDOG_IMPL_REQUIRE(std::count(interaction.atoms, interaction.atoms + a, atom) == 0, name(),
                        "atom ", atom, " is repeated");
    SUNDOG_IMPL_REQUIRE(++uses[atom] <= BondedTopology::max_interactions_per_atom, name(), "atom ",
                        atom, " is in more than ", BondedTopology::max_interactions_per_atom,
                        " interactions");
  }
  for (int p = 0; p < parameters_per_interaction(interaction.potential); ++p) {
    SUNDOG_IMPL_REQUIRE(std::isfinite(interaction.parameters[p]), name(), "parameter ", p, " is ",
                        interaction.parameters[p]);
  }
  if (interaction.potential == Potential::proper_dihedral ||
      interaction.potential == Potential::periodic_improper) {
    const double n = interaction.parameters[2];
    SUNDOG_IMPL_REQUIRE(n == std::trunc(n) && std::abs(n) <= BondedTopology::max_multiplicity,
                        name(), "the multiplicity ", n, " is not a whole number within +-",
                        BondedTopology::max_multiplicity);
  }
}

void validate_molecule(const MoleculeType& molecule) {
  SUNDOG_IMPL_REQUIRE(molecule.atom_count >= 0 && molecule.atom_count <= BondedTopology::max_atoms,
                      "molecule type ", Impl::quote(molecule.name), " has ", molecule.atom_count,
                      " atoms; the limit is ", BondedTopology::max_atoms);
  for (const InteractionList& list : molecule.lists) {
    const PotentialFacts& facts = facts_of(list.potential);
    SUNDOG_IMPL_REQUIRE(list.atoms.size() == list.size() * facts.atoms &&
                            list.parameters.size() == list.size() * facts.parameters,
                        "molecule type ", Impl::quote(molecule.name), ", ", name_of(facts.term),
                        ": ", list.atoms.size(), " atoms and ", list.parameters.size(),
                        " parameters are not rows of ", facts.atoms, " and ", facts.parameters);
  }
  std::vector<int> uses(molecule.atom_count);
  Impl::for_each_interaction(molecule, [&](const Impl::Interaction& interaction) {
    validate_interaction(interaction, molecule, uses);
  });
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
  return sum_over_molecules(topology, [&](const MoleculeType& molecule) {
    std::size_t count = 0;
    for (const InteractionList& list : molecule.lists) count += counts(list) ? list.size() : 0;
    return count;
  });
}

double count_interactions(const BondedTopology& topology) {
  return count_interactions(topology, [](const InteractionList&) { return true; });
}

double count_atoms(const BondedTopology& topology) {
  return sum_over_molecules(topology, [](const MoleculeType& type) { return type.atom_count; });
}

}  // namespace

int atoms_per_interaction(Potential potential) { return facts_of(potential).atoms; }
int parameters_per_interaction(Potential potential) { return facts_of(potential).parameters; }
Term Impl::term_of(Potential potential) { return facts_of(potential).term; }

const char* name_of(Term term) {
  static constexpr const char* names[term_count] = {"Bond",         "Angle",         "U-B",
                                                    "Proper_Dih",   "Ryckaert-Bell", "Per_Imp_Dih",
                                                    "Improper_Dih", "LJ-14",         "Coulomb-14"};
  SUNDOG_IMPL_REQUIRE(std::size_t(term) < std::size(names), int(term), " is not a Sundog::Term");
  return names[int(term)];
}

InteractionList& MoleculeType::list_of(Potential potential) {
  for (InteractionList& list : lists) {
    if (list.potential == potential) return list;
  }
  return lists.emplace_back(InteractionList{potential, {}, {}});
}

void MoleculeType::add(Potential potential, std::initializer_list<int> atoms,
                       std::initializer_list<double> parameters) {
  const PotentialFacts& facts = facts_of(potential);
  SUNDOG_IMPL_REQUIRE(
      int(atoms.size()) == facts.atoms && int(parameters.size()) == facts.parameters,
      "Sundog::MoleculeType::add: ", name_of(facts.term), " takes ", facts.atoms, " atoms and ",
      facts.parameters, " parameters, but got ", atoms.size(), " and ", parameters.size());
  InteractionList& list = list_of(potential);
  list.atoms.insert(list.atoms.end(), atoms);
  list.parameters.insert(list.parameters.end(), parameters);
}

void BondedTopology::validate() const {
  SUNDOG_IMPL_REQUIRE(std::isfinite(coulomb_constant), "the Coulomb constant is ",
                      coulomb_constant);
  for (const auto& [type, count] : molecules) {
    SUNDOG_IMPL_REQUIRE(std::size_t(type) < molecule_types.size() && count >= 0,
                        "the topology asks for ", count, " molecules of type ", type, ", and has ",
                        molecule_types.size(), " types");
  }
  SUNDOG_IMPL_REQUIRE(count_atoms(*this) <= max_atoms, "the topology has ", count_atoms(*this),
                      " atoms; the limit is ", max_atoms);
  SUNDOG_IMPL_REQUIRE(count_interactions(*this) <= max_interactions, "the topology has ",
                      count_interactions(*this), " interactions; the limit is ", max_interactions);
  for (const MoleculeType& molecule : molecule_types) validate_molecule(molecule);
}

std::int64_t BondedTopology::atom_count() const { return std::int64_t(count_atoms(*this)); }

std::int64_t BondedTopology::interaction_count() const {
  return std::int64_t(count_interactions(*this));
}

std::int64_t BondedTopology::interaction_count(Term term) const {
  const Term first = term == Term::coulomb_14 ? Term::lennard_jones_14 : term;
  return std::int64_t(count_interactions(
      *this, [&](const InteractionList& list) { return Impl::term_of(list.potential) == first; }));
}

double BondedResults::total_energy() const {
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

}  // namespace Sundog
