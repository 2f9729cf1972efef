#pragma once

// A task seen from a tile, whose points are u = -4 to 3 on each axis. The Gaussian is a product of
// one factor for each axis and, in a triclinic cell, a cross factor. That depends on the exponent
// and the point alone, so it is applied once for each chunk.

#include <impl/points/gpu/Sundog_TileLayout.hpp>

#include <cstdint>
#include <cstring>

namespace Sundog::Impl {

/// One warp or wavefront. The macro lets other hardware run the width of a wavefront.
#if defined(KOKKOS_ENABLE_HIP) || defined(SUNDOG_IMPL_WIDE_TEAMS)
inline constexpr int tile_team_width = 64;
#else
inline constexpr int tile_team_width = 32;
#endif
inline constexpr int tile_columns_per_lane = tile_edge * tile_edge / tile_team_width;

template <bool Orthorhombic>
struct TaskInTile {
  int offset[3];     // of the tile's corner from the task's cell
  double middle[3];  // u = 0 seen from P, in steps
  double slope[3];   // the metric times that
  double distance2 = 0;

  SUNDOG_IMPL_INLINE TaskInTile(const Sphere& sphere, const TileChunk& chunk,
                                const LevelGeometry& level) {
    SUNDOG_IMPL_UNROLLED(a, 3) {
      offset[a] = chunk.corner[a] - sphere.cell[a];
      middle[a] = (offset[a] + tile_middle) - sphere.fraction[a];
    }
    SUNDOG_IMPL_UNROLLED(a, 3) {
      const double* m = level.metric[a];
      slope[a] =
          Orthorhombic ? m[a] * middle[a] : m[0] * middle[0] + m[1] * middle[1] + m[2] * middle[2];
      distance2 += slope[a] * middle[a];
    }
  }

  /// The factors along one axis. Those of y and z are 1 in the middle.
  SUNDOG_IMPL_INLINE void gaussian_along(int axis, const Sphere& sphere, const LevelGeometry& level,
                                         double* factors) const {
    const double decay = sphere.decay[axis];
    double up = Math::exp(-sphere.exponent * (2 * slope[axis] + level.metric[axis][axis]));
    double down = decay / up;
    double* from_middle = factors + tile_middle;
    from_middle[0] = axis == 0 ? Math::exp(-sphere.exponent * distance2) : 1;
    SUNDOG_IMPL_UNROLLED(i, tile_middle) {
      if (i + 1 < tile_middle) from_middle[i + 1] = from_middle[i] * up;
      from_middle[-i - 1] = from_middle[-i] * down;
      up *= decay;
      down *= decay;
    }
  }

  /// The orthorhombic stencil's eight words, one for each x.
  SUNDOG_IMPL_INLINE Span<const std::uint64_t> orthorhombic_masks(const GridTileArguments& in,
                                                                  int level, int reach) const {
    const StencilTables stencil{0, in.stencil_of_key[stencil_key(level, reach)].masks, reach};
    return in.masks.subspan(stencil.mask_index(offset), tile_edge);
  }

  SUNDOG_IMPL_INLINE std::uint64_t general_mask(const LevelGeometry& level, double radius2,
                                                int index_x) const {
    const auto& m = level.metric;
    const double x = index_x - tile_middle;
    const double excess = distance2 - radius2 + x * (2 * slope[0] + x * m[0][0]);
    const double by_y = 2 * (slope[1] + x * m[0][1]);
    const double by_z = 2 * (slope[2] + x * m[0][2]);
    std::uint64_t word = 0;
    SUNDOG_IMPL_UNROLLED(index_y, tile_edge) {
      const double y = index_y - tile_middle;
      const double constant = excess + y * (by_y + y * m[1][1]);
      const double linear = by_z + 2 * y * m[1][2];
      SUNDOG_IMPL_UNROLLED(index_z, tile_edge) {
        const double z = index_z - tile_middle;
        if (constant + z * linear <= -z * z * m[2][2]) {
          word |= std::uint64_t(1) << (tile_edge * index_y + index_z);
        }
      }
    }
    return word;
  }
};

SUNDOG_IMPL_INLINE int first_y_of_lane(int lane) {
  return lane / tile_edge * tile_columns_per_lane;
}

/// Shares a tile's points among the lanes, so that neighbouring lanes have neighbouring addresses.
/// Calls visit(which of the lane's columns, z, the grid's value there, the cross factor).
/// Only the general stencil has points that a slab or a border mask leaves out.
template <bool Orthorhombic, class Visit>
SUNDOG_IMPL_INLINE void for_lane_points(const GridTileArguments& in, const TileChunk& chunk,
                                        int lane, const Visit& visit) {
  const LevelGeometry& level = in.levels[chunk.level];
  const GridArray grid = in.grids.of_level[chunk.level];
  int points[3];
  LevelGeometry::Planes kept[3] = {};
  SUNDOG_IMPL_UNROLLED(d, 3) {
    points[d] = Orthorhombic ? level.period[d] : level.global_points[d];
    if constexpr (!Orthorhombic) kept[d] = level.planes_kept(d, chunk.border_mask);
  }
  const int x = lane % tile_edge;
  const int index_x = wrap(chunk.corner[0] + x, points[0]);
  const int first_z = wrap(chunk.corner[2], points[2]);
  SUNDOG_IMPL_UNROLLED(column, tile_columns_per_lane) {
    const int y = first_y_of_lane(lane) + column;
    const int index_y = wrap(chunk.corner[1] + y, points[1]);
    double cross[tile_edge] = {};
    if constexpr (!Orthorhombic) {
      const auto& m = level.metric;
      const double u = x - tile_middle;
      const double v = y - tile_middle;
      const double up = Math::exp(-2 * chunk.exponent * (m[0][2] * u + m[1][2] * v));
      const double down = 1 / up;
      cross[tile_middle] = Math::exp(-2 * chunk.exponent * m[0][1] * u * v);
      SUNDOG_IMPL_UNROLLED(i, tile_middle) {
        if (i + 1 < tile_middle) cross[tile_middle + i + 1] = cross[tile_middle + i] * up;
        cross[tile_middle - i - 1] = cross[tile_middle - i] * down;
      }
    }
    int index_z = first_z;
    SUNDOG_IMPL_UNROLLED(z, tile_edge) {
      if (Orthorhombic || (kept[0].have(index_x) && kept[1].have(index_y) && kept[2].have(index_z)))
        visit(column, z, grid(index_x, index_y, index_z), Orthorhombic ? 1.0 : cross[z]);
      if (++index_z == points[2]) index_z = 0;
    }
  }
}

/// x, or else a number below 1e-313. Clearing the upper half alone takes one select, not two.
SUNDOG_IMPL_INLINE double keep_if(bool keep, double x) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  bits = std::uint64_t(keep ? std::uint32_t(bits >> 32) : 0U) << 32 | std::uint32_t(bits);
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

}  // namespace Sundog::Impl
