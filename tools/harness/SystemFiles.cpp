#include <harness/BondedSystem.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_Interactions.hpp>

#include <map>
#include <utility>

namespace Sundog::Tools {
namespace {

using Masses = std::map<int, double>;  // by atom

Masses restrained_atoms(const BondedTopology& topology) {
  Masses masses;
  Impl::for_each_molecule(topology, [&](int type, int first_atom) {
    const MoleculeType& molecule = topology.molecule_types[type];
    for (const InteractionList& list : molecule.lists) {
      if (atoms_per_interaction(list.potential) > 1) continue;
      for (const int atom : list.atoms) masses[first_atom + atom] = molecule.masses[atom];
    }
  });
  for (const InteractionList& list : topology.intermolecular.lists) {
    if (atoms_per_interaction(list.potential) > 1) continue;
    for (const int atom : list.atoms) masses.emplace(atom, 0);
  }
  return masses;
}

/// The point that lies in one box as it does in the other.
Vector3 scaled(Vector3 x, const Box& from, const Box& to) {
  Vector3 moved = x;
  for (int axis = 2; axis >= 0; --axis) {
    if (!from.periodic[axis] || !to.periodic[axis]) continue;
    const double fraction = x[axis] / from.vectors[axis][axis];
    for (int c = 0; c < 3; ++c) {
      x[c] -= fraction * from.vectors[axis][c];
      moved[c] += fraction * (to.vectors[axis][c] - from.vectors[axis][c]);
    }
  }
  return moved;
}

Vector3 centre_of(const std::vector<Vector3>& positions, const Masses& masses) {
  double total = 0;
  for (const auto& [atom, mass] : masses) total += mass;
  SUNDOG_IMPL_REQUIRE(total > 0, "refcoord-scaling = com needs restrained atoms that have mass");
  Vector3 centre = {};
  for (const auto& [atom, mass] : masses) {
    for (int c = 0; c < 3; ++c) centre[c] += mass / total * positions[atom][c];
  }
  return centre;
}

/// As for grompp, the file may end after the last atom that is restrained.
std::vector<Vector3> read_restraints(const std::string& path, const BondedSystem& system,
                                     const Masses& masses) {
  auto [positions, box] = read_coordinates(path);
  const int last = masses.rbegin()->first;
  SUNDOG_IMPL_REQUIRE(last < int(positions.size()), path, ": there are ", positions.size(),
                      " atoms, but atom ", last + 1, " is restrained");
  positions.resize(system.positions.size());
  if (system.options.restraint_scaling.kind == RestraintScaling::all) {
    for (Vector3& x : positions) x = scaled(x, box, system.box);
  } else if (system.options.restraint_scaling.kind == RestraintScaling::centre_of_mass) {
    const Vector3 centre = centre_of(positions, masses);
    const Vector3 moved = scaled(centre, box, system.box);
    for (Vector3& x : positions)
      x = {x[0] + (moved[0] - centre[0]), x[1] + (moved[1] - centre[1]),
           x[2] + (moved[2] - centre[2])};
  }
  return std::move(positions);
}

void add_restraints(const RestraintFiles& files, const Masses& masses, BondedSystem& system) {
  BondedReferenceOptions& options = system.options;
  options.restraint_positions = read_restraints(files.state_a, system, masses);
  if (!files.state_b.empty())
    options.restraint_positions_b = read_restraints(files.state_b, system, masses);
  if (options.restraint_scaling.kind != RestraintScaling::centre_of_mass) return;
  options.restraint_scaling.centre = centre_of(options.restraint_positions, masses);
  if (!files.state_b.empty())
    options.restraint_scaling.centre_b = centre_of(options.restraint_positions_b, masses);
}

}  // namespace

BondedSystem read_system(const std::string& top, const std::string& coordinates,
                         const TopOptions& options, const RestraintFiles& restraints) {
  BondedSystem system = {read_top(top, options),
                         {},
                         {},
                         {options.lambda, {}, options.lambdas, {}, {options.restraint_scaling}}};
  Frame frame = read_coordinates(coordinates);
  SUNDOG_IMPL_REQUIRE(std::int64_t(frame.positions.size()) == system.topology.atom_count(),
                      coordinates, ": there are ", frame.positions.size(), " atoms, but ", top,
                      " has ", system.topology.atom_count());
  system.positions = std::move(frame.positions);
  system.box = frame.box;
  for (int axis = options.periodic_axes; axis < 3; ++axis) system.box.periodic[axis] = false;
  const Masses masses = restrained_atoms(system.topology);
  SUNDOG_IMPL_REQUIRE(masses.empty() || !restraints.state_a.empty(), top,
                      " has position restraints; give their positions with --restraints FILE");
  if (!masses.empty()) add_restraints(restraints, masses, system);
  return system;
}

}  // namespace Sundog::Tools
