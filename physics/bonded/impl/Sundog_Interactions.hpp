#pragma once

#include <Sundog_BondedTopology.hpp>

#include <cstddef>
#include <cstdint>

namespace Sundog::Impl {

/// One row of an InteractionList.
struct Interaction {
  Potential potential;
  int atom_count;
  const int* atoms;
  const double* parameters;
};

/// For a pair, the first of its two terms.
Term term_of(Potential potential);

template <class Visit>
void for_each_interaction(const MoleculeType& molecule, const Visit& visit) {
  for (const InteractionList& list : molecule.lists) {
    const int atoms = atoms_per_interaction(list.potential);
    const int parameters = parameters_per_interaction(list.potential);
    for (std::size_t i = 0, count = list.size(); i < count; ++i) {
      visit(Interaction{list.potential, atoms, &list.atoms[i * atoms],
                        &list.parameters[i * parameters]});
    }
  }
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

}  // namespace Sundog::Impl
