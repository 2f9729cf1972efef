#pragma once

// What grompp does to a molecule after it has read it, in this order.

#include <Sundog_GromacsFiles.hpp>
#include <impl/base/Sundog_Text.hpp>
#include <impl/model/Sundog_Interactions.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace Sundog::Impl {

using AtomPair = std::pair<int, int>;  // the lower first
using PairLengths = std::map<AtomPair, double>;

inline AtomPair pair_of(int a, int b) { return std::minmax(a, b); }

/// A site whose line has no parameters.
struct UnsetSite {
  std::size_t index;
  bool is_mirrored;  // by a negative function
  SourceLine where;
};

/// A molecule as its lines give it.
struct RawMolecule : MoleculeType {
  std::vector<std::string> type_names = {};
  std::vector<char> initials = {};  // of the atoms' names, in upper case
  PairLengths constraints = {};     // a length is NaN if it is not known
  std::vector<UnsetSite> unset_sites = {};
};

/// The potentials that grompp counts as a chemical bond's or angle's, in its order.
inline constexpr Potential bond_potentials[] = {Potential::harmonic_bond, Potential::gromos_bond,
                                                Potential::morse_bond, Potential::cubic_bond};
inline constexpr Potential angle_potentials[] = {
    Potential::harmonic_angle, Potential::cosine_angle, Potential::restricted_angle,
    Potential::linear_angle,   Potential::urey_bradley, Potential::quartic_angle};

/// Calls is_removed(interaction) for those of some potentials, in their order.
template <class Potentials, class IsRemoved>
void remove_interactions(MoleculeType& molecule, const Potentials& potentials,
                         const IsRemoved& is_removed) {
  for (const Potential potential : potentials) {
    for (InteractionList& list : molecule.lists) {
      if (list.potential != potential) continue;
      InteractionList kept{potential};
      for_each_interaction(list, [&](const Interaction& term) {
        if (!is_removed(term)) kept.add(term.atoms, term.parameters, term.parameters_b);
      });
      list = std::move(kept);
    }
  }
  const auto is_empty = [](const InteractionList& list) { return list.atoms.empty(); };
  molecule.lists.erase(std::remove_if(molecule.lists.begin(), molecule.lists.end(), is_empty),
                       molecule.lists.end());
}

/// The lengths at rest of the bonds, and of the constraints between other atoms.
PairLengths lengths_in(const RawMolecule& molecule);

void turn_into_constraints(Constraints which, RawMolecule& molecule);

/// Of a bond between two types of atom, in kJ/mol.
struct DissociationEnergy {
  std::string first, second;
  double energy;
};

/// Those of the file if it exists, and otherwise GROMACS's.
std::vector<DissociationEnergy> dissociation_energies(const std::string& path);
void turn_into_morse_bonds(const std::vector<DissociationEnergy>& energies, RawMolecule& molecule);

/// From the lengths and angles at rest around each.
void derive_site_parameters(RawMolecule& molecule);

/// Those that grompp takes to be constant, because of a site. The sites must be valid.
void remove_constant_terms(RawMolecule& molecule);

}  // namespace Sundog::Impl
