#pragma once

// A tile owns a run of atoms in topology order, and holds every record that touches one of them.
// A record on a border is in both tiles, and each keeps only the forces on its own atoms. No two
// tiles therefore write to one atom, and every sum has a fixed order.
// All arrays have a fixed stride per tile, so that no load waits for an offset.

#include <impl/Sundog_Records.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// A tile of width W holds W nodes, W torsions and these multiples of W.
inline constexpr int tile_atoms_per_lane = 4;
inline constexpr int tile_slots_per_lane = 9;

inline constexpr int host_tile_width = 128;

template <int N>
struct alignas(2 * N) Shorts {
  std::uint16_t at[N];
};

struct alignas(8) RecordTag {
  int row;
  std::int32_t flags;
};

struct alignas(8) TileCounts {
  std::uint16_t owned_atoms, atoms, nodes, torsions;
};

inline constexpr std::uint16_t no_force_slot = 0xffff;

template <class Kind>
struct TiledRecords {                            // sorted by row within a tile
  std::vector<Shorts<Kind::atoms>> atoms;        // indices within the tile
  std::vector<Shorts<Kind::atoms>> force_slots;  // the slots of one atom are adjacent
  std::vector<RecordTag> tags;
};

struct BondedTiles {
  std::vector<int> pass_ends;  // one past the last tile of each pass
  std::vector<TileCounts> counts;
  std::vector<int> atoms;  // owned, then borrowed, then the first one again as padding
  std::vector<std::uint16_t> slot_ends;  // like atoms: one past each owned atom's last force slot
  TiledRecords<Node> nodes;
  TiledRecords<Torsion> torsions;
};

BondedTiles cut_tiles(const Records& records, int width);

}  // namespace Sundog::Impl
