#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_RestraintPairs.hpp>

#include <set>

namespace Sundog::Impl {
namespace {

constexpr Potential restraint = Potential::distance_restraint;

/// Leaves the molecule with those that have one pair.
InteractionList take_pairs_with_partners(MoleculeType& molecule) {
  InteractionList taken{restraint};
  for (InteractionList& list : molecule.lists) {
    if (list.potential != restraint) continue;
    InteractionList kept{restraint};
    for_each_interaction(list, [&](const Interaction& pair) {
      (pair.parameters[RestraintPairs::count] > 1 ? taken : kept).add(pair.atoms, pair.parameters);
    });
    list = std::move(kept);
  }
  return taken;
}

}  // namespace

std::string fault_in_restraints(const InteractionList& list) {
  const std::size_t length = parameters_per_interaction(restraint);
  for (std::size_t first = 0; first < list.size();) {
    std::vector<double> wanted(&list.parameters[first * length],
                               &list.parameters[first * length] + length);
    const auto count = std::size_t(wanted[RestraintPairs::count]);
    for (std::size_t place = 0; place < count; ++place) {
      wanted[RestraintPairs::place] = double(place);
      if (first + place >= list.size() ||
          !std::equal(wanted.begin(), wanted.end(), &list.parameters[(first + place) * length]))
        return concatenate(
            "the ", count, " pairs from interaction ", first,
            " on must have the places 0, 1 and so on, and otherwise equal parameters");
    }
    const int* atoms = &list.atoms[2 * first];
    const std::size_t distinct = std::set<int>(atoms, atoms + 2 * count).size();
    if (distinct > BondedTopology::max_restraint_atoms)
      return concatenate("the pairs from interaction ", first, " on have ", distinct,
                         " atoms; the limit is ", BondedTopology::max_restraint_atoms);
    first += count;
  }
  return "";
}

std::vector<int> list_restraint_pairs(BondedTopology& topology) {
  MoleculeType& between = topology.intermolecular;
  std::vector<int> atoms;
  const auto append = [&](const InteractionList& pairs, std::int64_t first_atom) {
    constexpr std::size_t most = 1 << 24;  // a place must be exact in float
    SUNDOG_IMPL_REQUIRE(atoms.size() / 2 + pairs.size() <= most,
                        "distance restraints of several pairs have more than ", most,
                        " pairs in all");
    for_each_interaction(pairs, [&](const Interaction& pair) {
      std::vector<double> parameters(pair.parameters,
                                     pair.parameters + parameters_per_interaction(restraint));
      const std::size_t own = atoms.size() / 2;
      parameters[RestraintPairs::place] = double(own) - parameters[RestraintPairs::place];
      for (const std::int64_t atom : {first_atom + pair.atoms[0], first_atom + pair.atoms[1]}) {
        SUNDOG_IMPL_REQUIRE(atom < BondedTopology::max_atoms,
                            "a distance restraint of several pairs has atom ", atom,
                            "; the limit is ", BondedTopology::max_atoms);
        atoms.push_back(int(atom));
        between.atom_count = std::max(between.atom_count, int(atom) + 1);
      }
      between.list_of(restraint).add(&atoms[2 * own], parameters.data());
    });
  };
  append(take_pairs_with_partners(between), 0);
  std::vector<InteractionList> of_type;
  of_type.reserve(topology.molecule_types.size());
  for (MoleculeType& molecule : topology.molecule_types)
    of_type.push_back(take_pairs_with_partners(molecule));
  std::int64_t first_atom = 0;
  for (const auto& [type, count] : topology.molecules) {
    const int size = topology.molecule_types[type].atom_count;
    for (std::int64_t copy = 0; copy < count && !of_type[type].atoms.empty(); ++copy)
      append(of_type[type], first_atom + copy * size);
    first_atom += count * size;
  }
  return atoms;
}

}  // namespace Sundog::Impl
