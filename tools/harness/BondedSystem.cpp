#include <harness/BondedSystem.hpp>
#include <harness/Machine.hpp>
#include <impl/base/Sundog_Text.hpp>
#include <impl/model/Sundog_Interactions.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <utility>

namespace Sundog::Tools {
namespace {

using Neighbours = std::vector<std::vector<int>>;

Neighbours neighbours_in(const MoleculeType& molecule) {
  Neighbours neighbours(molecule.atom_count);
  const auto join = [&](int a, int b) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  };
  Impl::for_each_interaction(molecule, [&](const Impl::Interaction& term) {
    for (int a = 1; a < term.atom_count; ++a) {
      if (term.potential != Potential::angle_restraint || a != 2)
        join(term.atoms[a], term.atoms[a - 1]);
    }
  });
  for (const VirtualSite& site : molecule.virtual_sites) {
    join(site.site, site.atoms[0]);
    for (const int atom : site.atoms) join(atom, site.atoms[0]);
  }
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
  std::vector<Vector3> positions = with_sites_placed(system.topology, system.positions, system.box);
  Impl::for_each_molecule(system.topology, [&](int type, int first) {
    make_whole(types[type], neighbours[type], system.box, &positions[first]);
  });
  return positions;
}

/// Moves the points of both states by the shift that brings those of state A beside the atoms.
void move_restraints_beside(const std::vector<Vector3>& positions, const Box& box,
                            BondedReferenceOptions& options) {
  for (std::size_t atom = 0; atom < options.restraint_positions.size(); ++atom) {
    Vector3& a = options.restraint_positions[atom];
    const Vector3 d = {a[0] - positions[atom][0], a[1] - positions[atom][1],
                       a[2] - positions[atom][2]};
    const Vector3 nearest = box.nearest_image(d);
    for (int c = 0; c < 3; ++c) {
      a[c] += nearest[c] - d[c];
      if (!options.restraint_positions_b.empty())
        options.restraint_positions_b[atom][c] += nearest[c] - d[c];
    }
  }
}

template <class NewNumber>
VirtualSite renumbered(VirtualSite site, const NewNumber& new_number) {
  site.site = new_number(site.site);
  for (int& atom : site.atoms) atom = new_number(atom);
  return site;
}

}  // namespace

BondedTopology flattened(const BondedTopology& topology) {
  MoleculeType all{"all", int(topology.atom_count())};
  Impl::for_each_interaction(topology, [&](const Impl::Interaction& term, int first_atom) {
    int atoms[Impl::max_interaction_atoms];
    for (int a = 0; a < term.atom_count; ++a) atoms[a] = first_atom + term.atoms[a];
    all.list_of(term.potential).add(atoms, term.parameters, term.parameters_b);
  });
  Impl::for_each_molecule(topology, [&](int type, int first_atom) {
    for (const VirtualSite& site : topology.molecule_types[type].virtual_sites)
      all.virtual_sites.push_back(renumbered(site, [&](int atom) { return first_atom + atom; }));
  });
  BondedTopology flat = {
      {std::move(all)}, {{0, 1}}, topology.coulomb_constant, topology.correction_maps};
  flat.tabulated_functions = topology.tabulated_functions;
  return flat;
}

BondedSystem scrambled(const BondedSystem& system, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> places(system.positions.size());
  std::iota(places.begin(), places.end(), 0);
  std::shuffle(places.begin(), places.end(), random);
  const auto move = [&](const std::vector<Vector3>& from) {
    std::vector<Vector3> to(from.size());
    for (std::size_t atom = 0; atom < from.size(); ++atom) to[places[atom]] = from[atom];
    return to;
  };
  BondedSystem mixed = {flattened(system.topology), move(system.positions), system.box,
                        system.options};
  mixed.options.restraint_positions = move(system.options.restraint_positions);
  mixed.options.restraint_positions_b = move(system.options.restraint_positions_b);
  for (VirtualSite& site : mixed.topology.molecule_types[0].virtual_sites)
    site = renumbered(site, [&](int atom) { return places[atom]; });
  for (InteractionList& list : mixed.topology.molecule_types[0].lists) {
    for (int& atom : list.atoms) atom = places[atom];
    if (list.potential == Potential::distance_restraint)
      continue;  // whose pairs must stay adjacent
    std::vector<Impl::Interaction> terms;
    Impl::for_each_interaction(list, [&](const Impl::Interaction& term) { terms.push_back(term); });
    std::shuffle(terms.begin(), terms.end(), random);
    InteractionList shuffled{list.potential};
    for (const Impl::Interaction& term : terms)
      shuffled.add(term.atoms, term.parameters, term.parameters_b);
    list = std::move(shuffled);
  }
  return mixed;
}

TypedLists typed_lists(const BondedTopology& topology) {
  struct Kind {
    InteractionList types;
    std::map<std::vector<double>, int> known;
    std::vector<int> list;
  };
  std::map<Potential, Kind> kinds;
  std::vector<double> key;
  Impl::for_each_interaction(topology, [&](const Impl::Interaction& term, int first_atom) {
    Kind& kind = kinds[term.potential];
    kind.types.potential = term.potential;
    const int count = parameters_per_interaction(term.potential);
    key.assign(term.parameters, term.parameters + count);
    if (term.parameters_b != nullptr)
      key.insert(key.end(), term.parameters_b, term.parameters_b + count);
    const auto [type, is_new] = kind.known.try_emplace(key, int(kind.known.size()));
    if (is_new) kind.types.add(term.atoms, term.parameters, term.parameters_b);
    for (int a = 0; a < term.atom_count; ++a) kind.list.push_back(first_atom + term.atoms[a]);
    kind.list.push_back(type->second);
  });
  TypedLists typed = {
      {{}, topology.coulomb_constant, topology.correction_maps, topology.tabulated_functions}, {}};
  for (auto& [potential, kind] : kinds) {
    typed.types.tables.push_back({potential, kind.types.parameters, kind.types.parameters_b});
    typed.lists.push_back(std::move(kind.list));
  }
  return typed;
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
  require_memory(atoms * bytes_per_atom * launched_ranks_on_node(), what);

  if (!system.topology.intermolecular.lists.empty())
    return replicate({flattened(system.topology), system.positions, system.box, system.options},
                     copies);

  BondedSystem larger = {system.topology, {}, system.box, system.options};
  larger.options.restraint_positions.clear();
  larger.options.restraint_positions_b.clear();
  larger.topology.molecules.clear();
  for (int axis = 0; axis < 3; ++axis) {
    SUNDOG_IMPL_REQUIRE(copies[axis] == 1 || system.box.periodic[axis], what, " needs a box along ",
                        "xyz"[axis]);
    for (double& entry : larger.box.vectors[axis]) entry *= copies[axis];
  }
  const std::vector<Vector3> whole = whole_positions(system);
  BondedReferenceOptions beside = system.options;
  move_restraints_beside(whole, system.box, beside);
  const auto& molecules = system.topology.molecules;
  for (int copy = 0; copy < int(count); ++copy) {
    const int place[3] = {copy / copies[2] / copies[1], copy / copies[2] % copies[1],
                          copy % copies[2]};
    const auto append = [&](const std::vector<Vector3>& from, std::vector<Vector3>& to) {
      for (Vector3 x : from) {
        for (int axis = 0; axis < 3; ++axis) {
          for (int c = 0; c < 3; ++c) x[c] += place[axis] * system.box.vectors[axis][c];
        }
        to.push_back(x);
      }
    };
    append(whole, larger.positions);
    append(beside.restraint_positions, larger.options.restraint_positions);
    append(beside.restraint_positions_b, larger.options.restraint_positions_b);
    larger.topology.molecules.insert(larger.topology.molecules.end(), molecules.begin(),
                                     molecules.end());
  }
  return larger;
}

}  // namespace Sundog::Tools
