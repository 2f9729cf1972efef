#pragma once

// Sundog's side of the plugin. It knows nothing of LAMMPS but the layout of its arrays.

#include <Sundog_InteractionTypes.hpp>

#include <memory>

namespace Sundog::Lammps {

/// The rows of the home atoms come first, and then those of the ghosts.
struct Atoms {
  const double* positions;
  const double* charges;  // may be null
  double* forces;
  int rows;
  int owned_rows;  // that get forces
};

/// Each interaction is a row of its atoms and its type.
struct List {
  const int* rows;
  int count;
};

/// What is not null is added to. A virial is the sum of r (x) F, as xx, yy, zz, xy, xz and yz.
struct Tallies {
  double* energy;
  double* coulomb_energy;
  double* virial;
  double* atom_energies;
  double* atom_virials;
};

/// The forces of one potential.
class Forces {
 public:
  /// The first one starts Kokkos, with this many threads.
  Forces(const TypeTable& types, int threads);
  ~Forces();

  /// Returns whether a FENE bond is too long.
  bool add(const List& list, const Atoms& atoms, const Tallies& tallies);

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace Sundog::Lammps
