#include <io/Sundog_GromacsText.hpp>
#include <io/top/Sundog_TopFunctions.hpp>

namespace Sundog::Impl {
namespace {

constexpr struct {
  const char* name;
  int atoms;
} sections[] = {{"bonds", 2},
                {"angles", 3},
                {"dihedrals", 4},
                {"constraints", 2},
                {"polarization", 2},
                {"thole_polarization", 4},
                {"water_polarization", 5},
                {"position_restraints", 1},
                {"distance_restraints", 2},
                {"angle_restraints", 4},
                {"angle_restraints_z", 2},
                {"dihedral_restraints", 4}};

}  // namespace

const char* name_of(BondedSection section) { return sections[int(section)].name; }
int atoms_in(BondedSection section) { return sections[int(section)].atoms; }

std::optional<BondedSection> find_section(std::string_view key) {
  for (std::size_t s = 0; s < std::size(sections); ++s) {
    if (key == keyword_of(sections[s].name)) return BondedSection(s);
  }
  return std::nullopt;
}

const TopFunction& find_function(BondedSection section, int number, const SourceLine& where) {
  using S = BondedSection;
  using P = Potential;
  using F = TopFunction;
  constexpr unsigned angle = F::degrees | F::dropped_if_zero;
  constexpr unsigned periodic = F::degrees | F::dropped_without_k;
  static constexpr TopFunction functions[] = {
      {S::bonds, 1, P::harmonic_bond},
      {S::bonds, 2, P::gromos_bond},
      {S::bonds, 3, P::morse_bond},
      {S::bonds, 4, P::cubic_bond},
      {S::bonds, 6, P::harmonic_link},
      {S::bonds, 7, P::fene_bond},
      {S::bonds, 8, P::tabulated_bond},
      {S::bonds, 9, P::tabulated_link},
      {S::bonds, 10, P::restraint_bond, F::dropped_if_zero},
      {S::angles, 1, P::harmonic_angle, angle},
      {S::angles, 2, P::cosine_angle, angle},
      {S::angles, 3, P::cross_bond_bond},
      {S::angles, 4, P::cross_bond_angle},
      {S::angles, 5, P::urey_bradley, angle},
      {S::angles, 6, P::quartic_angle, angle},
      {S::angles, 8, P::tabulated_angle},
      {S::angles, 9, P::linear_angle, F::dropped_if_zero},
      {S::angles, 10, P::restricted_angle, angle | F::ignores_state_b},
      {S::dihedrals, 1, P::proper_dihedral, periodic},
      {S::dihedrals, 2, P::harmonic_improper, angle},
      {S::dihedrals, 3, P::ryckaert_bellemans, F::dropped_if_zero},
      {S::dihedrals, 4, P::periodic_improper, periodic},
      {S::dihedrals, 5, P::fourier_dihedral, F::dropped_if_zero},
      {S::dihedrals, 8, P::tabulated_dihedral},
      {S::dihedrals, 9, P::proper_dihedral, periodic},
      {S::dihedrals, 10, P::restricted_dihedral, F::degrees | F::ignores_state_b},
      {S::dihedrals, 11, P::bending_torsion, F::ignores_state_b},
      {S::polarization, 1, P::polarization},
      {S::polarization, 2, P::anharmonic_polarization},
      {S::thole_polarization, 1, P::thole_polarization, 0, 3},
      {S::water_polarization, 1, P::water_polarization, 0, 6},
      {S::position_restraints, 1, P::position_restraint, F::dropped_if_zero},
      {S::position_restraints, 2, P::flat_bottomed_restraint, F::dropped_if_zero},
      {S::distance_restraints, 1, P::distance_restraint, F::dropped_if_zero, 6},
      {S::angle_restraints, 1, P::angle_restraint, periodic},
      {S::angle_restraints_z, 1, P::angle_restraint_z, periodic},
      {S::dihedral_restraints, 1, P::dihedral_restraint, angle | F::more_degrees},
  };
  // GROMACS does not look at the number in a section that has only one function.
  const bool has_one = section >= S::thole_polarization && section != S::position_restraints;
  for (const TopFunction& function : functions) {
    if (function.section == section && (has_one || function.number == number)) return function;
  }
  where.fail("there is no function ", number, " in [ ", name_of(section), " ]");
}

}  // namespace Sundog::Impl
