#pragma once

#include <Sundog_Box.hpp>
#include <Sundog_Error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace Sundog {

/// Angles are in radians. A dihedral is 0 for cis and has IUPAC's sign.
enum class Potential {
  harmonic_bond,       ///< 2 atoms; b0, k: k/2 (r - b0)^2
  harmonic_angle,      ///< 3 atoms; theta0, k: k/2 (theta - theta0)^2
  urey_bradley,        ///< 3 atoms; theta0, k, r0, k13: the same, plus k13/2 (r13 - r0)^2
  proper_dihedral,     ///< 4 atoms; phase, k, n: k (1 + cos(n phi - phase)), n a whole number
  ryckaert_bellemans,  ///< 4 atoms; c0 to c5: the sum of cp cos^p(phi - pi)
  periodic_improper,   ///< as proper_dihedral, summed apart
  harmonic_improper,   ///< 4 atoms; phi0, k: k/2 (phi - phi0)^2, the difference in [-pi, pi)
  pair_14,             ///< 2 atoms; c6, c12, qq: c12/r^12 - c6/r^6 + coulomb_constant qq/r
};

int atoms_per_interaction(Potential potential);
int parameters_per_interaction(Potential potential);

/// The parts of the energy. A pair adds to two, and every other potential to one.
enum class Term {
  bond,
  angle,
  urey_bradley,
  proper_dihedral,
  ryckaert_bellemans,
  periodic_improper,
  harmonic_improper,
  lennard_jones_14,
  coulomb_14,
};

/// Later releases append terms.
inline constexpr int term_count = int(Term::coulomb_14) + 1;

/// GROMACS's name for the term, such as "Proper_Dih".
const char* name_of(Term term);

/// Interactions of one potential, as plain arrays.
struct InteractionList {
  Potential potential = Potential::harmonic_bond;
  std::vector<int> atoms;          ///< [interaction][atom], from 0 within the molecule
  std::vector<double> parameters;  ///< [interaction][parameter]

  std::size_t size() const { return atoms.size() / atoms_per_interaction(potential); }
};

/// Any set of atoms whose interactions stay within it; a whole system can be one molecule.
struct MoleculeType {
  std::string name;
  int atom_count = 0;
  std::vector<InteractionList> lists;

  /// The list for `potential`, which is made if there is none.
  InteractionList& list_of(Potential potential);

  void add(Potential potential, std::initializer_list<int> atoms,
           std::initializer_list<double> parameters);
};

struct BondedTopology {
  static constexpr std::int64_t max_atoms = 500'000'000;
  static constexpr std::int64_t max_interactions = 2'000'000'000;
  static constexpr int max_interactions_per_atom = 100'000;
  static constexpr int max_multiplicity = 1'000'000;

  struct Molecules {
    int type = 0;  ///< index into molecule_types
    std::int64_t count = 1;
  };

  std::vector<MoleculeType> molecule_types;
  std::vector<Molecules> molecules;  ///< in the order of their atoms
  double coulomb_constant = 1;       ///< Sundog assumes no units

  /// Throws if an index, a parameter or a size is out of range. The counts need a valid topology.
  void validate() const;

  std::int64_t atom_count() const;
  std::int64_t interaction_count() const;
  std::int64_t interaction_count(Term term) const;
};

struct BondedResults {
  std::array<double, term_count> energies = {};
  Matrix3 virial = {};  ///< -1/2 sum of r (x) F, as in GROMACS; LAMMPS's is -2 times this

  double energy(Term term) const { return energies[int(term)]; }
  double total_energy() const;
};

}  // namespace Sundog
