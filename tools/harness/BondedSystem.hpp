#pragma once

#include <Sundog_BondedReference.hpp>
#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>
#include <Sundog_GromacsFiles.hpp>
#include <Sundog_InteractionTypes.hpp>

#include <array>
#include <string>
#include <vector>

namespace Sundog::Tools {

struct BondedSystem {
  BondedTopology topology;
  std::vector<Vector3> positions;
  Box box;
  BondedReferenceOptions options = {};
};

/// The positions that atoms are restrained to.
struct RestraintFiles {
  std::string state_a = {}, state_b = {};
};

/// Throws if the files disagree on the number of atoms, or if position restraints have no file.
BondedSystem read_system(const std::string& top, const std::string& coordinates,
                         const TopOptions& options = {}, const RestraintFiles& restraints = {});

/// The system's lambdas and the like, for a call. The caller adds the restraint positions.
template <class Options>
Options with_settings_of(const BondedSystem& system, Options options) {
  options.lambda = system.options.lambda;
  options.lambdas = system.options.lambdas;
  options.restraint_scaling = system.options.restraint_scaling;
  options.sites_are_placed = true;
  return options;
}

inline void add_virial_of(const BondedResults& more, BondedResults& results) {
  for (int i = 0; i < 9; ++i) results.virial[i / 3][i % 3] += more.virial[i / 3][i % 3];
}

inline BondedReference reference_of(const BondedSystem& system) {
  return reference_bonded_forces(system.topology, system.positions, system.box, system.options);
}

/// The same interactions in a single molecule.
BondedTopology flattened(const BondedTopology& topology);

/// The same system as a single molecule, with its atoms and its interactions in random order.
BondedSystem scrambled(const BondedSystem& system, unsigned seed);

/// A topology as the direct path takes it.
struct TypedLists {
  InteractionTypes types;
  std::vector<std::vector<int>> lists;  // for each table: [interaction][its atoms, and its type]
};

TypedLists typed_lists(const BondedTopology& topology);

/// Copies of the system side by side, each with all its atoms in turn, as `gmx genconf` orders
/// them. Molecules are made whole first, because a bond across a face would no longer find its
/// atom.
BondedSystem replicate(const BondedSystem& system, const std::array<int, 3>& copies);

}  // namespace Sundog::Tools
