#include <io/grompp/Sundog_RawMolecule.hpp>

#include <cmath>

namespace Sundog::Impl {

PairLengths lengths_in(const RawMolecule& molecule) {
  PairLengths lengths;
  for (const Potential potential : bond_potentials) {
    for_each_interaction(molecule, [&](const Interaction& bond) {
      if (bond.potential == potential)
        lengths.emplace(pair_of(bond.atoms[0], bond.atoms[1]), bond.parameters[0]);
    });
  }
  lengths.insert(molecule.constraints.begin(), molecule.constraints.end());
  return lengths;
}

void turn_into_constraints(Constraints which, RawMolecule& molecule) {
  if (which == Constraints::none) return;
  const auto hydrogens_in = [&](const Interaction& term) {
    return std::count_if(term.atoms, term.atoms + term.atom_count,
                         [&](int atom) { return molecule.initials[atom] == 'H'; });
  };
  if (which == Constraints::h_angles || which == Constraints::all_angles) {
    const PairLengths lengths = lengths_in(molecule);
    remove_interactions(molecule, angle_potentials, [&](const Interaction& angle) {
      const int* atoms = angle.atoms;
      const int least_hydrogens = which == Constraints::all_angles     ? 0
                                  : molecule.initials[atoms[1]] == 'O' ? 1
                                                                       : 2;
      const auto first = lengths.find(pair_of(atoms[0], atoms[1]));
      const auto second = lengths.find(pair_of(atoms[2], atoms[1]));
      if (hydrogens_in(angle) < least_hydrogens || first == lengths.end() ||
          second == lengths.end())
        return false;
      const double a = first->second;
      const double b = second->second;
      molecule.constraints.emplace(
          pair_of(atoms[0], atoms[2]),
          std::sqrt(a * a + b * b - 2 * a * b * std::cos(angle.parameters[0])));
      return true;
    });
  }
  remove_interactions(molecule, bond_potentials, [&](const Interaction& bond) {
    if (which == Constraints::h_bonds && hydrogens_in(bond) == 0) return false;
    molecule.constraints.emplace(pair_of(bond.atoms[0], bond.atoms[1]), bond.parameters[0]);
    return true;
  });
}

}  // namespace Sundog::Impl
