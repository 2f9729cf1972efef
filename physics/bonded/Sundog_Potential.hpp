#pragma once

#include <cstdint>
#include <vector>

namespace Sundog {

/// Angles are in radians. A dihedral is 0 for cis and has IUPAC's sign. Later releases append.
enum class Potential : std::uint8_t {
  harmonic_bond,       ///< 2 atoms; b0, k: k/2 (r - b0)^2
  harmonic_angle,      ///< 3 atoms; theta0, k: k/2 (theta - theta0)^2
  urey_bradley,        ///< 3 atoms; theta0, k, r0, k13: the same, plus k13/2 (r13 - r0)^2
  proper_dihedral,     ///< 4 atoms; phase, k, n: k (1 + cos(n phi - phase)), n a whole number
  ryckaert_bellemans,  ///< 4 atoms; c0 to c5: the sum of cp cos^p(phi - pi)
  periodic_improper,   ///< as proper_dihedral, summed apart
  harmonic_improper,   ///< 4 atoms; phi0, k: k/2 (phi - phi0)^2, the difference in [-pi, pi)
  pair_14,             ///< 2 atoms; c6, c12, qq: c12/r^12 - c6/r^6 + coulomb_constant qq/r

  gromos_bond,    ///< 2 atoms; b0, k: k/4 (r^2 - b0^2)^2
  harmonic_link,  ///< as harmonic_bond, summed apart
  morse_bond,     ///< 2 atoms; b0, D, beta: D (1 - exp(-beta (r - b0)))^2
  cubic_bond,     ///< 2 atoms; b0, k, kc: k (r - b0)^2 (1 + kc (r - b0))
  fene_bond,      ///< 2 atoms; bm, k: -k/2 bm^2 ln(1 - r^2 / bm^2)

  cosine_angle,      ///< 3 atoms; theta0, k: k/2 (cos theta - cos theta0)^2
  restricted_angle,  ///< 3 atoms; theta0, k: the same, over sin^2 theta
  quartic_angle,     ///< 3 atoms; theta0, c0 to c4: the sum of cp (theta - theta0)^p
  linear_angle,      ///< 3 atoms; a, k: k/2 |a r_ij + (1 - a) r_kj|^2

  fourier_dihedral,     ///< 4 atoms; f1 to f4: the sum of fn/2 (1 - (-1)^n cos(n phi))
  restricted_dihedral,  ///< 4 atoms; phi0, k: k/2 (cos phi - cos phi0)^2 / sin^2 phi
  bending_torsion,  ///< 4 atoms; k, a0 to a4: k sin^3 of both angles, times the sum of ap cos^p phi
  cmap,             ///< 5 atoms; the index of a CorrectionMap
  position_restraint,  ///< 1 atom; kx, ky, kz: the sum of k/2 (x - X)^2

  kremer_grest_bond,   ///< 2 atoms; bm, k, epsilon, sigma: a FENE bond, plus the WCA repulsion
  class2_bond,         ///< 2 atoms; b0, k2, k3, k4: the sum of kp (r - b0)^p
  kratky_porod_angle,  ///< 3 atoms; k: k (1 + cos theta)
  /// 3 atoms; theta0, k2, k3, k4, m, a1, a2, n1, n2, b1, b2. With d = theta - theta0: the sum of
  /// kp d^p, plus m (r1 - a1) (r2 - a2), plus (n1 (r1 - b1) + n2 (r2 - b2)) d
  class2_angle,
  unsigned_improper,  ///< 4 atoms; phi0, k: k/2 (|phi| - phi0)^2

  tabulated_bond,      ///< 2 atoms; the index of a TabulatedFunction f, k: k f(r)
  tabulated_link,      ///< as tabulated_bond, summed apart
  tabulated_angle,     ///< 3 atoms; the same of theta
  tabulated_dihedral,  ///< 4 atoms; the same of phi
  cross_bond_bond,     ///< 3 atoms; a1, a2, k: k (r1 - a1) (r2 - a2)
  cross_bond_angle,    ///< 3 atoms; a1, a2, a13, k: k (r13 - a13) (r1 - a1 + r2 - a2)

  polarization,             ///< 2 atoms; k: k/2 r^2
  anharmonic_polarization,  ///< 2 atoms; k, cut, k4: the same, plus k4 (r - cut)^4 beyond the cut
  /// 4 atoms, a core and its shell twice; c, a. Each of the four distances between the two dipoles
  /// adds c/r (1 - (1 + a r/2) exp(-a r)), with a minus sign between a core and a shell.
  thole_polarization,
  /// 5 atoms: O, H, H, a site and its shell; kx, ky, kz, the H-H distance. A spring whose constants
  /// differ along the water's axes. As in GROMACS, only the last two atoms feel it.
  water_polarization,

  /// 2 atoms; low, up1, up2, k: harmonic below low and from up1 to up2, and linear beyond
  restraint_bond,
  /// 2 atoms; low, up1, up2, k, pairs, place, is_conservative. The same of one distance for several
  /// pairs, (sum of r^-6)^(-1/6). They are adjacent in their list, and `place` counts them from 0.
  distance_restraint,
  angle_restraint,     ///< 4 atoms; theta0, k, n: k (1 - cos(n (theta - theta0))), of r_ji and r_lk
  angle_restraint_z,   ///< 2 atoms; the same of r_ji and the z axis
  dihedral_restraint,  ///< 4 atoms; phi0, width, k: k/2 (|phi - phi0| - width)^2 beyond the width
  /// 1 atom; geometry, radius, k: k/2 (d - |radius|)^2 outside, or inside if the radius is negative
  flat_bottomed_restraint,
};

inline constexpr int potential_count = int(Potential::flat_bottomed_restraint) + 1;

int atoms_per_interaction(Potential potential);
int parameters_per_interaction(Potential potential);

/// Whether its parameters can differ between the states A and B of a free-energy calculation.
bool has_state_b(Potential potential);

/// The parts of the energy. A pair adds to two, and every other potential to one. Later releases
/// append.
enum class Term : std::uint8_t {
  bond,
  angle,
  urey_bradley,
  proper_dihedral,
  ryckaert_bellemans,
  periodic_improper,
  harmonic_improper,
  lennard_jones_14,
  coulomb_14,
  gromos_bond,
  harmonic_link,
  morse_bond,
  cubic_bond,
  fene_bond,
  cosine_angle,
  restricted_angle,
  quartic_angle,
  linear_angle,
  fourier_dihedral,
  restricted_dihedral,
  bending_torsion,
  cmap,
  position_restraint,
  custom,  ///< of a CustomBondedPlan
  kremer_grest_bond,
  class2_bond,
  kratky_porod_angle,
  class2_angle,
  unsigned_improper,
  tabulated_bond,
  tabulated_link,
  tabulated_angle,
  tabulated_dihedral,
  cross_bond_bond,
  cross_bond_angle,
  polarization,
  anharmonic_polarization,
  thole_polarization,
  water_polarization,
  restraint_bond,
  distance_restraint,
  angle_restraint,
  angle_restraint_z,
  dihedral_restraint,
  flat_bottomed_restraint,
};

inline constexpr int term_count = int(Term::flat_bottomed_restraint) + 1;

/// For a pair, the first of its two terms.
Term term_of(Potential potential);

/// Such as "Proper_Dih". A term that GROMACS has too has its name there.
const char* name_of(Term term);

/// Energies on a periodic grid of two consecutive dihedrals, both of which start at -pi.
struct CorrectionMap {
  static constexpr int max_points = 360;

  int points = 0;                ///< along each dihedral; even
  std::vector<double> energies;  ///< [first dihedral][second dihedral]
};

/// A function on evenly spaced points, with a cubic between each two. A bond's starts at 0, an
/// angle's runs from 0 to pi, and a dihedral's from -pi to pi.
struct TabulatedFunction {
  static constexpr int max_points = 1 << 22;

  std::vector<double> coordinates, values;
  std::vector<double> slopes = {};  ///< if empty, those of a spline through the values
};

}  // namespace Sundog
