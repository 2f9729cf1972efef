#pragma once

#include <impl/Sundog_BondedArguments.hpp>
#include <impl/Sundog_LaneTeam.hpp>
#include <impl/Sundog_RecordForces.hpp>

#include <cstddef>
#include <cstdint>

namespace Sundog::Impl {

/// In double, a wider team would leave room for too few of them.
template <class Real>
inline constexpr int team_tile_width = sizeof(Real) == 4 ? 128 : 64;

/// The GPU shape: a team for each tile, with a node and a torsion in each lane. Every force has a
/// scratch slot of its own, so there are no atomics in scratch.
template <class Exec, class Real, bool WithSums, bool WithUreyBradley>
class BondedTeamKernel {
  static constexpr int width = team_tile_width<Real>;
  static constexpr int tile_atoms = tile_atoms_per_lane * width;
  static constexpr int group_lanes = 16;  // the sums are added in groups of lanes first
  static constexpr int groups = width / group_lanes;
  static_assert(sum_count <= group_lanes);

  struct Scratch {
    Quad<Real> positions[tile_atoms];
    Shorts<tile_atoms_per_lane> slot_ends[1 + width];  // the first entry is where atom 0 starts
    Real slots[tile_slots_per_lane * width][3];
    int atoms[tile_atoms];
    Real lane_sums[WithSums ? sum_count : 1][WithSums ? width + groups : 1];
    Real group_sums[sum_count * groups];
  };
  using Team = LaneTeam<Exec, width, Scratch>;

 public:
  static void launch(const Exec& exec, const BondedArguments<Real>& arguments, int first_tile,
                     int end_tile) {
    Kokkos::parallel_for("Sundog::BondedPlan::tiles",
                         Team::template policy<4>(exec, end_tile - first_tile),
                         BondedTeamKernel(arguments, first_tile));
  }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& scratch = team.scratch();
    const int tile = first_tile_ + team.index();
    const TileCounts counts = in_.counts[tile];
    typename Team::template PerLane<LaneRecord<Node>> node;
    typename Team::template PerLane<LaneRecord<Torsion>> torsion;

    // Torsions fill the lanes from the far end, where nodes run out first.
    team.step([&](int lane) {
      const std::size_t first = std::size_t(tile) * width;
      node[lane].load(in_.nodes, first + lane);
      if (width - 1 - lane < counts.torsions) {
        torsion[lane].load(in_.torsions, first + width - 1 - lane);
      }
      load_atoms(scratch, tile, lane);
    });
    team.step([&](int lane) {
      RecordSums<Real, Real> sums;
      if (lane < counts.nodes) evaluate(scratch, in_.nodes, node[lane], sums);
      if (width - 1 - lane < counts.torsions) evaluate(scratch, in_.torsions, torsion[lane], sums);
      if constexpr (WithSums) {
        SUNDOG_IMPL_UNROLLED(s, sum_count) {
          scratch.lane_sums[s][lane] = sums.at[s];
        }
      }
    });
    team.last_step([&](int lane) { add_to_caller(scratch, counts.owned_atoms, lane); });
    if constexpr (WithSums) write_sums(team, tile);
  }

 private:
  BondedTeamKernel(const BondedArguments<Real>& arguments, int first_tile)
      : in_(arguments), first_tile_(first_tile) {}

  template <class Kind>
  struct LaneRecord {
    Shorts<Kind::atoms> atoms, force_slots;
    RecordTag tag;

    template <class Arrays>
    SUNDOG_IMPL_INLINE void load(const Arrays& from, std::size_t index) {
      atoms = from.atoms[index];
      force_slots = from.force_slots[index];
      tag = from.tags[index];
    }
  };

  /// The table is stored [quad][row], so that neighbouring lanes read few cache lines.
  struct Row {
    const Quad<Real>* first;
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

  /// All loads are started before the first is used.
  SUNDOG_IMPL_INLINE void load_atoms(Scratch& scratch, int tile, int lane) const {
    using SlotEnds = Shorts<tile_atoms_per_lane>;
    const std::size_t first = std::size_t(tile) * tile_atoms;
    int atoms[tile_atoms_per_lane];
    SUNDOG_IMPL_UNROLLED(k, tile_atoms_per_lane) {
      atoms[k] = in_.atoms[first + k * width + lane];
    }
    const SlotEnds ends = reinterpret_cast<const SlotEnds*>(in_.slot_ends + first)[lane];
    Quad<Real> positions[tile_atoms_per_lane];
    SUNDOG_IMPL_UNROLLED(k, tile_atoms_per_lane) {
      const auto& x = in_.positions;
      positions[k] = {{x(atoms[k], 0), x(atoms[k], 1), x(atoms[k], 2), 0}};
    }
    SUNDOG_IMPL_UNROLLED(k, tile_atoms_per_lane) {
      scratch.positions[k * width + lane] = positions[k];
      scratch.atoms[k * width + lane] = atoms[k];
    }
    scratch.slot_ends[1 + lane] = ends;
    if (lane == 0) scratch.slot_ends[0] = {};
  }

  template <class Kind, class Arrays>
  SUNDOG_IMPL_INLINE void evaluate(Scratch& scratch, const Arrays& arrays,
                                   const LaneRecord<Kind>& record,
                                   RecordSums<Real, Real>& total) const {
    Vec<Real> x[Kind::atoms];
    SUNDOG_IMPL_UNROLLED(a, Kind::atoms) {
      const Quad<Real> position = scratch.positions[record.atoms.at[a]];
      x[a] = {position.at[0], position.at[1], position.at[2]};
    }
    const Row row{arrays.rows + record.tag.row, arrays.row_count, record.tag.flags};
    Vec<Real> f[Kind::atoms];
    RecordSums<Real, Real> sums;
    evaluate_record<Kind, WithSums, WithUreyBradley>(in_, x, row, f, sums);
    SUNDOG_IMPL_UNROLLED(a, Kind::atoms) {
      if (record.force_slots.at[a] == no_force_slot) continue;
      Real* slot = scratch.slots[record.force_slots.at[a]];
      slot[0] = f[a].x;
      slot[1] = f[a].y;
      slot[2] = f[a].z;
    }
    if (WithSums && row.flag(counted_flag)) {
      SUNDOG_IMPL_UNROLLED(s, sum_count) {
        total.at[s] += sums.at[s];
      }
    }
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
      if (in_.float_forces.data != nullptr) {
        Kokkos::atomic_add(&in_.float_forces(scratch.atoms[atom], axis), float(force));
      } else {
        Kokkos::atomic_add(&in_.double_forces(scratch.atoms[atom], axis), double(force));
      }
    }
  }

  SUNDOG_IMPL_INLINE void write_sums(const Team& team, int tile) const {
    Scratch& scratch = team.scratch();
    team.step([&](int lane) {
      if (lane >= sum_count * groups) return;
      Real sum = 0;
      SUNDOG_IMPL_UNROLLED(k, group_lanes) {
        sum += scratch.lane_sums[lane / groups][lane % groups + k * groups];
      }
      scratch.group_sums[lane] = sum;
    });
    team.last_step([&](int lane) {
      if (lane >= sum_count) return;
      Real sum = 0;
      SUNDOG_IMPL_UNROLLED(k, groups) {
        sum += scratch.group_sums[lane * groups + k];
      }
      in_.tile_sums[std::size_t(lane) * in_.tile_count + tile] = sum;
    });
  }

  BondedArguments<Real> in_;
  int first_tile_;
};

/// How a BondedEngine lays out and runs its tiles on a GPU.
template <class Exec, class Real>
struct BondedTeamShape {
  static constexpr int tile_width = team_tile_width<Real>;
  static constexpr bool rows_by_quad = true;

  static void launch(const Exec& exec, const BondedArguments<Real>& in, int first, int end) {
    const auto kernel = in.with_sums ? kernel_for<true>(in) : kernel_for<false>(in);
    kernel(exec, in, first, end);
  }

 private:
  template <bool WithSums>
  static auto kernel_for(const BondedArguments<Real>& in) {
    return in.has_urey_bradley ? BondedTeamKernel<Exec, Real, WithSums, true>::launch
                               : BondedTeamKernel<Exec, Real, WithSums, false>::launch;
  }
};

}  // namespace Sundog::Impl
