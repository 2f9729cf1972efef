#pragma once

#include <Sundog_BondedTopology.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace Sundog::Impl {

inline constexpr int max_interaction_atoms = 5;
inline constexpr int max_parameters = 11;

/// Keeps the energy of a restricted angle or dihedral finite where its sine vanishes.
inline constexpr double least_restricted_sine2 = 1e-12;

/// Of 1 - r^2 / bm^2.
inline constexpr double least_kremer_grest_slack = 0.1;

/// The parameters of a distance restraint that tie its pairs together.
struct RestraintPairs {
  enum { count = 4, place = 5 };
};

/// One row of an InteractionList.
struct Interaction {
  Potential potential;
  int atom_count;
  const int* atoms;
  const double* parameters;
  const double* parameters_b;  // null unless they differ
};

inline bool is_periodic(Potential potential) {
  return potential == Potential::proper_dihedral || potential == Potential::periodic_improper;
}

inline bool is_tabulated(Potential potential) {
  return potential >= Potential::tabulated_bond && potential <= Potential::tabulated_dihedral;
}

template <class Visit>
void for_each_interaction(const InteractionList& list, const Visit& visit) {
  const int atoms = atoms_per_interaction(list.potential);
  const int parameters = parameters_per_interaction(list.potential);
  for (std::size_t i = 0, count = list.size(); i < count; ++i) {
    const double* a = &list.parameters[i * parameters];
    const double* b = list.parameters_b.empty() ? nullptr : &list.parameters_b[i * parameters];
    if (b != nullptr && std::equal(a, a + parameters, b)) b = nullptr;
    visit(Interaction{list.potential, atoms, &list.atoms[i * atoms], a, b});
  }
}

template <class Visit>
void for_each_interaction(const MoleculeType& molecule, const Visit& visit) {
  for (const InteractionList& list : molecule.lists) for_each_interaction(list, visit);
}

/// Calls visit(molecule type) once for each that the system has, and for the intermolecular one.
template <class Topology, class Visit>
void for_each_used_type(Topology& topology, const Visit& visit) {
  std::vector<bool> is_done(topology.molecule_types.size());
  for (const auto& [type, count] : topology.molecules) {
    if (count == 0 || is_done[type]) continue;
    is_done[type] = true;
    visit(topology.molecule_types[type]);
  }
  visit(topology.intermolecular);
}

/// Calls visit(index of the type, first atom) for every molecule that has atoms.
template <class Visit>
void for_each_molecule(const BondedTopology& topology, const Visit& visit) {
  int first_atom = 0;
  for (const auto& [type, count] : topology.molecules) {
    const int atoms = topology.molecule_types[type].atom_count;
    for (std::int64_t copy = 0; atoms > 0 && copy < count; ++copy, first_atom += atoms) {
      visit(type, first_atom);
    }
  }
}

/// Calls visit(interaction, first atom of its molecule) throughout the system.
template <class Visit>
void for_each_interaction(const BondedTopology& topology, const Visit& visit) {
  const auto visit_all = [&](const MoleculeType& molecule, int first_atom) {
    for_each_interaction(molecule, [&](const Interaction& term) { visit(term, first_atom); });
  };
  for_each_molecule(topology, [&](int type, int first_atom) {
    visit_all(topology.molecule_types[type], first_atom);
  });
  visit_all(topology.intermolecular, 0);
}

}  // namespace Sundog::Impl
