#pragma once

// The kernels that find a rank's records, in the order in which they run.

#include <impl/base/Sundog_Search.hpp>
#include <impl/domain/Sundog_DomainRows.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

namespace Sundog::Impl {

/// What the host reads of a bind.
struct BindStatus {
  enum Fault : int { none, id_out_of_range, at_home_twice, negative_offset };

  int fault, row;
  std::int64_t id;
  std::int64_t id_sum;  // of the home atoms
  std::int64_t interactions, balance;
  int tiles, home_only_tiles;

  /// One of the records that the rank cannot vouch for, as its copy times Fragment::max_records,
  /// plus FragmentChoice::unproven. Zero if there is none.
  std::int64_t unproven;

  KOKKOS_FUNCTION void raise(Fault kind, int at_row, std::int64_t of_id) {
    if (Kokkos::atomic_compare_exchange(&fault, 0, int(kind)) != 0) return;
    row = at_row;
    id = of_id;
  }
};

/// Copies the caller's ids and zones, and adds up the ids at home.
struct ReadIdsKernel {
  Strided<const std::int64_t, 1> wide_ids;
  Strided<const int, 1> narrow_ids;
  Strided<const int, 2> cell_offsets;
  std::int64_t atom_count;
  RowTable rows;
  BindStatus* status;

  KOKKOS_FUNCTION void operator()(int row, std::int64_t& id_sum) const {
    const std::int64_t id = rows.ids[row] = wide_ids ? wide_ids(row) : narrow_ids(row);
    if (id < 0 || id >= atom_count) status->raise(BindStatus::id_out_of_range, row, id);
    int zone = 0;
    for (int axis = 0; cell_offsets && row >= rows.home_count && axis < 3; ++axis) {
      if (cell_offsets(row, axis) < 0) status->raise(BindStatus::negative_offset, row, id);
      zone |= int(cell_offsets(row, axis) != 0) << axis;
    }
    rows.zones[row] = std::uint8_t(zone);
    if (rows.is_home(row)) id_sum += std::uint32_t(id);
  }
};

struct InsertRowsKernel {
  RowTable rows;
  BindStatus* status;

  KOKKOS_FUNCTION void operator()(int row) const {
    const std::int64_t id = rows.ids[row];
    std::uint32_t entry = rows.first_entry(id);
    for (int expected = 0;;) {
      const int found = Kokkos::atomic_compare_exchange(&rows.entries[entry], expected, row + 1);
      if (found == expected) return;
      const int other = found - 1;
      if (rows.ids[other] != id) {
        entry = rows.next_entry(entry);
        continue;
      }
      if (rows.is_home(row) && rows.is_home(other))
        status->raise(BindStatus::at_home_twice, larger(row, other), id);
      if (rows.zones[other] != rows.zones[row] ? rows.zones[other] < rows.zones[row] : other < row)
        return;
      expected = found;
    }
  }
};

/// Counts or lists the fragments that can have records for this rank. The row of a fragment's first
/// possible anchor speaks for it, so each comes once, and they keep the order of the rows.
struct FindFragmentsKernel {
  using value_type = int;

  FragmentTables tables;
  RowTable rows;
  std::int64_t atom_count;
  UnmanagedView<int*> firsts;  // by row

  template <class Visit>
  KOKKOS_FUNCTION void for_fragments_of(int row, const Visit& visit) const {
    const std::int64_t id = rows.ids[row];
    if (id < 0 || id >= atom_count) return;  // the bind is about to throw
    if (!rows.is_home(row) && rows.row_of(id) != row) return;
    const MoleculeRun run = tables.runs[last_not_above(
        id, tables.run_count, [&](int r) { return tables.runs[r].first_id; })];
    const std::int64_t atom = (id - run.first_id) % run.atoms_per_molecule;
    for_anchors(run.key + atom, id - atom, visit);
    if (tables.linked_count > 0 && id <= tables.linked_atoms[tables.linked_count - 1])
      for_anchors(id, 0, visit);
  }

  template <class Visit>
  KOKKOS_FUNCTION void for_anchors(std::int64_t key, std::int64_t first_id,
                                   const Visit& visit) const {
    int a = last_not_above(key, tables.anchor_count, [&](int i) { return tables.anchors[i].key; });
    for (; a >= 0 && tables.anchors[a].key == key; --a) {
      const FragmentCopy copy = {first_id, tables.anchors[a].fragment};
      if (!has_anchor_before(copy, tables.anchors[a].atom)) visit(copy);
    }
  }

  KOKKOS_FUNCTION bool has_anchor_before(const FragmentCopy& copy, int atom) const {
    const Bits anchors = tables.fragments[copy.fragment].anchors;
    while (--atom >= 0) {
      if (has_bit(anchors, atom) && rows.may_anchor(rows.row_of(copy.id_of(tables, atom))))
        return true;
    }
    return false;
  }
};

struct CountFragmentsKernel : FindFragmentsKernel {
  KOKKOS_FUNCTION void operator()(int row) const {
    int count = 0;
    for_fragments_of(row, [&](const FragmentCopy& /*copy*/) { ++count; });
    firsts[row] = count;
  }
};

struct ListFragmentsKernel : FindFragmentsKernel {
  int row_count, copy_count;
  UnmanagedView<FragmentCopy*> copies;

  KOKKOS_FUNCTION void operator()(int row) const {
    int next = firsts[row];
    if (next == (row + 1 < row_count ? firsts[row + 1] : copy_count)) return;
    for_fragments_of(row, [&](const FragmentCopy& copy) { copies[next++] = copy; });
  }
};

/// Turns counts into the sums of those before them.
struct PrefixSumKernel {
  using value_type = int;

  UnmanagedView<int*> values;
  int* total = nullptr;

  KOKKOS_FUNCTION void operator()(int index, int& sum, bool is_final) const {
    const int count = values[index];
    if (is_final) values[index] = sum;
    sum += count;
    if (is_final && total != nullptr && index + 1 == int(values.size())) *total = sum;
  }
};

/// Looks up the rows of each fragment's atoms. A lookup waits for three loads in turn, so on a GPU
/// several lanes share a fragment.
template <int Lanes>
struct FindRowsKernel {
  FragmentTables tables;
  RowTable rows;
  UnmanagedView<const FragmentCopy*> copies;
  UnmanagedView<int**> fragment_rows;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const FragmentCopy copy = copies[index / Lanes];
    for (int atom = int(index % Lanes); atom < tables.fragments[copy.fragment].atom_count;
         atom += Lanes)
      fragment_rows(index / Lanes, atom) = rows.row_of(copy.id_of(tables, atom));
  }
};

/// What some fragments take of a tile.
struct TileLoad {
  std::uint16_t atoms, slots, clusters, singles;

  KOKKOS_FUNCTION TileLoad operator+(const TileLoad& b) const {
    return {std::uint16_t(atoms + b.atoms), std::uint16_t(slots + b.slots),
            std::uint16_t(clusters + b.clusters), std::uint16_t(singles + b.singles)};
  }
  KOKKOS_FUNCTION bool exceeds(const TileLoad& b) const {
    return atoms > b.atoms || slots > b.slots || clusters > b.clusters || singles > b.singles;
  }
};

/// The part of a fragment that this rank computes.
struct FragmentChoice {
  Bits records, atoms;
  TileLoad load;
  std::int64_t interactions;
  std::uint32_t balance;  // see CompletenessCounts
  bool has_ghosts;

  /// One more than the index of a record that is computed away from its anchor or left undone at
  /// it, or zero.
  std::uint8_t unproven;
};

struct ChooseRecordsKernel {
  FragmentTables tables;
  RowTable rows;
  UnmanagedView<const FragmentCopy*> copies;
  UnmanagedView<const int**> fragment_rows;
  UnmanagedView<FragmentChoice*> choices;

  KOKKOS_FUNCTION void operator()(int index) const {
    const FragmentCopy copy = copies[index];
    const Fragment fragment = tables.fragments[copy.fragment];
    const HeldAtoms held(rows, fragment.atom_count,
                         [&](int atom) { return fragment_rows(index, atom); });
    FragmentChoice choice = {};
    for (int r = 0; r < fragment.record_count; ++r) {
      const FragmentRecord& record = tables.records[fragment.first_record + r];
      const bool computes = held.computes(record);
      if (computes != held.has_anchor_of(record)) {
        const auto hash = std::uint32_t(
            scrambled_bits(scrambled_bits(copy.first_id + 1) + fragment.first_record + r) >> 32);
        choice.balance += computes ? hash : -hash;
        choice.unproven = std::uint8_t(r + 1);
      }
      if (!computes) continue;
      choice.records |= Bits(1) << r;
      choice.atoms |= record.needs;
      choice.load.slots += record.slots;
      ++(record.is_cluster ? choice.load.clusters : choice.load.singles);
      choice.interactions += record.interactions;
    }
    for (Bits left = choice.atoms; left != 0; left &= left - 1) ++choice.load.atoms;
    choice.has_ghosts = !held.are_home(choice.atoms);
    choices[index] = choice;
  }
};

}  // namespace Sundog::Impl
