#pragma once

#include <impl/Sundog_Inline.hpp>
#include <support/BondedCheck.hpp>
#include <support/BondedSystem.hpp>
#include <support/Helpers.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace Sundog::Test {

using Tools::BondedSystem;

inline BondedSystem system_of(MoleculeType molecule, std::vector<Vector3> positions,
                              const Box& box = {}) {
  return {{{std::move(molecule)}, {{0, 1}}, 1.5}, std::move(positions), box};
}

inline BondedSystem shipped_system(const std::string& folder) {
  return Tools::read_system(source_path(folder + "/topol.top"), source_path(folder + "/conf.gro"));
}

inline void add_random_term(MoleculeType& molecule, Potential potential,
                            const std::vector<int>& atoms, Random& random) {
  const auto force = [&] { return random.real(-2, 9); };
  const double phase = random.chance(0.7) ? Impl::pi * random.integer(-1, 1) : random.real(-4, 4);
  std::vector<double> p = {random.real(0.5, 2.5), force(), random.real(1, 2), force()};
  if (potential == Potential::proper_dihedral || potential == Potential::periodic_improper) {
    p = {phase, force(), double(random.integer(-3, 9))};
  }
  if (potential == Potential::ryckaert_bellemans)
    p = {force(), force(), force(), force(), force(), force()};
  if (potential == Potential::harmonic_improper) p = {phase, force()};
  if (potential == Potential::pair_14) p = {random.real(0, 0.1), random.real(0, 0.01), force()};

  InteractionList& list = molecule.list_of(potential);
  list.atoms.insert(list.atoms.end(), atoms.begin(), atoms.end());
  list.parameters.insert(list.parameters.end(), p.begin(),
                         p.begin() + parameters_per_interaction(potential));
}

/// A graph with rings and crowded atoms. Most terms follow its edges; some repeat, and some do not.
inline MoleculeType random_molecule(int atom_count, Random& random) {
  MoleculeType molecule{"random", atom_count, {}};
  std::vector<std::vector<int>> edges(atom_count);
  for (int atom = 1; atom < atom_count; ++atom) {
    for (int n = random.chance(0.15) ? 2 : 1; n > 0; --n) {
      const int other = random.integer(std::max(0, atom - 6), atom - 1);
      edges[atom].push_back(other);
      edges[other].push_back(atom);
    }
  }
  for (int n = 0; atom_count > 3 && n < 14 * atom_count; ++n) {
    std::vector<int> path = {random.integer(0, atom_count - 1)};
    while (path.size() < 4) {
      const auto& near = edges[path.back()];
      const int next = random.chance(0.02) ? random.integer(0, atom_count - 1)
                                           : near[random.integer(0, int(near.size()) - 1)];
      if (std::count(path.begin(), path.end(), next) == 0) path.push_back(next);
    }
    const auto potential = Potential(random.integer(0, int(Potential::pair_14)));
    if (potential == Potential::pair_14) path[1] = path[3];
    path.resize(atoms_per_interaction(potential));
    add_random_term(molecule, potential, path, random);
  }
  return molecule;
}

/// Atoms on a shaken lattice that fills a tilted box, each in a random image. Interactions often
/// reach across more than half of the box, where only the rule of the nearest image settles them.
inline BondedSystem random_system(unsigned seed, int largest_molecule) {
  Random random(seed);
  BondedSystem system;
  system.topology.coulomb_constant = 1.5;
  for (int type = 0; type < 2; ++type) {
    system.topology.molecule_types.push_back(
        random_molecule(random.integer(largest_molecule / 4, largest_molecule), random));
  }
  system.topology.molecules = {{1, 1}, {0, 2}, {1, random.integer(0, 1)}};
  const int side = int(std::cbrt(double(system.topology.atom_count()))) + 1;
  const double edge = side;
  const auto tilt = [&] { return random.real(-edge, edge); };
  system.box = Box::triclinic({{{edge, 0, 0}, {tilt(), edge, 0}, {tilt(), tilt(), edge}}});
  system.box.periodic[random.integer(0, 2)] = random.chance(0.7);
  for (int atom = 0; atom < system.topology.atom_count(); ++atom) {
    const int site[3] = {atom % side, atom / side % side, atom / side / side};
    Vector3 x = {site[0] + random.real(0, 0.4), site[1] + random.real(0, 0.4),
                 site[2] + random.real(0, 0.4)};
    for (int axis = 0; axis < 3; ++axis) {
      const int image = system.box.periodic[axis] ? random.integer(-1, 1) : 0;
      for (int c = 0; c < 3; ++c) x[c] += image * system.box.vectors[axis][c];
    }
    system.positions.push_back(x);
  }
  return system;
}

inline BondedReference reference_of(const BondedSystem& system) {
  return reference_bonded_forces(system.topology, system.positions, system.box);
}

inline testing::AssertionResult agree(const BondedReference& got, const BondedReference& expected,
                                      double tolerance) {
  const Tools::BondedErrors errors = Tools::errors_of(got, expected);
  if (errors.within(tolerance)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "errors: forces " << errors.forces << ", energies "
                                     << errors.energies << ", virial " << errors.virial;
}

}  // namespace Sundog::Test
