#pragma once

#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/points/gpu/Sundog_TileGeometry.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The tile lies in scratch and each lane takes one task over all of it, so lanes exchange no sums.
template <class Exec, int Degree, bool Orthorhombic>
struct IntegrateKernel {
  static constexpr int terms = monomials_up_to(Degree);

  struct alignas(16) TwoValues {  // scratch is read 16 bytes at a time
    double at[2];
  };
  struct Tile {
    TwoValues values[tile_edge][tile_edge * tile_edge / 2 + 1];  // [x][8 y + z], with padding
  };
  static constexpr int resident = (Degree <= 2 ? 512 : Degree == 3 ? 384 : 256) / tile_team_width;
  using Team = LaneTeam<Exec, tile_team_width, Tile, resident>;
  using AlongYZ = double[Degree + 1][Degree + 1];

  GridTileArguments in;

  void launch(const Exec& exec) const {
    Kokkos::parallel_for("Sundog::GridPlan::integrate_tiles", Team::policy(exec, in.chunk_count),
                         *this);
  }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Tile& tile = team.scratch();
    const TileChunk chunk = in.chunks[team.index()];
    team.step([&](int lane) {
      constexpr int pairs = tile_columns_per_lane * tile_edge / 2;
      TwoValues mine[pairs] = {};  // all loads are started before the first store
      for_lane_points<Orthorhombic>(in, chunk, lane,
                                    [&](int column, int z, double value, double cross) {
                                      mine[(column * tile_edge + z) / 2].at[z % 2] = value * cross;
                                    });
      SUNDOG_IMPL_UNROLLED(i, pairs) {
        tile.values[lane % tile_edge][lane / tile_edge * pairs + i] = mine[i];
      }
    });
    team.last_step([&](int lane) {
      for (int i = lane; i < chunk.count; i += tile_team_width) {
        integrate(tile, chunk, in.slots[chunk.first + i]);
      }
    });
  }

  SUNDOG_IMPL_INLINE void integrate(const Tile& tile, const TileChunk& chunk, int slot) const {
    const LevelGeometry& level = in.levels[chunk.level];
    const Sphere sphere = in.spheres[slot];
    const TaskInTile<Orthorhombic> task(sphere, chunk, level);
    double gaussian_y[tile_edge];
    double gaussian_z[tile_edge];
    task.gaussian_along(1, sphere, level, gaussian_y);
    task.gaussian_along(2, sphere, level, gaussian_z);

    // The loop over x is too long to unroll, so its Gaussian follows by products from x = -4.
    const double m = level.metric[0][0];
    double gaussian_x = Math::exp(-sphere.exponent * (task.distance2 - 8 * task.slope[0] + 16 * m));
    double ratio = Math::exp(-sphere.exponent * (2 * task.slope[0] - 7 * m));
    const auto masks = Orthorhombic ? task.orthorhombic_masks(in, chunk.level, sphere.reach)
                                    : Span<const std::uint64_t>();
    const double radius2 = Orthorhombic ? 0 : in.cutoffs[slot].radius2;
    std::uint64_t next_mask = Orthorhombic ? masks[0] : 0;
    double moments[terms] = {};
    SUNDOG_IMPL_NO_UNROLL
    for (int x = 0; x < tile_edge; ++x, gaussian_x *= ratio, ratio *= sphere.decay[0]) {
      const std::uint64_t mask = Orthorhombic ? next_mask : task.general_mask(level, radius2, x);
      if (Orthorhombic && x + 1 < tile_edge) next_mask = masks[x + 1];
      if (mask == 0) continue;
      AlongYZ yz = {};
      SUNDOG_IMPL_UNROLLED(y, tile_edge) {
        add_column(&tile.values[x][y * tile_edge / 2], std::uint32_t(mask >> (y / 4 * 32)), y,
                   gaussian_y[y], gaussian_z, yz);
      }
      double x_factors[Degree + 1] = {gaussian_x};
      const double from_centre = (x - tile_middle) + task.middle[0];
      SUNDOG_IMPL_UNROLLED(i, Degree) {
        x_factors[i + 1] = x_factors[i] * from_centre;
      }
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, Degree) {
        moments[monomial(i, j, k)] += x_factors[i] * yz[j][k];
      }
    }
    shift_moments<Degree, 1>(moments, task.middle);  // x is about P already
    SUNDOG_IMPL_UNROLLED(n, terms) {
      Impl::atomic_add(in.coefficients(slot, n), moments[n]);
    }
  }

  SUNDOG_IMPL_INLINE static double power(double base, int exponent) {
    double product = 1;
    SUNDOG_IMPL_UNROLLED(n, Degree) {
      product *= n < exponent ? base : 1;
    }
    return product;
  }

  SUNDOG_IMPL_INLINE static void add_column(const TwoValues* column, std::uint32_t mask, int y,
                                            double gaussian_y, const double* gaussian_z,
                                            AlongYZ& yz) {
    double values[tile_edge];
    SUNDOG_IMPL_UNROLLED(pair, tile_edge / 2) {
      const TwoValues two = column[pair];
      SUNDOG_IMPL_UNROLLED(i, 2) {
        const int z = 2 * pair + i;
        values[z] = keep_if((mask & 1U << (y % 4 * tile_edge + z)) != 0, two.at[i]);
      }
    }
    double along_z[Degree + 1];
    column_moments(values, gaussian_z, along_z);
    SUNDOG_IMPL_UNROLLED(k, Degree + 1) {
      const double weighted = along_z[k] * gaussian_y;
      SUNDOG_IMPL_UNROLLED(j, Degree + 1) {
        if (j + k > Degree || (y == tile_middle && j > 0)) continue;
        yz[j][k] += power(y - tile_middle, j) * weighted;
      }
    }
  }

  SUNDOG_IMPL_INLINE static void column_moments(const double* values, const double* gaussian,
                                                double* along_z) {
    along_z[0] = values[tile_middle];
    if constexpr (Degree <= 1) {  // the weights, which all columns share, fit in registers
      SUNDOG_IMPL_UNROLLED(z, tile_edge) {
        SUNDOG_IMPL_UNROLLED(k, Degree + 1) {
          if (z == tile_middle) continue;
          const double weight = gaussian[z] * power(z - tile_middle, k);
          along_z[k] =
              z == 0 && k > 0 ? values[z] * weight : multiply_add(values[z], weight, along_z[k]);
        }
      }
    } else {  // even powers take the sum of z and -z, and odd powers the difference
      SUNDOG_IMPL_UNROLLED(i, tile_middle) {
        const int above = tile_middle + i + 1;
        const double below = values[tile_middle - i - 1] * gaussian[tile_middle - i - 1];
        double parts[2] = {below, -below};
        SUNDOG_IMPL_UNROLLED(odd, 2) {
          if (above < tile_edge)
            parts[odd] = multiply_add(values[above], gaussian[above], parts[odd]);
        }
        SUNDOG_IMPL_UNROLLED(k, Degree + 1) {
          along_z[k] = i == 0 && k > 0 ? parts[k % 2] : along_z[k] + power(i + 1, k) * parts[k % 2];
        }
      }
    }
  }
};

template <class Exec>
void integrate_tiles(const Exec& exec, int degree, bool is_orthorhombic,
                     const GridTileArguments& in) {
  with_constant<max_fast_degree>(degree, [&](auto fixed) {
    if (is_orthorhombic)
      return IntegrateKernel<Exec, decltype(fixed)::value, true>{in}.launch(exec);
    IntegrateKernel<Exec, decltype(fixed)::value, false>{in}.launch(exec);
  });
}

}  // namespace Sundog::Impl
