#pragma once

#include <impl/kernels/Sundog_ClusterForces.hpp>
#include <impl/kernels/Sundog_DeviceBoxLaunch.hpp>
#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/kernels/Sundog_LaneSums.hpp>
#include <impl/kernels/Sundog_ScalarAccessor.hpp>
#include <impl/kernels/Sundog_TileArguments.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>

#include <cstddef>
#include <cstdint>

namespace Sundog::Impl {

/// The GPU kernel: a team for each tile, with a cluster and some single records in each lane. Every
/// force has a scratch slot of its own, so there are no atomics in scratch.
template <class Exec, class Real, bool WithSums, bool General>
class GpuTileKernel {
  static constexpr int width = team_tile_width<Real>;
  static constexpr int tile_atoms = tile_atoms_per_lane * width;
  static constexpr int sums_in_use = General ? sum_count : common_sum_count;

  struct Scratch {
    Quad<Real> positions[tile_atoms];                  // and charges
    Shorts<tile_atoms_per_lane> slot_ends[1 + width];  // the first entry is where atom 0 starts
    Real slots[tile_slots_per_lane * width][3];
    int atoms[tile_atoms];
    LaneSums<Real, WithSums ? sums_in_use : 1, width> sums;

    SUNDOG_IMPL_INLINE void set_slot(int slot, const Vec<Real>& force) {
      if (slot == no_force_slot) return;
      slots[slot][0] = force.x;
      slots[slot][1] = force.y;
      slots[slot][2] = force.z;
    }
  };

 public:
  using Team = LaneTeam<Exec, width, Scratch, 4>;

  static void launch(const Exec& exec, const TileArguments<Real>& arguments, int first_tile,
                     int end_tile) {
    constexpr const char* label = "Sundog::BondedPlan::tiles";
    const auto teams = Team::policy(exec, end_tile - first_tile);
    const GpuTileKernel kernel(arguments, first_tile);
    if constexpr (General && !runs_on_host<Exec>) {
      if (arguments.call.device_box.facts)
        return launch_with_device_box(label, exec, teams, kernel);
    }
    Kokkos::parallel_for(label, teams, kernel);
  }

  SUNDOG_IMPL_INLINE const BondedCall<Real>& call() const { return in_.call; }
  SUNDOG_IMPL_INLINE BondedCall<Real>& call() { return in_.call; }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& scratch = team.scratch();
    const int tile = first_tile_ + team.index();
    const TileCounts counts = in_.counts[tile];
    const auto singles = in_.singles.subspan(counts.first_single, counts.singles);
    typename Team::template PerLane<LaneCluster> cluster;
    typename Team::template PerLane<SingleRecord> first_single;

    // Single records fill the lanes from the far end, where clusters run out first.
    team.step([&](int lane) {
      cluster[lane] = in_.cluster_row_count > 0 ? cluster_at(tile, lane) : LaneCluster{};
      load_atoms(scratch, tile, lane, [&] {
        if (width - 1 - lane < counts.singles) first_single[lane] = singles[width - 1 - lane];
      });
    });
    team.step([&](int lane) {
      if (SUNDOG_IMPL_RARELY(!evaluate_cluster<false>(scratch, cluster[lane], lane, counts)))
        evaluate_cluster<true>(scratch, cluster_at(tile, lane), lane, counts);
      SUNDOG_IMPL_NO_UNROLL
      for (int r = width - 1 - lane; r < counts.singles; r += width) {
        const SingleRecord record = first_single[lane];
        if (r + width < counts.singles) first_single[lane] = singles[r + width];
        Accessor accessor{{in_.call, record.row}, scratch, record, lane};
        InteractionForces<Accessor> forces(accessor, record.kind);
        if constexpr (General) {
          forces.evaluate();
        } else {
          forces.evaluate_torsion();
        }
      }
    });
    team.last_step([&](int lane) { add_to_caller(scratch, counts.owned_atoms, lane); });
    if constexpr (WithSums) {
      scratch.sums.add_up(team,
                          [&](int sum, Real total) { add_to_sum(in_.call, tile, sum, total); });
      team.last_step([&](int lane) {
        CallSums& next = in_.call.results->sums[1 - in_.call.turn];
        for (int i = lane; tile == 0 && i < sum_copies * sum_count; i += width)
          next[i / sum_count][i % sum_count] = ExactSum{};
      });
    }
  }

 private:
  GpuTileKernel(const TileArguments<Real>& arguments, int first_tile)
      : in_(arguments), first_tile_(first_tile) {}

  struct LaneCluster {
    Shorts<Cluster::atoms> atoms, force_slots;
    ClusterTag tag;
  };

  struct Accessor : ScalarAccessor<Accessor, Real> {
    static constexpr bool with_sums = WithSums;

    Scratch& scratch;
    const SingleRecord& record;
    int lane;

    SUNDOG_IMPL_INLINE int row_of(int a) const { return scratch.atoms[record.atoms[a]]; }

    template <int N>
    SUNDOG_IMPL_INLINE bool load(Vec<Real> (&x)[N]) const {
      SUNDOG_IMPL_UNROLLED(a, N) {
        const Quad<Real> position = scratch.positions[record.atoms[a]];
        x[a] = {position.at[0], position.at[1], position.at[2]};
      }
      return true;
    }

    template <int N>
    SUNDOG_IMPL_INLINE void store(const Vec<Real> (&)[N], const Vec<Real> (&)[N],
                                  const Vec<Real> (&f)[N],
                                  const InteractionSums<Real>& sums) const {
      SUNDOG_IMPL_UNROLLED(a, N) {
        scratch.set_slot(record.force_slots[a], f[a]);
      }
      if constexpr (WithSums) {
        if (record.is_counted()) add_sums<N>(sums);
      }
    }

    template <int N>
    SUNDOG_IMPL_INLINE void add_sums(const InteractionSums<Real>& sums) const {
      SUNDOG_IMPL_UNROLLED(s, virial_sums) {
        add_to_lane(s, sums.virial[s]);
      }
      add_to_lane(sum_of(record.kind.term), sums.energy);
      if (General) add_to_lane(dvdl_sum, sums.dvdl);
      if (N < 4) add_to_lane(sum_of(record.kind.second_term), sums.second_energy);
    }

    SUNDOG_IMPL_INLINE void add_to_lane(int sum, Real value) const {
      scratch.sums(sum, lane) += value;
    }
  };

  /// The table is stored [quad][row], so that neighbouring lanes read few cache lines.
  struct Row {
    Span<const Quad<Real>> first;
    int stride;
    std::int32_t flags;

    template <int Length>
    SUNDOG_IMPL_INLINE Kokkos::Array<Real, Length> section(int start) const {
      Kokkos::Array<Real, Length> values;
      SUNDOG_IMPL_UNROLLED(q, Length / 4) {
        const Quad<Real> quad = first[(start / 4 + q) * stride];
        SUNDOG_IMPL_UNROLLED(k, 4) {
          values[4 * q + k] = quad.at[k];
        }
      }
      return values;
    }
    SUNDOG_IMPL_INLINE bool flag(int bit) const { return (flags >> bit & 1) != 0; }
  };

  /// The first teams bring the rows into the cache, which clusters would otherwise miss section by
  /// section.
  SUNDOG_IMPL_INLINE void prefetch_rows(int tile, int lane) const {
    if (tile >= resident_tiles) return;
    const int quad = 2 * (tile * width + lane);
    if (quad >= in_.cluster_row_count * (Cluster::row_length / 4)) return;
    [[maybe_unused]] const Real value =
        *static_cast<const volatile Real*>(in_.cluster_rows[quad].at);
  }

  /// All loads are started before the first is used.
  template <class Meanwhile>
  SUNDOG_IMPL_INLINE void load_atoms(Scratch& scratch, int tile, int lane,
                                     const Meanwhile& meanwhile) const {
    using SlotEnds = Shorts<tile_atoms_per_lane>;
    const std::size_t first = std::size_t(tile) * tile_atoms;
    int atoms[tile_atoms_per_lane];
    SUNDOG_IMPL_UNROLLED(k, tile_atoms_per_lane) {
      atoms[k] = in_.atoms[first + k * width + lane];
    }
    const SlotEnds ends =
        reinterpret_cast<const SlotEnds*>(in_.slot_ends.subspan(first, tile_atoms).data())[lane];
    prefetch_rows(tile, lane);
    meanwhile();
    Quad<Real> positions[tile_atoms_per_lane];
    SUNDOG_IMPL_UNROLLED(k, tile_atoms_per_lane) {
      const auto& x = in_.call.positions;
      const Real charge = General && in_.call.charges ? in_.call.charges(atoms[k]) : 1;
      positions[k] = {{x(atoms[k], 0), x(atoms[k], 1), x(atoms[k], 2), charge}};
    }
    SUNDOG_IMPL_UNROLLED(k, tile_atoms_per_lane) {
      SUNDOG_IMPL_UNROLLED(axis, 3) {
        positions[k].at[axis] *= in_.call.scale;
      }
      scratch.positions[k * width + lane] = positions[k];
      scratch.atoms[k * width + lane] = atoms[k];
    }
    scratch.slot_ends[1 + lane] = ends;
    if (lane == 0) scratch.slot_ends[0] = {};
  }

  SUNDOG_IMPL_INLINE LaneCluster cluster_at(int tile, int lane) const {
    const std::size_t index = std::size_t(tile) * width + lane;
    return {in_.cluster_atoms[index], in_.cluster_slots[index], in_.cluster_tags[index]};
  }

  /// Sets the cluster's force slots and the lane's sums. The result is that of ClusterForces.
  template <bool MayWrap>
  SUNDOG_IMPL_INLINE bool evaluate_cluster(Scratch& scratch, const LaneCluster& cluster, int lane,
                                           const TileCounts& counts) const {
    ClusterSums<Real> sums;
    const bool is_right = lane >= counts.clusters || set_slots<MayWrap>(scratch, cluster, sums);
    if constexpr (WithSums) {
      const bool counted = (cluster.tag.flags >> Cluster::is_counted & 1) != 0;
      SUNDOG_IMPL_UNROLLED(s, sums_in_use) {
        scratch.sums(s, lane) = s < common_sum_count && counted ? sums.at[s % common_sum_count] : 0;
      }
    }
    return is_right;
  }

  template <bool MayWrap>
  SUNDOG_IMPL_INLINE bool set_slots(Scratch& scratch, const LaneCluster& cluster,
                                    ClusterSums<Real>& sums) const {
    Vec<Real> x[Cluster::atoms];
    Real charges[Cluster::atoms];
    SUNDOG_IMPL_UNROLLED(a, Cluster::atoms) {
      const Quad<Real> position = scratch.positions[cluster.atoms.at[a]];
      x[a] = {position.at[0], position.at[1], position.at[2]};
      charges[a] = position.at[3];
    }
    const Row row{in_.cluster_rows.subspan(
                      cluster.tag.row, (Cluster::row_length / 4 - 1) * in_.cluster_row_count + 1),
                  in_.cluster_row_count, cluster.tag.flags};
    Vec<Real> f[Cluster::atoms];
    const bool is_right =
        ClusterForces<Real, Real, Row, WithSums, General>(in_.call.box, row, f, sums)
            .template evaluate<MayWrap>(x, charges, in_.has_urey_bradley, [&](bool /*is_lost*/) {
              report(*in_.call.results,
                     {BondedFault::far_from_origin, 0, {scratch.atoms[cluster.atoms.at[0]]}});
            });
    SUNDOG_IMPL_UNROLLED(a, Cluster::atoms) {
      scratch.set_slot(cluster.force_slots.at[a], f[a]);
    }
    return is_right;
  }

  /// One lane for each component adds an atom's slots in order. No other lane of this launch
  /// touches the caller's value; an atomic saves the wait for a load, and suits the caller's other
  /// kernels.
  SUNDOG_IMPL_INLINE void add_to_caller(const Scratch& scratch, int owned_atoms, int lane) const {
    const auto* bounds = reinterpret_cast<const std::uint16_t*>(scratch.slot_ends + 1) - 1;
    for (int component = lane; component < 3 * owned_atoms; component += width) {
      const int atom = component / 3;
      const int axis = component - 3 * atom;
      const int end = bounds[atom + 1];
      Real force = 0;
      SUNDOG_IMPL_NO_UNROLL
      for (int slot = bounds[atom]; slot < end; slot += 4) {
        SUNDOG_IMPL_UNROLLED(k, 4) {
          if (k == 0 || slot + k < end) force += scratch.slots[slot + k][axis];
        }
      }
      add_atomically(in_.call.forces, scratch.atoms[atom], axis, in_.call.scale * force);
    }
  }

  TileArguments<Real> in_;
  int first_tile_;
};

template <class Exec, class Real>
void launch_tiles_on_gpu(const Exec& exec, const TileArguments<Real>& in, int first, int end) {
  const auto general = in.with_sums ? GpuTileKernel<Exec, Real, true, true>::launch
                                    : GpuTileKernel<Exec, Real, false, true>::launch;
  const auto plain = in.with_sums ? GpuTileKernel<Exec, Real, true, false>::launch
                                  : GpuTileKernel<Exec, Real, false, false>::launch;
  (in.is_general || in.call.device_box.facts ? general : plain)(exec, in, first, end);
}

}  // namespace Sundog::Impl
