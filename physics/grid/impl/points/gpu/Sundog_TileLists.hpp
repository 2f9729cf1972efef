#pragma once

// The kernels that list the tasks of each tile.

#include <impl/base/Sundog_Search.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/points/gpu/Sundog_TileLayout.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// Fills the masks of all stencils, a thread for each row along x.
struct MaskKernel {
  static constexpr int most_corners = 2 * max_tile_reach + tile_edge + 1;
  static constexpr int rows_per_stencil = most_corners * most_corners;

  UnmanagedView<const StencilTables*> stencils;
  UnmanagedView<const std::int8_t*> extents;
  UnmanagedView<std::uint64_t*> masks;

  KOKKOS_FUNCTION void operator()(int index) const {
    const StencilTables stencil = stencils[index / rows_per_stencil];
    const int lowest = stencil.lowest_offset();
    const int corner[3] = {lowest, lowest + index % most_corners,
                           lowest + index % rows_per_stencil / most_corners};
    if (larger(corner[1], corner[2]) > stencil.reach + 1) return;

    int extent_of_bit[tile_edge * tile_edge];
    SUNDOG_IMPL_UNROLLED(bit, tile_edge * tile_edge) {
      const int y = stencil_distance(corner[1] + bit / tile_edge);
      const int z = stencil_distance(corner[2] + bit % tile_edge);
      const bool inside = larger(y, z) <= stencil.reach;
      extent_of_bit[bit] = inside ? extents[stencil.extents + (z * (stencil.reach + 1) + y)] : -1;
    }
    const std::int64_t at_offset_zero = stencil.mask_index(corner) - lowest;
    for (int x = 0; x <= -lowest; ++x) {
      std::uint64_t word = 0;
      SUNDOG_IMPL_UNROLLED(bit, tile_edge * tile_edge) {
        word |= std::uint64_t(x <= extent_of_bit[bit]) << bit;
      }
      masks[at_offset_zero - x] = masks[at_offset_zero + x + 1] = word;
    }
  }
};

/// A group is some slots of one class whose cells lie in one tile, their home.
struct StartsGroup {
  static constexpr int capacity = 64;

  Span<const Sphere> spheres;
  Span<const int> class_of_slot;

  KOKKOS_FUNCTION bool operator()(int slot) const {
    bool starts = slot % capacity == 0 || class_of_slot[slot] != class_of_slot[slot - 1];
    for (int d = 0; d < 3; ++d)
      starts |= tile_of(spheres[slot].cell[d]) != tile_of(spheres[slot - 1].cell[d]);
    return starts;
  }
};

/// Counts the tasks of each tile, or if it is given the lists, fills them too. A lane tests one
/// group against one nearby tile, and reserves one stretch of that tile's list.
template <class Exec>
struct TileListKernel {
  static constexpr int width = 64;
  using Team = LaneTeam<Exec, width, char, 4>;

  SphereArrays in;
  Span<const int> class_of_slot;
  Span<const ClassTiles> classes;
  Span<const int> group_starts;
  Span<const StencilTables> stencil_of_key;
  Span<const std::int8_t> extents;
  Span<int> tasks_in_tile;
  Span<const std::int64_t> list_starts;
  Span<int> slots;

  void launch(const Exec& exec, int group_count) const {
    Kokkos::parallel_for("Sundog::GridPlan::tile_lists", Team::policy(exec, group_count), *this);
  }

  KOKKOS_FUNCTION void operator()(const typename Team::Member& member) const {
    const Team team(member);
    const int first = group_starts[team.index()];
    const int end = group_starts[team.index() + 1];
    const ClassTiles tiles = classes[class_of_slot[first]];
    if (tiles.spheres.is_general) return;
    int reach = 0;
    for (int slot = first; slot < end; ++slot) reach = larger<int>(reach, in.spheres[slot].reach);
    const int margin = ClassTiles::margin_for(reach);
    const int side = 2 * margin + 1;
    team.last_step([&](int lane) {
      for (int i = lane; i < side * side * side; i += width) {
        int tile[3] = {i % side, i / side % side, i / side / side};
        SUNDOG_IMPL_UNROLLED(d, 3) {
          tile[d] += tile_of(in.spheres[first].cell[d]) - margin;
        }
        if (has_points(tiles.spheres, tile)) list_in_tile(tiles, first, end, tile);
      }
    });
  }

  /// Whether the slab and the mask leave any.
  SUNDOG_IMPL_INLINE bool has_points(const SphereClass& alike, const int* tile) const {
    const LevelGeometry& level = in.levels[alike.level];
    bool has = true;
    for (int d = 0; d < 3 && !alike.is_orthorhombic; ++d) {
      const auto [low, high] = level.planes_kept(d, alike.border_mask);
      const int corner = wrap(tile_edge * tile[d], level.global_points[d]);
      const int to_low = wrap(low - corner, level.global_points[d]);
      has &= low < high && ((corner >= low && corner < high) || to_low < tile_edge);
    }
    return has;
  }

  SUNDOG_IMPL_INLINE void list_in_tile(const ClassTiles& tiles, int first, int end,
                                       const int* tile) const {
    const int corner[3] = {tile_edge * tile[0], tile_edge * tile[1], tile_edge * tile[2]};
    std::uint64_t hits = 0;
    int count = 0;
    for (int slot = first; slot < end; ++slot) {
      if (!touches(tiles.spheres, slot, corner)) continue;
      hits |= std::uint64_t(1) << (slot - first);
      ++count;
    }
    if (count == 0) return;
    const int number = tiles.number_of(tile);
    const int before = Kokkos::atomic_fetch_add(&tasks_in_tile[number], count);
    if (!slots) return;
    std::int64_t next = list_starts[number] + before;
    for (int slot = first; hits != 0; hits >>= 1, ++slot) {
      if ((hits & 1) != 0) slots[next++] = slot;
    }
  }

  /// Exact with the orthorhombic stencil. With the general stencil it may say yes too often.
  SUNDOG_IMPL_INLINE bool touches(const SphereClass& alike, int slot, const int* corner) const {
    const Sphere& sphere = in.spheres[slot];
    int gap[3];
    SUNDOG_IMPL_UNROLLED(d, 3) {
      const int offset = corner[d] - sphere.cell[d];
      gap[d] = larger(0, larger(offset - 1, 1 - tile_edge - offset));
    }
    if (larger(gap[0], larger(gap[1], gap[2])) > sphere.reach) return false;
    if (alike.is_orthorhombic) {
      const std::int64_t first = stencil_of_key[stencil_key(alike.level, sphere.reach)].extents;
      return gap[0] <= extents[first + (gap[2] * (sphere.reach + 1) + gap[1])];
    }
    // Is the sphere cut off from the tile by the plane across the line between their centres?
    constexpr double half_width = (tile_edge - 1) / 2.0;
    double d[3];
    SUNDOG_IMPL_UNROLLED(a, 3) {
      d[a] = corner[a] - sphere.cell[a] + half_width - sphere.fraction[a];
    }
    double distance2 = 0;
    double tile_depth = 0;  // along that line, times its length
    SUNDOG_IMPL_UNROLLED(a, 3) {
      const double* m = in.levels[alike.level].metric[a];
      const double slope = m[0] * d[0] + m[1] * d[1] + m[2] * d[2];
      distance2 += slope * d[a];
      tile_depth += half_width * Math::fabs(slope);
    }
    const double clearance = distance2 - tile_depth;
    return clearance <= 0 ||
           clearance * clearance <= in.cutoffs[slot].radius2 * distance2 * (1 + 1e-9);
  }
};

/// How many parts of this length a tile's list has.
struct PartsOfList {
  Span<const int> tasks_in_tile;
  int length;

  KOKKOS_FUNCTION int operator()(int tile) const { return divide_up(tasks_in_tile[tile], length); }
};

/// A thread for each tile writes its chunks, and then one for each class notes where its chunks
/// end.
struct TileChunkKernel {
  Span<const ClassTiles> classes;
  int class_count, tile_count;
  Span<const std::int64_t> list_starts, chunk_starts;
  Span<TileChunk> chunks;
  Span<std::int64_t> ends_of_classes;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    if (index >= tile_count) {
      const ClassTiles& tiles = classes[index - tile_count];
      ends_of_classes[index - tile_count] = chunk_starts[tiles.first_tile + tiles.count()];
    } else if (chunk_starts[index] < chunk_starts[index + 1]) {
      split(int(index));
    }
  }

  SUNDOG_IMPL_INLINE void split(int tile) const {
    const int from_last = last_not_above(
        tile, class_count, [&](int c) { return classes[class_count - 1 - c].first_tile; });
    const ClassTiles& tiles = classes[class_count - 1 - from_last];
    const SphereClass& alike = tiles.spheres;
    TileChunk chunk = {list_starts[tile], alike.exponent, {}, std::int16_t(alike.level), 0,
                       alike.border_mask};
    for (int d = 0, rest = tile - tiles.first_tile; d < 3; rest /= tiles.counts[d++])
      chunk.corner[d] = std::int16_t(tile_edge * (rest % tiles.counts[d] - tiles.margins[d]));
    for (auto c = chunk_starts[tile]; c < chunk_starts[tile + 1]; ++c, chunk.first += chunk.count) {
      chunk.count =
          int(smaller<std::int64_t>(TileChunk::capacity, list_starts[tile + 1] - chunk.first));
      chunks[c] = chunk;
    }
  }
};

}  // namespace Sundog::Impl
