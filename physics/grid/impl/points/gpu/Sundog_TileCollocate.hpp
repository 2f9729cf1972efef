#pragma once

#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/points/gpu/Sundog_TileGeometry.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// Each crew of 16 lanes keeps the whole tile in registers, four columns along z in a lane. Every
/// lane moves one task to the middle of the tile, and the crews then apply those tasks in turn.
/// The grid is touched once for each chunk, not once for each task.
template <class Exec, int Degree, bool Orthorhombic>
struct CollocateKernel {
  static constexpr int terms = monomials_up_to(Degree);
  static constexpr int columns = 4;
  static constexpr int crew = tile_edge * tile_edge / columns;
  static constexpr int crews = tile_team_width / crew;
  static constexpr int batch = Degree <= 4  ? tile_team_width
                               : Degree < 8 ? tile_team_width / 2
                                            : 16;

  struct StagedTask {  // an odd number of doubles in all, against bank conflicts
    double gaussian[3][tile_edge];
    double polynomial[terms | 1];
    std::uint32_t masks[crew];  // a bit for each point of a lane
  };
  union Scratch {
    StagedTask tasks[batch];
    double sums[tile_team_width][columns * tile_edge + 1];
  };
  struct Columns {
    double at[columns][tile_edge];
  };
  static constexpr int resident = (Degree <= 3 ? 384 : 256) / tile_team_width;
  using Team = LaneTeam<Exec, tile_team_width, Scratch, resident>;

  GridTileArguments in;

  void launch(const Exec& exec) const {
    Kokkos::parallel_for("Sundog::GridPlan::collocate_tiles", Team::policy(exec, in.chunk_count),
                         *this);
  }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& scratch = team.scratch();
    const TileChunk chunk = in.chunks[team.index()];
    typename Team::template PerLane<Columns> sums = {};
    for (int done = 0; done < chunk.count; done += batch) {
      const int count = smaller(batch, chunk.count - done);
      team.step([&](int lane) {
        if (lane < count) stage(chunk, in.slots[chunk.first + done + lane], scratch.tasks[lane]);
      });
      team.step([&](unsigned lane) {
        SUNDOG_IMPL_NO_UNROLL
        for (const StagedTask* task = scratch.tasks + lane / crew; task < scratch.tasks + count;
             task += crews) {
          apply(*task, lane % crew, sums[lane]);
        }
      });
    }

    team.step([&](int lane) {
      SUNDOG_IMPL_UNROLLED(point, columns * tile_edge) {
        scratch.sums[lane][point] = sums[lane].at[point / tile_edge][point % tile_edge];
      }
    });
    team.last_step([&](unsigned lane) {
      for_lane_points<Orthorhombic>(
          in, chunk, lane, [&](int mine, int z, double& value, double cross) {
            const unsigned column =
                tile_edge * (lane % tile_edge) + first_y_of_lane(int(lane)) + mine;
            const unsigned point = tile_edge * (column % columns) + z;
            double sum = scratch.sums[column / columns][point];
            SUNDOG_IMPL_UNROLLED(other, crews - 1) {
              sum += scratch.sums[column / columns + (other + 1) * crew][point];
            }
            constexpr double left_by_keep_if = 1e-290;
            if (!(Math::fabs(sum) < left_by_keep_if)) Impl::atomic_add(value, sum * cross);
          });
    });
  }

  SUNDOG_IMPL_INLINE void stage(const TileChunk& chunk, int slot, StagedTask& out) const {
    const LevelGeometry& level = in.levels[chunk.level];
    const Sphere sphere = in.spheres[slot];
    const TaskInTile<Orthorhombic> task(sphere, chunk, level);
    const auto store_mask = [&](int x, std::uint64_t word) {
      out.masks[2 * x] = std::uint32_t(word);
      out.masks[2 * x + 1] = std::uint32_t(word >> 32);
    };
    double polynomial[terms];
    SUNDOG_IMPL_UNROLLED(n, terms) {
      polynomial[n] = in.coefficients(slot, n);
    }
    if constexpr (Orthorhombic) {
      const auto table = task.orthorhombic_masks(in, chunk.level, sphere.reach);
      std::uint64_t words[tile_edge];
      SUNDOG_IMPL_UNROLLED(x, tile_edge) {
        words[x] = table[x];
      }
      SUNDOG_IMPL_UNROLLED(x, tile_edge) {
        store_mask(x, words[x]);
      }
    }
    shift_polynomial<Degree>(polynomial, task.middle);
    SUNDOG_IMPL_UNROLLED(n, terms) {
      out.polynomial[n] = polynomial[n];
    }
    SUNDOG_IMPL_UNROLLED(axis, 3) {
      task.gaussian_along(axis, sphere, level, out.gaussian[axis]);
    }
    if constexpr (!Orthorhombic) {
      const double radius2 = in.cutoffs[slot].radius2;
      SUNDOG_IMPL_NO_UNROLL
      for (int x = 0; x < tile_edge; ++x) store_mask(x, task.general_mask(level, radius2, x));
    }
  }

  SUNDOG_IMPL_INLINE static void apply(const StagedTask& task, unsigned lane, Columns& sums) {
    constexpr bool few_terms = Degree < 2;  // then x's Gaussian is cheaper on them than on columns
    const unsigned index_x = lane * columns / tile_edge;
    const unsigned first_y = lane * columns % tile_edge;
    const double x = int(index_x) - tile_middle;
    const double gaussian_x = task.gaussian[0][index_x];
    const std::uint32_t mask = task.masks[lane];
    double gaussian_z[tile_edge];
    SUNDOG_IMPL_UNROLLED(z, tile_edge) {
      gaussian_z[z] = z == tile_middle ? 1 : task.gaussian[2][z];
    }

    double yz[Degree + 1][Degree + 1];
    SUNDOG_IMPL_FOR_MONOMIALS(j, k, step, Degree) {
      const double c = task.polynomial[monomial(Degree - j - k - step, j, k)];
      yz[j][k] = step == 0 ? c : yz[j][k] * x + c;
      if (few_terms && j + k + step == Degree) yz[j][k] *= gaussian_x;
    }
    SUNDOG_IMPL_UNROLLED(column, columns) {
      const double y = int(first_y) + column - tile_middle;
      const double gaussian = task.gaussian[1][first_y + column] * (few_terms ? 1 : gaussian_x);
      double along_z[Degree + 1];
      SUNDOG_IMPL_UNROLLED(k, Degree + 1) {
        along_z[k] = yz[Degree - k][k];
        SUNDOG_IMPL_UNROLLED(step, Degree) {
          if (step < Degree - k) along_z[k] = along_z[k] * y + yz[Degree - k - 1 - step][k];
        }
        along_z[k] *= gaussian;
      }
      add_column(along_z, gaussian_z, mask, tile_edge * column, sums.at[column]);
    }
  }

  /// Every other coefficient from `First` on, as a polynomial in z^2.
  template <int First>
  SUNDOG_IMPL_INLINE static double alternate_terms(const double* along_z, double z2) {
    if constexpr (First + 2 > Degree) {
      return along_z[First];
    } else {
      return alternate_terms<First + 2>(along_z, z2) * z2 + along_z[First];
    }
  }

  /// The even and the odd part of the polynomial serve both z and -z.
  SUNDOG_IMPL_INLINE static void add_column(const double* along_z, const double* gaussian,
                                            std::uint32_t mask, int first_bit, double* sums) {
    const auto add = [&](int z, double value) {
      const bool keep = (mask & 1U << (first_bit + z)) != 0;
      sums[z] +=
          Degree > 0 ? keep_if(keep, value) * gaussian[z] : keep_if(keep, gaussian[z]) * value;
    };
    add(tile_middle, along_z[0]);
    SUNDOG_IMPL_UNROLLED(i, tile_middle) {
      const double z = i + 1;
      double below = alternate_terms<0>(along_z, z * z);
      double above = below;
      if constexpr (Degree > 0) {
        const double odd = alternate_terms<1>(along_z, z * z);
        below = multiply_add(-z, odd, below);
        above = multiply_add(z, odd, above);
      }
      add(tile_middle - i - 1, below);
      if (i + 1 < tile_middle) add(tile_middle + i + 1, above);
    }
  }
};

template <class Exec>
void collocate_tiles(const Exec& exec, int degree, bool is_orthorhombic,
                     const GridTileArguments& in) {
  with_constant<max_fast_degree>(degree, [&](auto fixed) {
    if (is_orthorhombic)
      return CollocateKernel<Exec, decltype(fixed)::value, true>{in}.launch(exec);
    CollocateKernel<Exec, decltype(fixed)::value, false>{in}.launch(exec);
  });
}

}  // namespace Sundog::Impl
