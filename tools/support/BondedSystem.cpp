#include <impl/Sundog_Interactions.hpp>
#include <impl/Sundog_Text.hpp>
#include <support/BondedSystem.hpp>
#include <support/Machine.hpp>

#include <algorithm>
#include <utility>

namespace Sundog::Tools {
namespace {

using Neighbours = std::vector<std::vector<int>>;

Neighbours neighbours_in(const MoleculeType& molecule) {
  Neighbours neighbours(molecule.atom_count);
  Impl::for_each_interaction(molecule, [&](const Impl::Interaction& term) {
    for (int a = 1; a < term.atom_count; ++a) {
      neighbours[term.atoms[a]].push_back(term.atoms[a - 1]);
      neighbours[term.atoms[a - 1]].push_back(term.atoms[a]);
    }
  });
  return neighbours;
}

void make_whole(const MoleculeType& molecule, const Neighbours& neighbours, const Box& box,
                Vector3* x) {
  std::vector<bool> placed(molecule.atom_count);
  std::vector<int> waiting;
  const auto place_beside = [&](int atom, int from) {
    const Vector3 d = {x[atom][0] - x[from][0], x[atom][1] - x[from][1], x[atom][2] - x[from][2]};
    const Vector3 nearest = box.nearest_image(d);
    SUNDOG_IMPL_REQUIRE(!placed[atom] || nearest == d, "molecule ", Impl::quote(molecule.name),
                        " is bonded to its own periodic image, so it cannot be replicated");
    if (placed[atom]) return;
    for (int c = 0; c < 3; ++c) x[atom][c] += nearest[c] - d[c];
    placed[atom] = true;
    waiting.push_back(atom);
  };
  for (int seed = 0; seed < molecule.atom_count; ++seed) {
    place_beside(seed, seed);
    while (!waiting.empty()) {
      const int from = waiting.back();
      waiting.pop_back();
      for (const int atom : neighbours[from]) place_beside(atom, from);
    }
  }
}

std::vector<Vector3> whole_positions(const BondedSystem& system) {
  const auto& types = system.topology.molecule_types;
  std::vector<Neighbours> neighbours;
  neighbours.reserve(types.size());
  for (const MoleculeType& type : types) neighbours.push_back(neighbours_in(type));
  std::vector<Vector3> positions = system.positions;
  Impl::for_each_molecule(system.topology, [&](int type, int first) {
    make_whole(types[type], neighbours[type], system.box, &positions[first]);
  });
  return positions;
}

}  // namespace

BondedSystem read_system(const std::string& top, const std::string& gro,
                         const TopOptions& options) {
  BondedTopology topology = read_top(top, options);
  GroFrame frame = read_gro(gro);
  SUNDOG_IMPL_REQUIRE(std::int64_t(frame.positions.size()) == topology.atom_count(), gro,
                      ":2: there are ", frame.positions.size(), " atoms, but ", top, " has ",
                      topology.atom_count());
  return {std::move(topology), std::move(frame.positions), frame.box};
}

BondedSystem replicate(const BondedSystem& system, const std::array<int, 3>& copies) {
  const double count = double(copies[0]) * copies[1] * copies[2];
  if (count == 1) return system;
  const double atoms = count * double(std::max<std::size_t>(1, system.positions.size()));
  const std::string what =
      Impl::concatenate("replicating ", Impl::format_extents(copies), " times");
  SUNDOG_IMPL_REQUIRE(atoms <= BondedTopology::max_atoms, what, " makes ", atoms,
                      " atoms; the limit is ", BondedTopology::max_atoms);
  constexpr double bytes_per_atom = 400;  // the plan, and several copies of positions and forces
  require_memory(atoms * bytes_per_atom, what);

  BondedSystem larger = {system.topology, {}, system.box};
  larger.topology.molecules.clear();
  for (int axis = 0; axis < 3; ++axis) {
    SUNDOG_IMPL_REQUIRE(copies[axis] == 1 || system.box.periodic[axis], what, " needs a box along ",
                        "xyz"[axis]);
    for (double& entry : larger.box.vectors[axis]) entry *= copies[axis];
  }
  const std::vector<Vector3> whole = whole_positions(system);
  const auto& molecules = system.topology.molecules;
  for (int copy = 0; copy < int(count); ++copy) {
    const int place[3] = {copy / copies[2] / copies[1], copy / copies[2] % copies[1],
                          copy % copies[2]};
    for (Vector3 x : whole) {
      for (int axis = 0; axis < 3; ++axis) {
        for (int c = 0; c < 3; ++c) x[c] += place[axis] * system.box.vectors[axis][c];
      }
      larger.positions.push_back(x);
    }
    larger.topology.molecules.insert(larger.topology.molecules.end(), molecules.begin(),
                                     molecules.end());
  }
  return larger;
}

}  // namespace Sundog::Tools
