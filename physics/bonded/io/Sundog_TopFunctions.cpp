#include <io/Sundog_TopFunctions.hpp>

namespace Sundog::Impl {

const char* name_of(BondedSection section) {
  constexpr const char* names[] = {"position_restraints", "bonds", "angles", "dihedrals"};
  return names[int(section) - 1];
}

const TopFunction& find_function(BondedSection section, int number, const SourceLine& where) {
  using S = BondedSection;
  using P = Potential;
  constexpr bool degrees = true;
  constexpr bool ignores_state_b = true;
  static constexpr TopFunction functions[] = {
      {S::bonds, 1, P::harmonic_bond},
      {S::bonds, 2, P::gromos_bond},
      {S::bonds, 3, P::morse_bond},
      {S::bonds, 4, P::cubic_bond},
      {S::bonds, 6, P::harmonic_link},
      {S::bonds, 7, P::fene_bond},
      {S::bonds, 8, {}},
      {S::bonds, 9, {}},
      {S::bonds, 10, {}},
      {S::angles, 1, P::harmonic_angle, degrees},
      {S::angles, 2, P::cosine_angle, degrees},
      {S::angles, 3, {}},
      {S::angles, 4, {}},
      {S::angles, 5, P::urey_bradley, degrees},
      {S::angles, 6, P::quartic_angle, degrees},
      {S::angles, 8, {}},
      {S::angles, 9, P::linear_angle},
      {S::angles, 10, P::restricted_angle, degrees, ignores_state_b},
      {S::dihedrals, 1, P::proper_dihedral, degrees},
      {S::dihedrals, 2, P::harmonic_improper, degrees},
      {S::dihedrals, 3, P::ryckaert_bellemans},
      {S::dihedrals, 4, P::periodic_improper, degrees},
      {S::dihedrals, 5, P::fourier_dihedral},
      {S::dihedrals, 8, {}},
      {S::dihedrals, 9, P::proper_dihedral, degrees},
      {S::dihedrals, 10, P::restricted_dihedral, degrees, ignores_state_b},
      {S::dihedrals, 11, P::bending_torsion, !degrees, ignores_state_b},
      {S::position_restraints, 1, P::position_restraint},
      {S::position_restraints, 2, {}},
  };
  for (const TopFunction& function : functions) {
    if (function.section == section && function.number == number) return function;
  }
  where.fail("there is no function ", number, " in [ ", name_of(section), " ]");
}

}  // namespace Sundog::Impl
