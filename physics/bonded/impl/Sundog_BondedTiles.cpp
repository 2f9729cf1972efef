#include <impl/Sundog_BondedTiles.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace Sundog::Impl {
namespace {

/// Cuts the tiles of one pass. Records are numbered nodes first, and atoms from the pass's lowest.
class TileCutter {
 public:
  TileCutter(const RecordPass& pass, int width, BondedTiles& tiles)
      : pass_(pass), width_(width), node_count_(int(pass.nodes.size())), tiles_(tiles) {
    index_records_by_atom();
  }

  void cut_all() {
    while (choose_atoms()) emit_tile();
    tiles_.pass_ends.push_back(int(tiles_.counts.size()));
  }

 private:
  static constexpr int none = -1;

  template <class Visit>
  void for_atoms_of(int record, const Visit& visit) const {
    const auto visit_all = [&](const auto& atoms) {
      for (const int atom : atoms) {
        if (atom != empty_slot) visit(atom - lowest_atom_);
      }
    };
    record < node_count_ ? visit_all(pass_.nodes[record].atoms)
                         : visit_all(pass_.torsions[record - node_count_].atoms);
  }

  void index_records_by_atom() {
    const int record_count = node_count_ + int(pass_.torsions.size());
    int lowest = std::numeric_limits<int>::max();
    int highest = 0;
    for (int r = 0; r < record_count; ++r) {
      for_atoms_of(r, [&](int atom) {
        lowest = std::min(lowest, atom);
        highest = std::max(highest, atom);
      });
    }
    lowest_atom_ = lowest;
    atom_count_ = highest - lowest + 1;

    first_touch_.resize(atom_count_ + 2);
    for (int r = 0; r < record_count; ++r) for_atoms_of(r, [&](int a) { ++first_touch_[a + 2]; });
    std::partial_sum(first_touch_.begin(), first_touch_.end(), first_touch_.begin());
    touching_.resize(first_touch_.back());
    for (int r = 0; r < record_count; ++r) {
      for_atoms_of(r, [&](int a) { touching_[first_touch_[a + 1]++] = r; });
    }
    record_last_seen_.assign(record_count, none);
    atom_last_seen_.assign(atom_count_, none);
    index_in_tile_.assign(atom_count_, none);
  }

  int slots_of(int atom) const { return int(first_touch_[atom + 1] - first_touch_[atom]); }

  /// Takes atoms until a limit is reached. Passes are dealt so that one atom always fits.
  bool choose_atoms() {
    const int tile = int(tiles_.counts.size());
    atoms_.clear();
    nodes_.clear();
    torsions_.clear();
    for (int atoms = 0, slots = 0; next_atom_ < atom_count_; ++next_atom_) {
      if (slots_of(next_atom_) == 0) continue;
      const std::size_t nodes_before = nodes_.size();
      const std::size_t torsions_before = torsions_.size();
      slots += slots_of(next_atom_);
      for (std::size_t t = first_touch_[next_atom_]; t < first_touch_[next_atom_ + 1]; ++t) {
        const int r = touching_[t];
        if (std::exchange(record_last_seen_[r], tile) == tile) continue;
        r < node_count_ ? nodes_.push_back(r) : torsions_.push_back(r - node_count_);
        for_atoms_of(r,
                     [&](int a) { atoms += int(std::exchange(atom_last_seen_[a], tile) != tile); });
      }
      if (int(std::max(nodes_.size(), torsions_.size())) > width_ ||
          atoms > tile_atoms_per_lane * width_ || slots > tile_slots_per_lane * width_) {
        nodes_.resize(nodes_before);
        torsions_.resize(torsions_before);
        break;
      }
      atoms_.push_back(next_atom_);
    }
    return !atoms_.empty();
  }

  void emit_tile() {
    const int owned = int(atoms_.size());
    const std::size_t first = tiles_.atoms.size();
    const std::size_t end = first + std::size_t(tile_atoms_per_lane) * width_;
    tiles_.slot_ends.resize(end);
    std::uint16_t* next_slot =
        &tiles_.slot_ends[first];  // each atom's start now, and its end later
    for (int a = 0, slots = 0; a < owned; slots += slots_of(atoms_[a++])) {
      index_in_tile_[atoms_[a]] = a;
      next_slot[a] = std::uint16_t(slots);
    }
    emit_records(nodes_, pass_.nodes, owned, next_slot, tiles_.nodes);
    emit_records(torsions_, pass_.torsions, owned, next_slot, tiles_.torsions);

    tiles_.counts.push_back({std::uint16_t(owned), std::uint16_t(atoms_.size()),
                             std::uint16_t(nodes_.size()), std::uint16_t(torsions_.size())});
    for (const int atom : atoms_) {
      index_in_tile_[atom] = none;
      tiles_.atoms.push_back(atom + lowest_atom_);
    }
    tiles_.atoms.resize(end, atoms_[0] + lowest_atom_);
  }

  /// Borrows the atom if the tile does not have it yet.
  std::uint16_t index_in_tile(int atom) {
    if (index_in_tile_[atom] == none) {
      index_in_tile_[atom] = int(atoms_.size());
      atoms_.push_back(atom);
    }
    return std::uint16_t(index_in_tile_[atom]);
  }

  template <class Kind>
  void emit_records(std::vector<int>& chosen, const std::vector<Record<Kind>>& records, int owned,
                    std::uint16_t* next_slot, TiledRecords<Kind>& out) {
    std::sort(chosen.begin(), chosen.end(), [&](int a, int b) {
      return std::pair(records[a].row, a) < std::pair(records[b].row, b);
    });
    const std::size_t end = out.tags.size() + width_;
    for (const int r : chosen) {
      std::uint16_t* atoms = out.atoms.emplace_back().at;
      std::uint16_t* slots = out.force_slots.emplace_back().at;
      for (int s = 0; s < Kind::atoms; ++s) {
        const int atom = records[r].atoms[s];
        // An empty slot stands at j or k, so that its arm has no length.
        atoms[s] = atom == empty_slot ? atoms[s < Node::first_l ? 0 : 1]
                                      : index_in_tile(atom - lowest_atom_);
        slots[s] = atom != empty_slot && atoms[s] < owned ? next_slot[atoms[s]]++ : no_force_slot;
      }
      const std::int32_t counted = atoms[0] < owned ? 1 << counted_flag : 0;
      out.tags.push_back({records[r].row, records[r].flags | counted});
    }
    out.atoms.resize(end);
    out.force_slots.resize(end);
    out.tags.resize(end);
  }

  const RecordPass& pass_;
  int width_;
  int node_count_;
  BondedTiles& tiles_;

  int lowest_atom_ = 0, atom_count_ = 0, next_atom_ = 0;
  std::vector<std::size_t> first_touch_;  // by atom, into touching_
  std::vector<int> touching_;
  std::vector<int> record_last_seen_, atom_last_seen_, index_in_tile_;
  std::vector<int> atoms_, nodes_, torsions_;  // of the tile in hand
};

}  // namespace

BondedTiles cut_tiles(const Records& records, int width) {
  BondedTiles tiles;
  for (const RecordPass& pass : records.passes) TileCutter(pass, width, tiles).cut_all();
  return tiles;
}

}  // namespace Sundog::Impl
