#pragma once

#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/tasks/Sundog_Spheres.hpp>

#include <algorithm>

namespace Sundog::Impl {

/// For consecutive slots of one degree.
struct ColumnArguments {
  SphereArrays arrays;
  Coefficients coefficients;
  GridArrays grids;
  int degree;  // with the call's extra degrees
  int first_slot;
};

/// The general kernel of a GPU, for degrees up to MaxDegree. A team takes four planes of one task,
/// with 16 lanes along x in each. The lanes share the plane's polynomial in scratch, and each then
/// walks a column along y, where a Gaussian that does not separate costs an exponential a point.
template <class Exec, int MaxDegree, GridOperation Operation>
struct ColumnKernel {
  static constexpr bool integrating = Operation == GridOperation::integrate;
  static constexpr int row = 16, planes = 4, width = row * planes;
  static constexpr int powers = MaxDegree + 1;
  static constexpr int table_rows = 256;

  struct Scratch {
    double gaussian_y[table_rows];
    double of_plane[planes][powers][powers];  // [power of y][power of x]
    double of_column[integrating ? width : 1][powers];
    double x_powers[integrating ? row : 1][powers];
  };
  using Team = LaneTeam<Exec, width, Scratch, MaxDegree <= 6 ? 12 : 4>;

  ColumnArguments in;
  int teams_per_task = 1;

  /// A short list has a team for every four planes, so that it still fills the device.
  void launch(const Exec& exec, int slots, int reach) {
    constexpr int enough_teams = 1 << 18;
    teams_per_task = std::clamp(enough_teams / slots, 1, divide_up(2 * reach + 2, planes));
    Kokkos::parallel_for("Sundog::GridPlan::general", Team::policy(exec, slots * teams_per_task),
                         *this);
  }

  struct Task {
    int slot;
    Sphere sphere;
    SphereCutoff cutoff;
    const double* gaussian_y;  // by offset from the cell, if there is a table
  };

  KOKKOS_FUNCTION void operator()(const typename Team::Member& member) const {
    const Team team(member);
    const int slot = in.first_slot + team.index() / teams_per_task;
    Task task = {slot, in.arrays.spheres[slot], in.arrays.cutoffs[slot], nullptr};
    const int reach = task.sphere.reach;
    const LevelGeometry& level = in.arrays.levels[task.cutoff.level];
    if (level.is_rectangular() && 2 * reach + 2 <= table_rows) {
      double* table = team.scratch().gaussian_y + reach;
      team.step([&](int lane) {
        for (int y = lane - reach; y <= reach + 1; y += width) {
          const double dy = y - task.sphere.fraction[1];
          table[y] = Math::exp(-task.sphere.exponent * level.metric[1][1] * dy * dy);
        }
      });
      task.gaussian_y = table;
    }
    for (int z = team.index() % teams_per_task * planes - reach; z <= reach + 1;
         z += teams_per_task * planes) {
      if constexpr (integrating) {
        integrate_planes(team, task, z);
      } else {
        collocate_planes(team, task, z);
      }
    }
  }

  /// Shares out the entries of `count` planes: visit(plane, power of y, power of x).
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_entries(int lane, int count, const Visit& visit) const {
    const int side = in.degree + 1;
    for (int e = lane; e < count * side * side; e += width) {
      const int i = e % side;
      const int j = e / side % side;
      if (i + j <= in.degree) visit(e / side / side, j, i);
    }
  }

  SUNDOG_IMPL_INLINE void collocate_planes(const Team& team, const Task& task, int first_z) const {
    Scratch& scratch = team.scratch();
    const Sphere& sphere = task.sphere;
    team.step([&](int lane) {
      for_entries(lane, planes, [&](int plane, int j, int i) {
        const double z = first_z + plane - sphere.fraction[2];
        double sum = 0;
        for (int k = in.degree - i - j; k >= 0; --k)
          sum = sum * z + in.coefficients(task.slot, monomial(i, j, k));
        scratch.of_plane[plane][j][i] = sum;
      });
    });
    team.step([&](int lane) {
      for (int x = lane % row - sphere.reach; x <= sphere.reach + 1; x += row) {
        const double dx = x - sphere.fraction[0];
        double along_y[powers] = {};
        SUNDOG_IMPL_UNROLLED(j, powers) {
          for (int i = in.degree - j; i >= 0; --i)
            along_y[j] = along_y[j] * dx + scratch.of_plane[lane / row][j][i];
        }
        for_points(task, x, first_z + lane / row, [&](double& point, double dy, double gaussian) {
          double value = along_y[MaxDegree];
          SUNDOG_IMPL_UNROLLED(step, MaxDegree) {
            value = value * dy + along_y[MaxDegree - 1 - step];
          }
          Impl::atomic_add(point, value * gaussian);
        });
      }
    });
  }

  SUNDOG_IMPL_INLINE void integrate_planes(const Team& team, const Task& task, int first_z) const {
    Scratch& scratch = team.scratch();
    const Sphere& sphere = task.sphere;
    for (int first_x = -sphere.reach; first_x <= sphere.reach + 1; first_x += row) {
      team.step([&](int lane) { integrate_column(task, first_x, first_z, lane, scratch); });
      team.step([&](int lane) {
        for_entries(lane, planes, [&](int plane, int j, int i) {
          double sum = first_x == -sphere.reach ? 0 : scratch.of_plane[plane][j][i];
          SUNDOG_IMPL_UNROLLED(x, row) {
            sum += scratch.of_column[plane * row + x][j] * scratch.x_powers[x][i];
          }
          scratch.of_plane[plane][j][i] = sum;
        });
      });
    }
    team.step([&](int lane) {
      for_entries(lane, 1, [&](int /*first*/, int j, int i) {
        double moments[planes];
        SUNDOG_IMPL_UNROLLED(plane, planes) {
          moments[plane] = scratch.of_plane[plane][j][i];
        }
        for (int k = 0; i + j + k <= in.degree; ++k) {
          double sum = 0;
          SUNDOG_IMPL_UNROLLED(plane, planes) {
            sum += moments[plane];
            moments[plane] *= first_z + plane - sphere.fraction[2];
          }
          if (sum != 0) Impl::atomic_add(in.coefficients(task.slot, monomial(i, j, k)), sum);
        }
      });
    });
  }

  SUNDOG_IMPL_INLINE void integrate_column(const Task& task, int first_x, int first_z, int lane,
                                           Scratch& scratch) const {
    const int x = first_x + lane % row;
    double along_y[powers] = {};
    for_points(task, x, first_z + lane / row, [&](double point, double dy, double gaussian) {
      double value = point * gaussian;
      SUNDOG_IMPL_UNROLLED(j, powers) {
        along_y[j] += value;
        value *= dy;
      }
    });
    double power = 1;
    SUNDOG_IMPL_UNROLLED(j, powers) {
      scratch.of_column[lane][j] = along_y[j];
      if (lane < row) scratch.x_powers[lane][j] = power;
      power *= x - task.sphere.fraction[0];
    }
  }

  /// Calls visit(the grid's value, y from P, the Gaussian) for the stencil's points in the column
  /// at these offsets from the cell. All lanes pass over the same rows, so that they read and add
  /// to neighbouring addresses.
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_points(const Task& task, int x, int z, const Visit& visit) const {
    const Sphere& sphere = task.sphere;
    const SphereCutoff& cutoff = task.cutoff;
    const LevelGeometry& level = in.arrays.levels[cutoff.level];
    const int index_x = wrap(sphere.cell[0] + x, level.global_points[0]);
    const int index_z = wrap(sphere.cell[2] + z, level.global_points[2]);
    if (larger(x, z) > sphere.reach + 1 ||
        !level.planes_kept(0, cutoff.border_mask).have(index_x) ||
        !level.planes_kept(2, cutoff.border_mask).have(index_z))
      return;

    // Along the column r^2 = m11 (dy - nearest)^2 + least2.
    const auto& m = level.metric;
    const double m11 = m[1][1];
    const double dx = x - sphere.fraction[0];
    const double dz = z - sphere.fraction[2];
    const double nearest = (m[0][1] * dx + m[1][2] * dz) / -m11;
    const double least2 =
        dx * (m[0][0] * dx + 2 * m[0][2] * dz) + m[2][2] * dz * dz - m11 * nearest * nearest;
    const double half_chord2 =
        cutoff.is_orthorhombic ? stencil_half_chord2<double>(
                                     level, sphere.reach, stencil_distance(x), stencil_distance(z))
                               : (cutoff.radius2 - least2) / m11;
    if (half_chord2 < 0) return;
    const double half_chord = Math::sqrt(half_chord2);
    const double middle = cutoff.is_orthorhombic ? 0 : nearest + sphere.fraction[1];
    const int first = int(Math::ceil(middle - half_chord));
    const int last = int(Math::floor(middle + half_chord)) + (cutoff.is_orthorhombic ? 1 : 0);

    const GridArray grid = in.grids.of_level[cutoff.level];
    const LevelGeometry::Planes rows = level.planes_kept(1, cutoff.border_mask);
    const int period = level.global_points[1];
    const double across = task.gaussian_y ? Math::exp(-sphere.exponent * least2) : 0;
    int index_y = wrap(sphere.cell[1] - sphere.reach, period);
    for (int y = -sphere.reach; y <= smaller(last, sphere.reach + 1); ++y) {
      if (y >= first && rows.have(index_y)) {
        const double dy = y - sphere.fraction[1];
        const double distance2 = m11 * (dy - nearest) * (dy - nearest) + least2;
        visit(grid(index_x, index_y, index_z), dy,
              task.gaussian_y ? across * task.gaussian_y[y]
                              : Math::exp(-sphere.exponent * distance2));
      }
      if (++index_y == period) index_y = 0;
    }
  }
};

}  // namespace Sundog::Impl
