#pragma once

// Which of a fragment's atoms a rank holds, and which of its records that rank computes. The device
// uses this to bind, and the host to explain a failed check.

#include <Sundog_Box.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/domain/Sundog_Fragments.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

SUNDOG_IMPL_INLINE constexpr std::uint64_t scrambled_bits(std::uint64_t value) {
  value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
  return (value ^ value >> 29) * 0xbf58476d1ce4e5b9;
}

/// A hash table from ids to rows. Of an id's rows it holds the one with the least zone and number.
struct RowTable {
  static constexpr int no_row = -1;

  Span<std::int64_t> ids;    // by row
  Span<std::uint8_t> zones;  // by row: a bit for each axis along which its owner is another cell
  Span<int> entries;         // a row plus one, or zero
  std::uint32_t entry_mask;
  int home_count;
  bool is_eighth_shell;

  /// Runs of 16 ids stay together, and share a cache line. The golden ratio spreads runs that
  /// follow each other evenly, so that few collide: a GPU waits for the longest search.
  SUNDOG_IMPL_INLINE std::uint32_t first_entry(std::int64_t id) const {
    const std::uint64_t fraction = (std::uint64_t(id) >> 4) * 0x9e3779b97f4a7c15 >> 32;
    return (std::uint32_t(fraction * (entry_mask + 1) >> 36 << 4) + (std::uint32_t(id) & 15)) &
           entry_mask;
  }
  SUNDOG_IMPL_INLINE std::uint32_t next_entry(std::uint32_t entry) const {
    return (entry + 17) & entry_mask;
  }

  SUNDOG_IMPL_INLINE int row_of(std::int64_t id) const {
    std::uint32_t entry = first_entry(id);
    while (entries[entry] != 0 && ids[entries[entry] - 1] != id) entry = next_entry(entry);
    return entries[entry] - 1;
  }

  SUNDOG_IMPL_INLINE bool is_home(int row) const { return row != no_row && row < home_count; }

  /// Whether a record that is anchored in this row can be the rank's.
  SUNDOG_IMPL_INLINE bool may_anchor(int row) const {
    return is_eighth_shell ? row != no_row : is_home(row);
  }
};

/// A copy of a RowTable, and of the home atoms' positions. By default it has no rows.
struct HostRows {
  std::vector<std::int64_t> ids = {};
  std::vector<std::uint8_t> zones = {};
  std::vector<int> entries = {0};
  std::vector<Vector3> home_positions = {};
  bool is_eighth_shell = false;

  RowTable table() {
    return {ids,
            zones,
            entries,
            std::uint32_t(entries.size() - 1),
            int(home_positions.size()),
            is_eighth_shell};
  }
};

/// A fragment of one molecule.
struct FragmentCopy {
  std::int64_t first_id;  // of the molecule
  int fragment;

  SUNDOG_IMPL_INLINE std::int64_t id_of(const FragmentTables& tables, int atom) const {
    return first_id + tables.atoms[tables.fragments[fragment].first_atom + atom].atom;
  }
};

class HeldAtoms {
 public:
  /// `row_of(atom)` is for the fragment's atoms. A GPU waits for the loads of a `Block` together.
  template <int Block = 1, class RowOf>
  SUNDOG_IMPL_INLINE static HeldAtoms of(const RowTable& rows, int atom_count,
                                         const RowOf& row_of) {
    HeldAtoms held;
    held.is_eighth_shell_ = rows.is_eighth_shell;
    unsigned highest = 0;
    for (int first = 0; first < atom_count; first += Block) {
      SUNDOG_IMPL_UNROLLED(k, Block) {
        highest = larger(highest, unsigned(row_of(smaller(first + k, atom_count - 1))));
      }
    }
    if (highest < unsigned(rows.home_count)) {
      held.present_ = held.home_ = lowest_bits(atom_count);
      for (Bits& layer : held.in_own_layer_) layer = held.home_;
      return held;
    }
    for (int first = 0; first < atom_count; first += Block) {
      int found[Block];
      SUNDOG_IMPL_UNROLLED(k, Block) {
        found[k] = row_of(smaller(first + k, atom_count - 1));
      }
      SUNDOG_IMPL_UNROLLED(k, Block) {
        held.add(rows, smaller(first + k, atom_count - 1), found[k]);
      }
    }
    return held;
  }

  SUNDOG_IMPL_INLINE bool are_home(Bits atoms) const { return (atoms & ~home_) == 0; }

  SUNDOG_IMPL_INLINE bool has_anchor_of(const FragmentRecord& record) const {
    return has_bit(home_, record.anchor);
  }

  /// In an eighth shell, a record is the rank's whose cell is its lowest along every axis.
  SUNDOG_IMPL_INLINE bool computes(const FragmentRecord& record) const {
    if ((record.needs & ~present_) != 0) return false;
    if (!is_eighth_shell_) return has_anchor_of(record);
    return (record.needs & in_own_layer_[0]) != 0 && (record.needs & in_own_layer_[1]) != 0 &&
           (record.needs & in_own_layer_[2]) != 0;
  }

 private:
  SUNDOG_IMPL_INLINE void add(const RowTable& rows, int atom, int row) {
    const Bits bit = Bits(row != RowTable::no_row) << atom;
    present_ |= bit;
    home_ |= row < rows.home_count ? bit : 0;
    if (!is_eighth_shell_) return;
    const int zone = bit != 0 ? rows.zones[row] : 0;
    SUNDOG_IMPL_UNROLLED(axis, 3) {
      in_own_layer_[axis] |= has_bit(zone, axis) ? 0 : bit;
    }
  }

  bool is_eighth_shell_ = false;
  Bits present_ = 0, home_ = 0, in_own_layer_[3] = {};
};

}  // namespace Sundog::Impl
