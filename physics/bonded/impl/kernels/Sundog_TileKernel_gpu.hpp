#pragma once

#include <impl/call/Sundog_BitMasks.hpp>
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

  // Scratch has no room for all sums. It holds the first of those in use, and a plan with more adds
  // the rest straight to the call's.
  static constexpr int lane_sums = General ? 32 : common_sum_count;
  static_assert(sum_count <= 64);
  static constexpr bool loads_single_early = General || !WithSums;  // the sums need the registers

  struct Scratch {
    Quad<Real> positions[tile_atoms];                  // and charges
    Shorts<tile_atoms_per_lane> slot_ends[1 + width];  // the first entry is where atom 0 starts
    Real slots[tile_slots_per_lane * width][3];
    int atoms[tile_atoms];
    int owned_atoms;   // or it would be spilled
    int needs_search;  // for a nearest image
    LaneSums<Real, WithSums ? lane_sums : 1, width> sums;

    SUNDOG_IMPL_INLINE void note_search() { exchange_in_scratch(needs_search, 1); }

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
    const TileTeam team(member);
    Scratch& scratch = team.scratch();
    const int tile = first_tile_ + team.index();
    const TileCounts counts = in_.counts[tile];
    typename Team::template PerLane<LaneCluster> cluster;
    typename Team::template PerLane<SingleRecord> first_single;

    team.step([&](int lane) {
      cluster[lane] = in_.cluster_row_count > 0 ? cluster_at(tile, lane) : LaneCluster{};
      load_atoms(scratch, tile, lane, [&] {
        if constexpr (loads_single_early) first_single[lane] = single_at(counts, width - 1 - lane);
      });
      if (lane == 0) scratch.owned_atoms = counts.owned_atoms;
    });
    team.step([&](int lane) {
      const bool is_right = evaluate_cluster<false>(scratch, cluster[lane], lane, counts);
      if constexpr (General) {
        if (SUNDOG_IMPL_RARELY(!is_right))
          evaluate_cluster<true>(scratch, cluster_at(tile, lane), lane, counts);
      } else {
        if (!is_right) scratch.note_search();
      }
      if constexpr (!loads_single_early) first_single[lane] = single_at(counts, width - 1 - lane);
      evaluate_singles<General>(scratch, first_single[lane], lane, counts);
    });
    if constexpr (!General) {
      if (SUNDOG_IMPL_RARELY(scratch.needs_search != 0))
        team.step([&](int lane) { evaluate_again(scratch, tile, lane); });
    }
    team.last_step([&](int lane) { add_to_caller(scratch, scratch.owned_atoms, lane); });
    if constexpr (WithSums) add_sums(team, tile);
  }

 private:
  GpuTileKernel(const TileArguments<Real>& arguments, int first_tile)
      : in_(arguments), first_tile_(first_tile) {}

  /// It adds zero to each lane. That keeps a compiler from moving what depends on the lane out of
  /// Kokkos's loop over the teams, where it would hold registers throughout.
  struct TileTeam : Team {
    SUNDOG_IMPL_INLINE explicit TileTeam(const typename Team::Member& member) : Team(member) {}

    template <class Body>
    SUNDOG_IMPL_INLINE void step(const Body& body) const {
      Team::step([&](int lane) { body(lane + (this->index() >> 31)); });
    }
    template <class Body>
    SUNDOG_IMPL_INLINE void last_step(const Body& body) const {
      Team::last_step([&](int lane) { body(lane + (this->index() >> 31)); });
    }
  };

  struct LaneCluster {
    Shorts<Cluster::atoms> atoms, force_slots;
    ClusterTag tag;
  };

  template <bool Searches>
  struct Accessor : ScalarAccessor<Accessor<Searches>, Real> {
    static constexpr bool with_sums = WithSums, searches = Searches;

    Scratch& scratch;
    const SingleRecord& record;
    int lane;

    SUNDOG_IMPL_INLINE int row_of(int a) const { return scratch.atoms[record.atoms[a]]; }
    SUNDOG_IMPL_INLINE void note_search() const { scratch.note_search(); }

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
      add_energy(record.kind.term, sums.energy);
      if (General) add_to_lane(dvdl_sum, sums.dvdl);
      if (N < 4) add_energy(record.kind.second_term, sums.second_energy);
    }

    SUNDOG_IMPL_INLINE Real share_in_sums(int /*lane*/) const {
      return record.is_counted() ? 1 : 0;
    }

    SUNDOG_IMPL_INLINE void add_energy(Term term, Real energy) const {
      if constexpr (General) {
        const int place = bits_set_in(this->call.sums_in_use & lowest_bits(sum_of(term)));
        SUNDOG_IMPL_RARELY(place >= lane_sums) ? add_to_sum(this->call, 0, sum_of(term), energy)
                                               : add_to_lane(place, energy);
      } else {
        add_to_lane(sum_of(term), energy);
      }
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
    if (lane > 0) return;
    scratch.slot_ends[0] = {};
    scratch.needs_search = 0;
  }

  SUNDOG_IMPL_INLINE LaneCluster cluster_at(int tile, int lane) const {
    const std::size_t index = std::size_t(tile) * width + lane;
    return {in_.cluster_atoms[index], in_.cluster_slots[index], in_.cluster_tags[index]};
  }

  SUNDOG_IMPL_INLINE SingleRecord single_at(const TileCounts& counts, int index) const {
    return index < counts.singles ? in_.singles[counts.first_single + index] : SingleRecord{};
  }

  /// With the search for nearest images, which in the first pass would take registers from the
  /// usual case. The general kernel searches at once, as a wrong image could make it report a
  /// fault.
  SUNDOG_IMPL_INLINE void evaluate_again(Scratch& scratch, int tile, int lane) const {
    const TileCounts counts = in_.counts[tile];
    evaluate_cluster<true>(scratch, cluster_at(tile, lane), lane, counts);
    evaluate_singles<true>(scratch, single_at(counts, width - 1 - lane), lane, counts);
  }

  /// Single records fill the lanes from the far end, where clusters run out first.
  template <bool Searches>
  SUNDOG_IMPL_INLINE void evaluate_singles(Scratch& scratch, SingleRecord next, int lane,
                                           const TileCounts& counts) const {
    SUNDOG_IMPL_NO_UNROLL
    for (int r = width - 1 - lane; r < counts.singles; r += width) {
      const SingleRecord record = next;
      if (r + width < counts.singles) next = in_.singles[counts.first_single + r + width];
      Accessor<Searches> accessor{{in_.call, record.row}, scratch, record, lane};
      InteractionForces<Accessor<Searches>> forces(accessor, record.kind);
      if constexpr (General) {
        forces.evaluate();
      } else {
        forces.evaluate_torsion();
      }
    }
  }

  /// Sets the cluster's force slots and the lane's sums. The result is that of ClusterForces.
  template <bool MayWrap>
  SUNDOG_IMPL_INLINE bool evaluate_cluster(Scratch& scratch, const LaneCluster& cluster, int lane,
                                           const TileCounts& counts) const {
    ClusterSums<Real> sums;
    const bool is_right = lane >= counts.clusters || set_slots<MayWrap>(scratch, cluster, sums);
    if constexpr (WithSums) {
      const bool counted = (cluster.tag.flags >> Cluster::is_counted & 1) != 0;
      SUNDOG_IMPL_UNROLLED(s, lane_sums) {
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

  /// The first tile also clears the next call's.
  SUNDOG_IMPL_INLINE void add_sums(const TileTeam& team, int tile) const {
    team.scratch().sums.add_up(team, [&](int place, Real total) {
      if (total != 0)
        add_to_sum(in_.call, tile, General ? nth_bit_of(in_.call.sums_in_use, place) : place,
                   total);
    });
    team.last_step([&](int lane) {
      CallSums& next = in_.call.results->sums[1 - in_.call.turn];
      for (int i = lane; tile == 0 && i < sum_copies * sum_count; i += width)
        next[i / sum_count][i % sum_count] = ExactSum{};
    });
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
