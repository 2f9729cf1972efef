#include <impl/base/Sundog_Require.hpp>
#include <impl/domain/Sundog_Fragments.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

/// A record whose atoms are still numbered within the molecule.
struct UncutRecord {
  std::array<int, Cluster::atoms> atoms;
  int anchor_slot;
  FragmentRecord record;
};

std::vector<UncutRecord> in_order_of_anchors(const Colour& records) {
  std::vector<UncutRecord> all;
  all.reserve(records.clusters.size() + records.singles.size());
  for (const PlannedCluster& cluster : records.clusters)
    all.push_back({cluster.atoms,
                   0,
                   {0, {}, {}, 0, true, {}, cluster.row, cluster.flags, cluster.interactions, 0}});
  for (const PlannedSingle& single : records.singles) {
    all.push_back({{},
                   (single.kind.atoms - 1) / 2,
                   {0, {}, {}, 0, false, single.kind, single.row, 0, single.interactions, 0}});
    all.back().atoms.fill(empty_slot);
    std::copy_n(single.atoms, max_interaction_atoms, all.back().atoms.begin());
  }
  std::stable_sort(all.begin(), all.end(), [](const UncutRecord& a, const UncutRecord& b) {
    return a.atoms[a.anchor_slot] < b.atoms[b.anchor_slot];
  });
  return all;
}

/// Appends the fragments of one molecule type, and the keys of its atoms.
class FragmentBuilder {
 public:
  /// `atoms` are rising, and `places` is as in MoleculeRecords.
  FragmentBuilder(const std::vector<int>& atoms, const std::vector<int>& places,
                  const ParameterRows& rows, Fragments& all)
      : atoms_(atoms),
        places_of_atoms_(places),
        rows_(rows),
        index_at_place_(atoms.size()),
        all_(all),
        index_in_fragment_(atoms.size(), none),
        uses_(atoms.size()) {
    for (int a = 0; a < int(atoms.size()); ++a) index_at_place_[places.empty() ? a : places[a]] = a;
  }

  void build(const Colour& records) {
    SUNDOG_IMPL_REQUIRE(all_.records.size() + records.clusters.size() + records.singles.size() <=
                            std::numeric_limits<int>::max(),
                        "the molecule types have 2^31 or more distinct interactions");
    const std::size_t first = all_.fragments.size();
    for (const UncutRecord& uncut : in_order_of_anchors(records)) {
      const std::vector<int> others = other_places_of(uncut.record);
      if (all_.fragments.size() == first || !has_room_for(uncut, others)) open_fragment();
      add(uncut, others);
    }
    for (std::size_t f = first; f < all_.fragments.size(); ++f) finish(int(f));
    append_anchors();
  }

 private:
  static constexpr int none = -1;

  /// The atoms that a record reads besides its own.
  std::vector<int> other_places_of(const FragmentRecord& record) const {
    if (record.is_cluster || record.kind.potential != Potential::distance_restraint) return {};
    static_assert(BondedTopology::max_restraint_atoms <= Fragment::max_atoms);
    const double* row = &rows_.values[4 * std::size_t(record.row)];
    if (row[RestraintPairs::count] == 1) return {};
    const auto first = all_.pair_atoms.begin() + 2 * int(row[RestraintPairs::place]);
    std::vector<int> places(first, first + 2 * int(row[RestraintPairs::count]));
    std::sort(places.begin(), places.end());
    places.erase(std::unique(places.begin(), places.end()), places.end());
    for (int& place : places) {
      const auto index =
          int(std::lower_bound(atoms_.begin(), atoms_.end(), place) - atoms_.begin());
      place = places_of_atoms_.empty() ? index : places_of_atoms_[index];
    }
    return places;
  }

  bool has_room_for(const UncutRecord& uncut, const std::vector<int>& others) const {
    const Fragment& fragment = all_.fragments.back();
    int atoms = fragment.atom_count;
    for (const int place : others) atoms += index_in_fragment_[place] == none ? 1 : 0;
    int slots = fragment.slot_count;
    for (const int place : uncut.atoms) {
      if (place == empty_slot) continue;
      ++slots;
      atoms += index_in_fragment_[place] == none ? 1 : 0;
    }
    return atoms <= Fragment::max_atoms && slots <= Fragment::max_slots &&
           fragment.record_count < Fragment::max_records &&
           bits_set_in(fragment.clusters) + int(uncut.record.is_cluster) <= Fragment::max_clusters;
  }

  void open_fragment() {
    for (const int place : std::exchange(places_, {})) index_in_fragment_[place] = none;
    all_.fragments.push_back(
        {0, 0, 0, std::int64_t(all_.atoms.size()), 0, int(all_.records.size()), 0, 0, 0});
  }

  /// Returns its index in the open fragment.
  std::uint8_t include(int place) {
    if (index_in_fragment_[place] == none) {
      index_in_fragment_[place] = all_.fragments.back().atom_count++;
      places_.push_back(place);
      all_.atoms.push_back({place, 0});
      ++uses_[place];
    }
    return std::uint8_t(index_in_fragment_[place]);
  }

  void add(const UncutRecord& uncut, const std::vector<int>& others) {
    Fragment& fragment = all_.fragments.back();
    FragmentRecord& record = all_.records.emplace_back(uncut.record);
    for (int slot = 0; slot < Cluster::atoms; ++slot) {
      const int place = uncut.atoms[slot];
      record.atoms[slot] = FragmentRecord::no_atom;
      if (place == empty_slot) continue;
      record.atoms[slot] = include(place);
      record.needs |= Bits(1) << record.atoms[slot];
      // For now, both count the atom's own slots.
      record.slots[slot] =
          std::uint8_t(all_.atoms[fragment.first_atom + record.atoms[slot]].slot_end++);
      ++fragment.slot_count;
    }
    for (const int place : others) record.needs |= Bits(1) << include(place);
    record.anchor = record.atoms[uncut.anchor_slot];
    fragment.anchors |= Bits(1) << record.anchor;
    fragment.clusters |= Bits(record.is_cluster) << fragment.record_count++;
    fragment.interactions += record.interactions;
  }

  /// Turns places back into atoms, and counts slots from the fragment's first.
  void finish(int index) {
    Fragment& fragment = all_.fragments[index];
    std::array<std::uint8_t, Fragment::max_atoms> first_slots = {};
    int slots = 0;
    int previous = Anchor::none;
    for (int a = 0; a < fragment.atom_count; ++a) {
      FragmentAtom& atom = all_.atoms[fragment.first_atom + a];
      const int place = atom.atom;
      if (uses_[place] > 1) fragment.shared |= Bits(1) << a;
      first_slots[a] = std::uint8_t(slots);
      atom = {atoms_[index_at_place_[place]], slots += atom.slot_end};
      if ((fragment.anchors >> a & 1) != 0)
        anchors_.push_back(
            {index_at_place_[place], {index, a, std::exchange(previous, atom.atom)}});
    }
    for (int r = 0; r < fragment.record_count; ++r) {
      FragmentRecord& record = all_.records[fragment.first_record + r];
      for (int s = 0; s < Cluster::atoms; ++s) {
        if (record.atoms[s] != FragmentRecord::no_atom)
          record.slots[s] += first_slots[record.atoms[s]];
      }
    }
  }

  void append_anchors() {
    std::stable_sort(anchors_.begin(), anchors_.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    auto next = anchors_.begin();
    for (int a = 0; a < int(atoms_.size()); ++a) {
      for (; next != anchors_.end() && next->first == a; ++next)
        all_.anchors.push_back(next->second);
      all_.first_anchors.push_back(std::int64_t(all_.anchors.size()));
    }
  }

  const std::vector<int>& atoms_;
  const std::vector<int>& places_of_atoms_;
  const ParameterRows& rows_;
  std::vector<int> index_at_place_;  // in atoms_
  Fragments& all_;
  std::vector<int> index_in_fragment_, uses_;    // by place
  std::vector<int> places_;                      // of the open fragment
  std::vector<std::pair<int, Anchor>> anchors_;  // with their index in atoms_
};

/// The same interactions, on the atoms that they use alone.
MoleculeType compacted(MoleculeType molecule, std::vector<int>& used) {
  for (const InteractionList& list : molecule.lists)
    used.insert(used.end(), list.atoms.begin(), list.atoms.end());
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (InteractionList& list : molecule.lists) {
    for (int& atom : list.atoms)
      atom = int(std::lower_bound(used.begin(), used.end(), atom) - used.begin());
  }
  molecule.atom_count = int(used.size());
  return molecule;
}

void set_orders(std::vector<FragmentRecord>& records) {
  const auto kind_of = [](const FragmentRecord& record) {
    return std::tuple(record.is_cluster, record.kind.key(), record.row);
  };
  std::map<std::tuple<bool, int, int>, int> orders;
  for (const FragmentRecord& record : records) orders.emplace(kind_of(record), 0);
  int next = 0;
  for (auto& entry : orders) entry.second = next++;
  for (FragmentRecord& record : records) record.order = orders[kind_of(record)];
}

}  // namespace

Fragments build_fragments(const BondedTopology& topology, const std::vector<int>& pair_atoms,
                          ClusterUse use, ParameterRows& rows) {
  Fragments all;
  all.first_anchors = {0};
  all.pair_atoms = pair_atoms;
  const auto add_type = [&](const MoleculeType& molecule, const std::vector<int>& atoms) {
    const auto [records, places] =
        build_records(molecule, topology.coulomb_constant, use, rows, all);
    FragmentBuilder(atoms, places, rows, all).build(records);
    return records.singles.size();
  };
  const MoleculeType linked = compacted(topology.intermolecular, all.linked_atoms);
  auto singles = double(add_type(linked, all.linked_atoms));

  struct PlannedType {
    std::int64_t key;
    std::size_t singles;
  };
  std::vector<std::optional<PlannedType>> planned(topology.molecule_types.size());
  for (const auto& [type, count] : topology.molecules) {
    const MoleculeType& molecule = topology.molecule_types[type];
    if (count == 0 || molecule.atom_count == 0) continue;
    if (!planned[type]) {
      std::vector<int> atoms(molecule.atom_count);
      std::iota(atoms.begin(), atoms.end(), 0);
      const auto key = std::int64_t(all.first_anchors.size() - 1);
      planned[type] = {key, add_type(molecule, atoms)};
    }
    all.runs.push_back({all.atom_count, planned[type]->key, molecule.atom_count});
    all.atom_count += count * molecule.atom_count;
    singles += double(count) * double(planned[type]->singles);
  }
  set_orders(all.records);
  all.interaction_count = topology.interaction_count();
  all.singles_per_atom = singles / std::max(1.0, double(all.atom_count));
  return all;
}

}  // namespace Sundog::Impl
