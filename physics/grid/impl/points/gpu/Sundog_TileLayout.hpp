#pragma once

// The GPU kernel. Each class of spheres cuts its level into tiles of 8 x 8 x 8 points, unwrapped
// and with a margin, so that a task has no images. Every task is listed in each tile that it
// touches, and those lists are split into chunks for one team each.

#include <impl/tasks/Sundog_Spheres.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

inline constexpr int tile_middle = tile_edge / 2;

/// The table of masks grows with the cube of the reach.
inline constexpr int max_tile_reach = 63;

/// The tiles of one class. One of the general kernel has none.
struct ClassTiles {
  SphereClass spheres;
  int first_tile;
  int counts[3], margins[3];

  /// How many tiles from its home a sphere can touch.
  SUNDOG_IMPL_INLINE static int margin_for(int reach) { return reach / tile_edge + 1; }

  SUNDOG_IMPL_INLINE int count() const { return counts[0] * counts[1] * counts[2]; }
  SUNDOG_IMPL_INLINE int number_of(const int* tile) const {
    return first_tile + ((tile[2] + margins[2]) * counts[1] + tile[1] + margins[1]) * counts[0] +
           tile[0] + margins[0];
  }
};

struct alignas(16) TileChunk {
  static constexpr int capacity = 128;

  std::int64_t first;  // in the list of slots
  double exponent;     // of all its tasks, with the general stencil
  std::int16_t corner[3];
  std::int16_t level;
  int count;
  int border_mask;
};

/// Where an orthorhombic stencil has its tables. Masks have a word for each offset along x and each
/// offset of a tile's corner along y and z, with bit 8 y + z for a point of the tile.
struct StencilTables {
  std::int64_t extents, masks;
  int reach;

  SUNDOG_IMPL_INLINE int corners() const { return 2 * reach + tile_edge + 1; }
  SUNDOG_IMPL_INLINE int row_length() const { return 2 * (reach + tile_edge); }
  SUNDOG_IMPL_INLINE int lowest_offset() const { return 1 - tile_edge - reach; }

  /// The first of the eight words of a tile whose corner has this offset from the cell.
  SUNDOG_IMPL_INLINE std::int64_t mask_index(const int* offset) const {
    const int lowest = lowest_offset();
    return masks + (((offset[2] - lowest) * corners() + offset[1] - lowest) * row_length() +
                    offset[0] - lowest);
  }
};

struct TileLayout {
  std::vector<ClassTiles> classes;
  int tile_count = 0;

  std::vector<StencilTables> stencils, stencil_of_key;
  std::vector<std::int8_t> extents;
  std::int64_t mask_count = 0;

  explicit TileLayout(const SphereLayout& layout);
};

/// What a launch over the chunks of one degree is given.
struct GridTileArguments : SphereArrays {
  Span<const TileChunk> chunks;
  int chunk_count;
  Span<const int> slots;
  Span<const StencilTables> stencil_of_key;
  Span<const std::uint64_t> masks;
  Coefficients coefficients;
  GridArrays grids;
};

template <class Exec>
void collocate_tiles(const Exec& exec, int degree, bool is_orthorhombic,
                     const GridTileArguments& in);

template <class Exec>
void integrate_tiles(const Exec& exec, int degree, bool is_orthorhombic,
                     const GridTileArguments& in);

}  // namespace Sundog::Impl
