#pragma once

// The kernels that pack a rank's chosen fragments into tiles, in the order in which they run.
// A tile owns all its atoms, and fragments that share one each have a copy of it. Tiles that need
// no ghost come first.

#include <impl/domain/Sundog_BindKernels.hpp>
#include <impl/kernels/Sundog_TileArguments.hpp>

namespace Sundog::Impl {

/// Where a fragment lies.
struct FragmentSeat {
  int tile;  // among those of its batch
  bool is_last;
  TileLoad before;
};

/// Fragments are packed in batches, one after the other within each. Every batch comes twice: for
/// its fragments without ghosts, and after all of those for the others.
struct TilePacking {
  UnmanagedView<const FragmentCopy*> copies;
  UnmanagedView<const FragmentChoice*> choices;
  UnmanagedView<FragmentSeat*> seats;
  UnmanagedView<int*> batch_tiles;  // their number, and then the first
  int copy_count, batch_size, batch_count;
  TileLoad capacity;

  KOKKOS_FUNCTION int tile_of(int copy) const {
    return batch_tiles[copy / batch_size + (choices[copy].has_ghosts ? batch_count : 0)] +
           seats[copy].tile;
  }

  /// A tile's clusters and then its single records have a key and a place each.
  KOKKOS_FUNCTION int keys_per_tile() const { return capacity.clusters + capacity.singles; }
};

struct SeatFragmentsKernel {
  TilePacking packing;
  BindStatus* status;

  KOKKOS_FUNCTION void operator()(int batch) const {
    const bool with_ghosts = batch >= packing.batch_count;
    const int first = batch % packing.batch_count * packing.batch_size;
    int tile = 0;
    int last = -1;
    TileLoad load = {};
    std::int64_t interactions = 0;
    std::uint32_t balance = 0;
    std::int64_t unproven = 0;
    const auto seat = [&](int c, const FragmentChoice& choice) {
      interactions += choice.interactions;
      balance += choice.balance;
      if (choice.unproven != 0)
        unproven = std::int64_t(c) * Fragment::max_records + choice.unproven;
      if (choice.records == 0) return;
      if ((load + choice.load).exceeds(packing.capacity)) {
        packing.seats[last].is_last = true;
        load = {};
        ++tile;
      }
      packing.seats[last = c] = {tile, false, load};
      load = load + choice.load;
    };
    constexpr int ahead = 8;  // loads that a GPU waits for together
    const int end = first + smaller(packing.batch_size, packing.copy_count - first);
    for (int c = first; c < end; c += ahead) {
      FragmentChoice choices[ahead];
      SUNDOG_IMPL_UNROLLED(k, ahead) {
        choices[k] = packing.choices[smaller(c + k, end - 1)];
      }
      SUNDOG_IMPL_UNROLLED(k, ahead) {
        if (c + k < end && choices[k].has_ghosts == with_ghosts) seat(c + k, choices[k]);
      }
    }
    if (last >= 0) packing.seats[last].is_last = true;
    const int tiles = packing.batch_tiles[batch] = last >= 0 ? tile + 1 : 0;
    Kokkos::atomic_add(&status->interactions, interactions);
    Kokkos::atomic_add(&status->balance, std::int64_t(balance));
    if (unproven != 0) Kokkos::atomic_fetch_max(&status->unproven, unproven);
    if (!with_ghosts) Kokkos::atomic_add(&status->home_only_tiles, tiles);
  }
};

struct TileKernel {
  FragmentTables tables;
  TilePacking packing;
  DeviceTiles tiles;
  UnmanagedView<int*> keys;
  UnmanagedView<std::uint16_t*> places;

  /// Calls visit(record, the index of its key) for the chosen records of a fragment.
  template <class Visit>
  KOKKOS_FUNCTION void for_records_of(int copy, const Visit& visit) const {
    const std::size_t first = std::size_t(packing.tile_of(copy)) * packing.keys_per_tile();
    std::size_t cluster = first + packing.seats[copy].before.clusters;
    std::size_t singles = first + packing.capacity.clusters + packing.seats[copy].before.singles;
    int next = tables.fragments[packing.copies[copy].fragment].first_record;
    for (Bits left = packing.choices[copy].records; left != 0; left >>= 1, ++next) {
      const FragmentRecord& record = tables.records[next];
      if (has_bit(left, 0)) visit(record, record.is_cluster ? cluster++ : singles++);
    }
  }
};

struct WriteKeysKernel : TileKernel {
  KOKKOS_FUNCTION void operator()(int copy) const {
    if (packing.choices[copy].records == 0) return;
    for_records_of(copy,
                   [&](const FragmentRecord& record, std::size_t at) { keys[at] = record.order; });
    if (!packing.seats[copy].is_last) return;
    const int tile = packing.tile_of(copy);
    const TileLoad load = packing.seats[copy].before + packing.choices[copy].load;
    tiles.counts[tile] = {load.atoms, load.atoms, load.clusters, load.singles,
                          std::int64_t(tile) * packing.capacity.singles};
  }
};

/// Sorts by counting the keys that come first, and fills the lanes that no record will.
struct OrderRecordsKernel : TileKernel {
  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int width = packing.capacity.clusters;
    const std::size_t tile = index / width;
    const int lane = int(index % width);
    const TileCounts counts = tiles.counts[tile];
    const std::size_t first = tile * packing.keys_per_tile();
    if (lane < counts.clusters) {
      set_place(first, lane, counts.clusters);
    } else {
      tiles.cluster_atoms[index] = tiles.cluster_slots[index] = {};
      tiles.cluster_tags[index] = {};
    }
    for (int r = lane; r < counts.singles; r += width) set_place(first + width, r, counts.singles);
    for (int a = counts.atoms + lane; a < packing.capacity.atoms; a += width) {
      tiles.atoms[tile * packing.capacity.atoms + a] = 0;
      tiles.slot_ends[tile * packing.capacity.atoms + a] = 0;
    }
  }

  KOKKOS_FUNCTION void set_place(std::size_t first, int own, int count) const {
    const auto key = Kokkos::subview(keys, Kokkos::make_pair(first, first + count));
    int place = 0;
    for (int other = 0; other < own; ++other) place += int(key[other] <= key[own]);
    for (int other = own + 1; other < count; ++other) place += int(key[other] < key[own]);
    places[first + own] = std::uint16_t(place);
  }
};

struct WriteTilesKernel : TileKernel {
  UnmanagedView<const int**> fragment_rows;

  struct FragmentAtoms {
    std::uint16_t index[Fragment::max_atoms], next_slot[Fragment::max_atoms];
  };

  KOKKOS_FUNCTION void operator()(int copy) const {
    if (packing.choices[copy].records == 0) return;
    const std::size_t tile = packing.tile_of(copy);
    FragmentAtoms atoms;
    write_atoms(copy, tile, atoms);
    for_records_of(copy, [&](const FragmentRecord& record, std::size_t key) {
      if (record.is_cluster) {
        Shorts<Cluster::atoms> indices;
        Shorts<Cluster::atoms> slots;
        seat(record, atoms, indices.at, slots.at);
        const std::size_t at = tile * packing.capacity.clusters + places[key];
        tiles.cluster_atoms[at] = indices;
        tiles.cluster_slots[at] = slots;
        tiles.cluster_tags[at] = {record.row, record.flags | 1 << Cluster::is_counted};
      } else {
        SingleRecord single = {{}, {}, record.row, record.kind};
        seat(record, atoms, single.atoms, single.force_slots);
        tiles.singles[tile * packing.capacity.singles + places[key]] = single;
      }
    });
  }

  KOKKOS_FUNCTION void write_atoms(int copy, std::size_t tile, FragmentAtoms& atoms) const {
    const FragmentCopy whose = packing.copies[copy];
    const Fragment fragment = tables.fragments[whose.fragment];
    for (int a = 0; a < fragment.atom_count; ++a) atoms.next_slot[a] = 0;
    for_records_of(copy, [&](const FragmentRecord& record, std::size_t /*key*/) {
      for (const std::uint8_t atom : record.atoms) {
        if (atom != FragmentRecord::no_atom) ++atoms.next_slot[atom];
      }
    });
    TileLoad next = packing.seats[copy].before;
    for (int a = 0; a < fragment.atom_count; ++a) {
      const int slots = atoms.next_slot[a];
      if (slots == 0) continue;
      const std::size_t at = tile * packing.capacity.atoms + next.atoms;
      atoms.index[a] = next.atoms++;
      atoms.next_slot[a] = next.slots;
      tiles.slot_ends[at] = next.slots += slots;
      tiles.atoms[at] = fragment_rows(copy, a);
      if (tiles.is_contended)
        tiles.is_contended[at] = has_bit(fragment.shared, a) || is_linked(whose.id_of(tables, a));
    }
  }

  KOKKOS_FUNCTION bool is_linked(std::int64_t id) const {
    const auto atom_at = [&](int index) { return tables.linked_atoms[index]; };
    return tables.linked_count > 0 &&
           atom_at(last_not_above(id, tables.linked_count, atom_at)) == id;
  }

  /// Empty slots are seated as the TileBuilder does it.
  template <int N>
  static KOKKOS_FUNCTION void seat(const FragmentRecord& record, FragmentAtoms& atoms,
                                   std::uint16_t (&indices)[N], std::uint16_t (&slots)[N]) {
    SUNDOG_IMPL_UNROLLED(s, N) {
      const int atom = record.atoms[s];
      const bool is_empty = atom == FragmentRecord::no_atom;
      indices[s] = atoms.index[is_empty ? record.atoms[s < Cluster::first_l ? 0 : 1] : atom];
      slots[s] = is_empty ? std::uint16_t(no_force_slot) : atoms.next_slot[atom]++;
    }
  }
};

}  // namespace Sundog::Impl
