#pragma once

#include <harness/BondedCheck.hpp>
#include <harness/BondedSystem.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <support/Helpers.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace Sundog::Test {

using Tools::BondedSystem;
using Tools::reference_of;

inline BondedSystem system_of(MoleculeType molecule, std::vector<Vector3> positions,
                              const Box& box = {}) {
  return {{{std::move(molecule)}, {{0, 1}}, 1.5}, std::move(positions), box};
}

inline BondedSystem shipped_system(const std::string& folder) {
  return Tools::read_system(source_path(folder + "/topol.top"), source_path(folder + "/conf.gro"));
}

/// All the potentials that the peptide and the sampler lack, in a system that is split across
/// faces.
inline BondedSystem rare_system(const TopOptions& options = {}) {
  const std::string folder = source_path("tests/physics/bonded/");
  return Tools::read_system(folder + "rare/topol.top", folder + "sampler/conf.gro", options,
                            {folder + "rare/restraints.gro"});
}

/// The subfolders of tests/physics/bonded/gromacs that hold results.
inline const std::vector<std::string> gromacs_runs = {
    "terms/plain",     "terms/mixed",       "terms/scaled",      "sites/plain",
    "hydrogens/morse", "hydrogens/h-bonds", "hydrogens/h-angles"};

inline BondedSystem system_of_run(const std::string& run) {
  const std::string folder = source_path("tests/physics/bonded/gromacs/" + run);
  return Tools::read_system(folder + "/../topol.top", folder + "/../conf.gro",
                            read_mdp(folder + "/run.mdp"),
                            {folder + "/../a.gro", folder + "/../b.gro"});
}

inline std::vector<double> random_parameters(Potential potential, Random& random) {
  using P = Potential;
  std::vector<double> p(parameters_per_interaction(potential));
  for (double& value : p) value = random.real(-2, 9);
  const double phase = random.chance(0.7) ? Impl::pi * random.integer(-1, 1) : random.real(-4, 4);
  switch (potential) {
    case P::proper_dihedral:
    case P::angle_restraint:
    case P::angle_restraint_z:
    case P::periodic_improper: return {phase, p[1], double(random.integer(-3, 9))};
    case P::harmonic_improper: return {phase, p[1]};
    case P::urey_bradley: return {random.real(0.5, 2.5), p[1], random.real(1, 2), p[3]};
    case P::pair_14: return {random.real(0, 0.1), random.real(0, 0.01), p[2]};
    case P::gromos_bond: return {random.real(0.5, 2.5), 0.01 * p[1]};
    case P::morse_bond: return {random.real(0.5, 2.5), p[1], random.real(0.1, 1)};
    case P::cubic_bond: return {random.real(0.5, 2.5), p[1], 0.01 * p[2]};
    case P::fene_bond: return {random.real(90, 120), p[1]};
    case P::kremer_grest_bond:
      return {random.real(90, 120), p[1], 0.01 * p[2], random.real(0.7, 1)};
    case P::class2_bond: return {random.real(0.5, 2.5), p[1], 0.1 * p[2], 0.01 * p[3]};
    case P::restricted_angle:
    case P::restricted_dihedral: return {random.real(0.5, 2.5), 1e-6 * p[1]};
    case P::cmap: return {double(random.integer(0, 1))};
    case P::tabulated_bond:
    case P::tabulated_link: return {0, p[1]};
    case P::tabulated_angle: return {1, p[1]};
    case P::tabulated_dihedral: return {2, p[1]};
    case P::anharmonic_polarization: return {p[0], random.real(0.2, 0.9), 0.01 * p[2]};
    case P::thole_polarization: return {p[0], random.real(0.5, 3)};
    case P::water_polarization: return {p[0], p[1], p[2], random.real(1, 2)};
    case P::restraint_bond:
      return {random.real(1, 1.5), random.real(1.5, 2), random.real(2, 3), p[3]};
    case P::distance_restraint:
      return {random.real(1, 1.5),       random.real(1.5, 2), random.real(2, 3), p[3], 1, 0,
              double(random.chance(0.7))};
    case P::dihedral_restraint: return {phase, random.real(0, 0.3), p[2]};
    case P::flat_bottomed_restraint:
      return {double(random.integer(1, 8)), random.real(-2, 1), p[2]};
    default: p[0] = random.real(0.5, 2.5);
  }
  return p;
}

inline std::vector<CorrectionMap> random_maps(Random& random) {
  std::vector<CorrectionMap> maps = {{24, std::vector<double>(24 * 24)},
                                     {2, std::vector<double>(4)}};
  for (CorrectionMap& map : maps) {
    for (double& energy : map.energies) energy = random.real(-3, 3);
  }
  return maps;
}

/// For a bond, an angle and a dihedral. The second has no slopes.
inline std::vector<TabulatedFunction> random_functions(Random& random) {
  std::vector<TabulatedFunction> functions;
  for (const auto& [first, last] :
       {std::pair(0.0, 60.0), std::pair(0.0, Impl::pi), std::pair(-Impl::pi, Impl::pi)}) {
    auto& [coordinates, values, slopes] = functions.emplace_back();
    const int points = random.integer(30, 90);
    const double phase = random.real(0, 6);
    for (int i = 0; i < points; ++i) {
      const double x = coordinates.emplace_back(first + (last - first) * i / (points - 1));
      values.push_back(2 + std::sin(x + phase));
      slopes.push_back(std::cos(x + phase));
    }
  }
  functions[1].slopes.clear();
  return functions;
}

/// Pairs of the first atom with each of the others.
inline void add_distance_restraint(MoleculeType& molecule, const std::vector<int>& atoms,
                                   std::vector<double> p) {
  p[Impl::RestraintPairs::count] = double(atoms.size() - 1);
  for (std::size_t pair = 0; pair + 1 < atoms.size(); ++pair) {
    p[Impl::RestraintPairs::place] = double(pair);
    molecule.list_of(Potential::distance_restraint)
        .add(std::array{atoms[0], atoms[pair + 1]}.data(), p.data());
  }
}

inline void add_random_term(MoleculeType& molecule, Potential potential,
                            const std::vector<int>& atoms, Random& random, bool perturbed = false) {
  const std::vector<double> a = random_parameters(potential, random);
  std::vector<double> b =
      perturbed && has_state_b(potential) ? random_parameters(potential, random) : a;
  if (Impl::is_periodic(potential) || potential == Potential::angle_restraint ||
      potential == Potential::angle_restraint_z)
    b[2] = a[2];
  molecule.list_of(potential).add(atoms.data(), a.data(), b.data());
}

inline BondedSystem one_term(Potential potential) {
  Random random{unsigned(potential)};
  MoleculeType molecule{"one term", 5};
  std::vector<int> atoms = {2, 0, 3, 1, 4};
  atoms.resize(atoms_per_interaction(potential));
  add_random_term(molecule, potential, atoms, random, true);
  if (potential == Potential::restricted_angle || potential == Potential::restricted_dihedral)
    molecule.lists[0].parameters[1] = 3;
  if (potential == Potential::fene_bond) molecule.lists[0].parameters[0] = 1.3;
  if (potential == Potential::kremer_grest_bond) molecule.lists[0].parameters = {1.3, 5, 2, 0.9};
  if (Impl::is_periodic(potential))
    molecule.lists[0].parameters[2] = molecule.lists[0].parameters_b[2] = -3;
  if (potential == Potential::flat_bottomed_restraint) molecule.lists[0].parameters = {7, 0.2, 3};
  if (potential == Potential::angle_restraint || potential == Potential::angle_restraint_z)
    molecule.lists[0].parameters[2] = molecule.lists[0].parameters_b[2] = -2;
  if (potential == Potential::distance_restraint) {
    molecule.lists.clear();
    add_distance_restraint(molecule, {2, 0, 3, 1}, {0.2, 0.5, 1.1, 4, 0, 0, 1});
  }
  BondedSystem system = system_of(
      molecule, {{0, 0.1, 0}, {1.2, 1.1, 0.9}, {-0.6, 0.8, 0.2}, {1, 0, -0.2}, {2.1, 0.7, 1.5}});
  system.topology.correction_maps = random_maps(random);
  system.topology.tabulated_functions = random_functions(random);
  system.options = {0.4, std::vector<Vector3>(5, {0.3, -0.2, 0.6})};
  return system;
}

/// The eight potentials of the clusters, or all of them with some terms perturbed.
enum class Mix { common, everything };

/// The neighbours of each atom in a graph with rings and crowded atoms.
inline std::vector<std::vector<int>> random_graph(int atom_count, Random& random) {
  std::vector<std::vector<int>> edges(atom_count);
  for (int atom = 1; atom < atom_count; ++atom) {
    for (int n = random.chance(0.15) ? 2 : 1; n > 0; --n) {
      const int other = random.integer(std::max(0, atom - 6), atom - 1);
      edges[atom].push_back(other);
      edges[other].push_back(atom);
    }
  }
  return edges;
}

/// Most terms follow the edges of a graph; some repeat, and some do not.
inline MoleculeType random_molecule(int atom_count, Mix mix, Random& random) {
  MoleculeType molecule{"random", atom_count, {}};
  const std::vector<std::vector<int>> edges = random_graph(atom_count, random);
  for (int n = 0; atom_count > 4 && n < 14 * atom_count; ++n) {
    std::vector<int> path = {random.integer(0, atom_count - 1)};
    const bool is_rare = mix == Mix::everything && random.chance(0.3);
    const auto potential =
        Potential(random.integer(0, is_rare ? potential_count - 1 : int(Potential::pair_14)));
    while (int(path.size()) < std::max(4, atoms_per_interaction(potential))) {
      const auto& near = edges[path.back()];
      const int next = random.chance(0.02) ? random.integer(0, atom_count - 1)
                                           : near[random.integer(0, int(near.size()) - 1)];
      if (std::count(path.begin(), path.end(), next) == 0) path.push_back(next);
    }
    if (potential == Potential::distance_restraint) {
      path.resize(random.integer(2, 4));
      add_distance_restraint(molecule, path, random_parameters(potential, random));
      continue;
    }
    if (potential == Potential::pair_14) path[1] = path[3];
    path.resize(atoms_per_interaction(potential));
    add_random_term(molecule, potential, path, random, is_rare && random.chance(0.3));
  }
  return molecule;
}

/// Atoms on a shaken lattice that fills a tilted box, each in a random image. Interactions often
/// reach across more than half of the box, where only the rule of the nearest image settles them.
inline BondedSystem random_system(unsigned seed, int largest_molecule, Mix mix = Mix::everything) {
  Random random(seed);
  BondedSystem system;
  system.topology.coulomb_constant = 1.5;
  for (int type = 0; type < 2; ++type) {
    system.topology.molecule_types.push_back(
        random_molecule(random.integer(largest_molecule / 4, largest_molecule), mix, random));
  }
  system.topology.molecules = {{1, 1}, {0, 2}, {1, random.integer(0, 1)}};
  const int side = int(std::cbrt(double(system.topology.atom_count()))) + 1;
  const double edge = side;
  const auto tilt = [&] { return random.real(-edge, edge); };
  system.box = Box::triclinic({{{edge, 0, 0}, {tilt(), edge, 0}, {tilt(), tilt(), edge}}});
  system.box.periodic[random.integer(0, 2)] = random.chance(0.7);
  for (int atom = 0; atom < system.topology.atom_count(); ++atom) {
    const int place[3] = {atom % side, atom / side % side, atom / side / side};
    Vector3 x = {place[0] + random.real(0, 0.4), place[1] + random.real(0, 0.4),
                 place[2] + random.real(0, 0.4)};
    for (int axis = 0; axis < 3; ++axis) {
      const int image = system.box.periodic[axis] ? random.integer(-1, 1) : 0;
      for (int c = 0; c < 3; ++c) x[c] += image * system.box.vectors[axis][c];
    }
    system.positions.push_back(x);
    system.options.restraint_positions.push_back({random.real(-3, 3), random.real(-3, 3), x[2]});
  }
  if (mix == Mix::common) return system;
  system.topology.correction_maps = random_maps(random);
  system.topology.tabulated_functions = random_functions(random);
  system.topology.intermolecular =
      random_molecule(random.integer(0, std::min(40, int(system.positions.size()))), mix, random);
  system.options.lambda = random.real(0, 1);
  return system;
}

inline testing::AssertionResult agree(const BondedReference& got, const BondedReference& expected,
                                      double tolerance) {
  const Tools::BondedErrors errors = Tools::errors_of(got, expected);
  if (errors.within(tolerance)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "errors: forces " << errors.forces << ", energies "
                                     << errors.energies << ", virial " << errors.virial;
}

}  // namespace Sundog::Test
