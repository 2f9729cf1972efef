#pragma once

#include <Sundog_Box.hpp>
#include <Sundog_Potential.hpp>
#include <impl/base/Sundog_Inline.hpp>

#include <array>

namespace Sundog {

/// The periodic shifts of GROMACS: -2 to 2 times the box vector a, and -1 to 1 times b and c.
inline constexpr int shift_count = 45;
SUNDOG_IMPL_INLINE constexpr int shift_index(int a, int b, int c) {
  return 5 * (3 * (c + 1) + b + 1) + a + 2;
}

/// What was not asked for is zero.
struct BondedResults {
  std::array<double, term_count> energies = {};
  Matrix3 virial = {};  ///< -1/2 sum of r (x) F, as in GROMACS; LAMMPS's is -2 times this
  double dvdl = 0;      ///< the slope of the total energy by lambda, and all its components alike

  /// The forces on atoms that were shifted to lie beside the second atom of their interaction, by
  /// shift_index. The entry of no shift stays zero.
  std::array<Vector3, shift_count> shift_forces = {};

  double energy(Term term) const { return energies[int(term)]; }

  double total_energy() const {
    double total = 0;
    for (const double energy : energies) total += energy;
    return total;
  }
};

}  // namespace Sundog
