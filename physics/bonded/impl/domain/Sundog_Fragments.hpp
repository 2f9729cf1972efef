#pragma once

// A fragment is a part of a molecule type, so small that any set of its atoms or records is one
// word of bits. A rank chooses the records that are its own from each fragment that it touches, and
// packs those fragments into tiles.
//
// Every record has an anchor, an atom in its middle. In a full shell it is computed where that is
// at home.

#include <impl/base/Sundog_Strided.hpp>
#include <impl/call/Sundog_BitMasks.hpp>
#include <impl/planning/Sundog_Records.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

inline constexpr std::int64_t max_domain_atoms = 10'000'000'000'000;
inline constexpr std::int64_t max_domain_interactions = 1'000'000'000'000'000;

/// A cluster or a single record. It names atoms by their index within the fragment.
struct FragmentRecord {
  static constexpr std::uint8_t no_atom = 0xff;

  Bits needs;  // its own atoms, and for a distance restraint those of its other pairs
  std::uint8_t atoms[Cluster::atoms];
  std::uint8_t slots[Cluster::atoms];  // of its forces, if the fragment is whole
  std::uint8_t anchor;
  bool is_cluster;
  InteractionKind kind;
  int row;
  std::int32_t flags;
  int interactions;
  int order;  // in which a tile wants its clusters, or its single records
};

/// What some fragments take of a tile. The four counts share a word, so that one step adds or
/// compares them.
class TileLoad {
 public:
  TileLoad() = default;
  SUNDOG_IMPL_INLINE TileLoad(Bits atoms, Bits slots, Bits clusters, Bits singles)
      : word_(atoms | slots << 16 | clusters << 32 | singles << 48) {}

  SUNDOG_IMPL_INLINE std::uint16_t atoms() const { return std::uint16_t(word_); }
  SUNDOG_IMPL_INLINE std::uint16_t slots() const { return std::uint16_t(word_ >> 16); }
  SUNDOG_IMPL_INLINE std::uint16_t clusters() const { return std::uint16_t(word_ >> 32); }
  SUNDOG_IMPL_INLINE std::uint16_t singles() const { return std::uint16_t(word_ >> 48); }

  SUNDOG_IMPL_INLINE TileLoad operator+(TileLoad b) const {
    b.word_ += word_;
    return b;
  }

  SUNDOG_IMPL_INLINE bool exceeds(TileLoad b) const {
    return ((b.word_ - word_) & 0x8000'8000'8000'8000) != 0;
  }

 private:
  Bits word_;
};

/// The force slots of an atom are adjacent, and follow those of the atom before.
struct Fragment {
  /// An eighth of a wide tile.
  static constexpr int max_atoms = 64, max_records = 64, max_clusters = 16, max_slots = 144;

  Bits anchors;
  Bits shared;    // with other fragments of the molecule
  Bits clusters;  // among its records
  std::int64_t first_atom;
  std::int64_t interactions;
  int first_record;
  std::uint8_t atom_count, record_count, slot_count;
};

struct FragmentAtom {
  int atom;  // within its molecule
  int slot_end;
};

/// An atom is the anchor of some of a fragment's records.
struct Anchor {
  static constexpr int none = -1;

  int fragment, atom;
  int previous;  // the fragment's anchor before it, within the molecule, or none
};

struct MoleculeRun {
  std::int64_t first_id, key;
  int atoms_per_molecule;
};

/// The tables of a topology, on the host or on the device. Each atom of a molecule type has a key.
/// The intermolecular interactions are one more molecule, whose keys are those of `linked_atoms`.
struct FragmentTables {
  Span<const MoleculeRun> runs;
  Span<const std::int64_t> first_anchors;  // by key, and one more
  Span<const Anchor> anchors;
  Span<const Fragment> fragments;
  Span<const FragmentRecord> records;
  Span<const FragmentAtom> atoms;
  Span<const int> linked_atoms;  // rising
  Span<const int> pair_atoms;    // of list_restraint_pairs
  int run_count, linked_count;
};

struct Fragments : RecordTables {
  std::vector<MoleculeRun> runs;
  std::vector<std::int64_t> first_anchors;
  std::vector<Anchor> anchors;
  std::vector<Fragment> fragments;
  std::vector<FragmentRecord> records;
  std::vector<FragmentAtom> atoms;
  std::vector<int> linked_atoms, pair_atoms;
  std::int64_t atom_count = 0, interaction_count = 0;
  double singles_per_atom = 0;

  /// `place(vector)` gives the address at which the tables are to find it.
  template <class Place>
  FragmentTables tables(const Place& place) const {
    return {place(runs),         place(first_anchors),
            place(anchors),      place(fragments),
            place(records),      place(atoms),
            place(linked_atoms), place(pair_atoms),
            int(runs.size()),    int(linked_atoms.size())};
  }
};

/// The topology must be valid. The cost follows its molecule types, and not their numbers.
Fragments build_fragments(const BondedTopology& topology, const std::vector<int>& pair_atoms,
                          ClusterUse use, ParameterRows& rows);

}  // namespace Sundog::Impl
