#pragma once

// The kernels that find a rank's records, in the order in which they run.

#include <impl/base/Sundog_Search.hpp>
#include <impl/domain/Sundog_RowIndex.hpp>

namespace Sundog::Impl {

/// The place of an id among the linked atoms, or a negative number.
SUNDOG_IMPL_INLINE int linked_key_of(const FragmentTables& tables, std::int64_t id) {
  if (tables.linked_count == 0) return -1;
  const int key =
      last_not_above(id, tables.linked_count, [&](int k) { return tables.linked_atoms[k]; });
  return tables.linked_atoms[key] == id ? key : -1;
}

/// Counts or lists the fragments that can have records for this rank. The row of a fragment's first
/// possible anchor speaks for it, so each comes once, and they keep the order of the rows.
struct FindFragmentsKernel {
  FragmentTables tables;
  RowTable rows;
  std::int64_t atom_count;
  UnmanagedView<int*> counts;  // by row

  template <class Visit>
  KOKKOS_FUNCTION void for_fragments_of(int row, const Visit& visit) const {
    const std::int64_t id = rows.ids[row];
    if (id < 0 || id >= atom_count) return;  // the bind is about to throw
    if (!rows.is_home(row) && rows.row_of(id) != row) return;
    const MoleculeRun run = tables.runs[last_not_above(
        id, tables.run_count, [&](int r) { return tables.runs[r].first_id; })];
    const std::int64_t atom = (id - run.first_id) % run.atoms_per_molecule;
    for_anchors(run.key + atom, id - atom, visit);
    if (const int key = linked_key_of(tables, id); key >= 0) for_anchors(key, 0, visit);
  }

  template <class Visit>
  KOKKOS_FUNCTION void for_anchors(std::int64_t key, std::int64_t first_id,
                                   const Visit& visit) const {
    for (auto a = tables.first_anchors[key], end = tables.first_anchors[key + 1]; a < end; ++a) {
      const Anchor anchor = tables.anchors[a];
      const FragmentCopy copy = {first_id, anchor.fragment};
      if (!has_anchor_before(copy, anchor)) visit(copy);
    }
  }

  KOKKOS_FUNCTION bool has_anchor_before(const FragmentCopy& copy, const Anchor& anchor) const {
    if (anchor.previous == Anchor::none) return false;
    if (rows.may_anchor(rows.row_of(copy.first_id + anchor.previous))) return true;
    for (Bits left = tables.fragments[copy.fragment].anchors & lowest_bits(anchor.atom); left != 0;
         left &= left - 1) {
      if (rows.may_anchor(rows.row_of(copy.id_of(tables, lowest_bit_of(left))))) return true;
    }
    return false;
  }
};

struct CountFragmentsKernel : FindFragmentsKernel {
  KOKKOS_FUNCTION void operator()(int row) const {
    int count = 0;
    for_fragments_of(row, [&](const FragmentCopy& /*copy*/) { ++count; });
    counts[row] = count;
  }
};

/// A scan. The upper half of its value adds up the ids at home, which saves a reduction.
struct ListFragmentsKernel : FindFragmentsKernel {
  using value_type = std::uint64_t;

  UnmanagedView<FragmentCopy*> copies;
  BindStatus* status;

  KOKKOS_FUNCTION void operator()(int row, std::uint64_t& sum, bool is_final) const {
    const int count = counts[row];
    auto next = std::uint32_t(sum);
    sum += count + (rows.is_home(row) ? std::uint64_t(rows.ids[row]) << 32 : 0);
    if (!is_final) return;
    if (count > 0 && std::uint32_t(sum) <= copies.size())
      for_fragments_of(row, [&](const FragmentCopy& copy) { copies[next++] = copy; });
    if (row + 1 < int(counts.size())) return;
    status->copies = int(std::uint32_t(sum));
    status->id_sum = std::uint32_t(sum >> 32);
  }
};

/// The list of fragments, before the host knows its length.
struct CopyList {
  UnmanagedView<const FragmentCopy*> copies;
  BindStatus* status;

  /// Zero if there was too little room, as the bind is then repeated.
  KOKKOS_FUNCTION int count() const {
    return status->copies <= int(copies.size()) ? status->copies : 0;
  }
};

/// On a GPU several lanes share a fragment, as each would otherwise wait for many loads in turn.
struct FragmentLanes {
  int bits;

  KOKKOS_FUNCTION int count() const { return 1 << bits; }
  KOKKOS_FUNCTION int copy_of(std::int64_t index) const { return int(index >> bits); }
  KOKKOS_FUNCTION int lane_of(std::int64_t index) const { return int(index) & (count() - 1); }
};

/// Looks up the rows of each fragment's atoms.
struct FindRowsKernel {
  FragmentTables tables;
  RowTable rows;
  CopyList list;
  FragmentLanes lanes;
  UnmanagedView<int**> fragment_rows;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int c = lanes.copy_of(index);
    if (c >= list.count()) return;
    const FragmentCopy copy = list.copies[c];
    const Fragment fragment = tables.fragments[copy.fragment];
    for (int a = lanes.lane_of(index); a < fragment.atom_count; a += lanes.count())
      fragment_rows(c, a) = rows.row_of(copy.first_id + tables.atoms[fragment.first_atom + a].atom);
  }
};

/// The force slots of a whole fragment that a rank does without.
struct DroppedSlots {
  static constexpr int word_count = divide_up(Fragment::max_slots, 64);

  Bits words[word_count];

  KOKKOS_FUNCTION void add(int slot) {
    SUNDOG_IMPL_UNROLLED(w, word_count) {
      words[w] |= Bits(slot / 64 == w) << slot % 64;
    }
  }

  /// How many of the slots before this one remain.
  KOKKOS_FUNCTION int kept_before(int slot) const {
    static_assert(word_count == 3);
    if ((words[0] | words[1] | words[2]) == 0) return slot;
    int dropped = 0;
    SUNDOG_IMPL_UNROLLED(w, word_count) {
      dropped += bits_set_in(words[w] & lowest_bits(larger(0, slot - 64 * w)));
    }
    return slot - dropped;
  }
};

/// The part of a fragment that this rank computes.
struct FragmentChoice {
  Bits records, atoms;
  DroppedSlots dropped;
  TileLoad load;
  std::int64_t interactions;
  std::uint32_t balance;  // see CompletenessCounts
  bool has_ghosts;

  /// One more than the index of a record that is computed away from its anchor or left undone at
  /// it, or zero.
  std::uint8_t unproven;
};

template <int Block>
struct ChooseRecordsKernel {
  FragmentTables tables;
  RowTable rows;
  CopyList list;
  UnmanagedView<const int**> fragment_rows;
  UnmanagedView<FragmentChoice*> choices;

  KOKKOS_FUNCTION void operator()(int index) const {
    if (index >= list.count()) return;
    const FragmentCopy copy = list.copies[index];
    const Fragment fragment = tables.fragments[copy.fragment];
    const auto held = HeldAtoms::of<Block>(rows, fragment.atom_count,
                                           [&](int atom) { return fragment_rows(index, atom); });
    FragmentChoice choice = {};
    choice.records = lowest_bits(fragment.record_count);
    choice.atoms = lowest_bits(fragment.atom_count);
    choice.interactions = fragment.interactions;
    if (!held.are_home(choice.atoms)) drop_records(copy, fragment, held, choice);
    choice.load =
        TileLoad(bits_set_in(choice.atoms), choice.dropped.kept_before(fragment.slot_count),
                 bits_set_in(choice.records & fragment.clusters),
                 bits_set_in(choice.records & ~fragment.clusters));
    choice.has_ghosts = !held.are_home(choice.atoms);
    choices[index] = choice;
  }

  KOKKOS_FUNCTION void drop_records(const FragmentCopy& copy, const Fragment& fragment,
                                    const HeldAtoms& held, FragmentChoice& choice) const {
    choice.atoms = 0;
    for (int r = 0; r < fragment.record_count; ++r) {
      const FragmentRecord record = tables.records[fragment.first_record + r];
      const bool computes = held.computes(record);
      if (computes != held.has_anchor_of(record)) {
        const auto hash = std::uint32_t(
            scrambled_bits(scrambled_bits(copy.first_id + 1) + fragment.first_record + r) >> 32);
        choice.balance += computes ? hash : -hash;
        choice.unproven = std::uint8_t(r + 1);
      }
      if (computes) {
        choice.atoms |= record.needs;
        continue;
      }
      choice.records ^= Bits(1) << r;
      choice.interactions -= record.interactions;
      SUNDOG_IMPL_UNROLLED(s, Cluster::atoms) {
        if (record.atoms[s] != FragmentRecord::no_atom) choice.dropped.add(record.slots[s]);
      }
    }
  }
};

struct FindPairRowsKernel {
  Span<const int> pair_atoms;
  RowTable rows;
  UnmanagedView<int*> pair_rows;

  KOKKOS_FUNCTION void operator()(int index) const {
    pair_rows[index] = rows.row_of(pair_atoms[index]);
  }
};

}  // namespace Sundog::Impl
