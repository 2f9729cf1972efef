#pragma once

// The kernels that write a rank's seated fragments into tiles, in the order in which they run.
// A tile owns all its atoms, and fragments that share one each have a copy of it. Tiles that need
// no ghost come first.

#include <impl/domain/Sundog_SeatKernel.hpp>
#include <impl/kernels/Sundog_TileArguments.hpp>

namespace Sundog::Impl {

struct TileKernel {
  FragmentTables tables;
  UnmanagedView<const FragmentCopy*> copies;
  UnmanagedView<const FragmentChoice*> choices;
  UnmanagedView<const FragmentSeat*> seats;
  Batches batches;
  int batch_size;
  TileLoad capacity;
  FragmentLanes lanes;
  DeviceTiles tiles;

  /// A tile's clusters and then its single records have one of each.
  UnmanagedView<int*> keys;
  UnmanagedView<std::uint16_t*> places;

  KOKKOS_FUNCTION int keys_per_tile() const { return capacity.clusters() + capacity.singles(); }

  /// All that a lane needs to know of its fragment.
  struct Seated {
    int index, lane;
    FragmentCopy copy;
    Fragment fragment;
    FragmentChoice choice;
    FragmentSeat seat;
    std::size_t tile;

    /// Within the tile.
    KOKKOS_FUNCTION std::uint16_t index_of(int atom) const {
      return std::uint16_t(seat.before.atoms() + bits_set_in(choice.atoms & lowest_bits(atom)));
    }
    KOKKOS_FUNCTION std::uint16_t slot_of(int slot) const {
      return std::uint16_t(seat.before.slots() + choice.dropped.kept_before(slot));
    }
  };

  KOKKOS_FUNCTION Seated seated(std::int64_t index) const {
    const int c = lanes.copy_of(index);
    return {c,
            lanes.lane_of(index),
            copies[c],
            tables.fragments[copies[c].fragment],
            choices[c],
            seats[c],
            std::size_t(batches.tiles_of(c / batch_size, choices[c].has_ghosts) + seats[c].tile)};
  }

  /// Calls visit(record, the index of its key) for a lane's share of the chosen records.
  template <class Visit>
  KOKKOS_FUNCTION void for_records_of(const Seated& own, const Visit& visit) const {
    const Bits clusters = own.fragment.clusters;
    for (int r = own.lane; r < own.fragment.record_count; r += lanes.count()) {
      if (!has_bit(own.choice.records, r)) continue;
      const Bits before = own.choice.records & lowest_bits(r);
      const int key =
          has_bit(clusters, r)
              ? own.seat.before.clusters() + bits_set_in(before & clusters)
              : capacity.clusters() + own.seat.before.singles() + bits_set_in(before & ~clusters);
      visit(tables.records[own.fragment.first_record + r], own.tile * keys_per_tile() + key);
    }
  }
};

/// It also writes the records' keys, and the tiles' counts.
struct WriteAtomsKernel : TileKernel {
  UnmanagedView<const int**> fragment_rows;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const Seated own = seated(index);
    for (int a = own.lane; a < own.fragment.atom_count; a += lanes.count()) {
      if (!has_bit(own.choice.atoms, a)) continue;
      const FragmentAtom atom = tables.atoms[own.fragment.first_atom + a];
      const std::size_t at = own.tile * capacity.atoms() + own.index_of(a);
      tiles.atoms[at] = fragment_rows(own.index, a);
      tiles.slot_ends[at] = own.slot_of(atom.slot_end);
      if (tiles.is_contended)
        tiles.is_contended[at] = has_bit(own.fragment.shared, a) ||
                                 linked_key_of(tables, own.copy.first_id + atom.atom) >= 0;
    }
    for_records_of(own,
                   [&](const FragmentRecord& record, std::size_t at) { keys[at] = record.order; });
    if (!own.seat.is_last || own.lane > 0) return;
    const TileLoad load = own.seat.before + own.choice.load;
    tiles.counts[own.tile] = {load.atoms(), load.atoms(), load.clusters(), load.singles(),
                              std::int64_t(own.tile) * capacity.singles()};
  }
};

/// Sorts by counting the keys that come first, and fills the lanes that no record will.
struct OrderRecordsKernel : TileKernel {
  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int width = capacity.clusters();
    const std::size_t tile = index / width;
    const int lane = int(index % width);
    const TileCounts counts = tiles.counts[tile];
    const std::size_t first = tile * keys_per_tile();
    if (lane < counts.clusters) {
      set_place(first, lane, counts.clusters);
    } else {
      tiles.cluster_atoms[index] = tiles.cluster_slots[index] = {};
      tiles.cluster_tags[index] = {};
    }
    for (int r = lane; r < counts.singles; r += width) set_place(first + width, r, counts.singles);
    for (int a = counts.atoms + lane; a < capacity.atoms(); a += width) {
      tiles.atoms[tile * capacity.atoms() + a] = 0;
      tiles.slot_ends[tile * capacity.atoms() + a] = 0;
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

struct WriteRecordsKernel : TileKernel {
  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const Seated own = seated(index);
    for_records_of(own, [&](const FragmentRecord record, std::size_t key) {
      if (record.is_cluster) {
        Shorts<Cluster::atoms> indices;
        Shorts<Cluster::atoms> slots;
        seat(record, own, indices.at, slots.at);
        const std::size_t at = own.tile * capacity.clusters() + places[key];
        tiles.cluster_atoms[at] = indices;
        tiles.cluster_slots[at] = slots;
        tiles.cluster_tags[at] = {record.row, record.flags | 1 << Cluster::is_counted};
      } else {
        SingleRecord single = {{}, {}, record.row, record.kind};
        seat(record, own, single.atoms, single.force_slots);
        tiles.singles[own.tile * capacity.singles() + places[key]] = single;
      }
    });
  }

  /// Empty slots are seated as the TileBuilder does it.
  template <int N>
  static KOKKOS_FUNCTION void seat(const FragmentRecord& record, const Seated& own,
                                   std::uint16_t (&indices)[N], std::uint16_t (&slots)[N]) {
    SUNDOG_IMPL_UNROLLED(s, N) {
      const bool is_empty = record.atoms[s] == FragmentRecord::no_atom;
      indices[s] =
          own.index_of(is_empty ? record.atoms[s < Cluster::first_l ? 0 : 1] : record.atoms[s]);
      slots[s] = is_empty ? std::uint16_t(no_force_slot) : own.slot_of(record.slots[s]);
    }
  }
};

}  // namespace Sundog::Impl
