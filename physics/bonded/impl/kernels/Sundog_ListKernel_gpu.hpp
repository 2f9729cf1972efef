#pragma once

#include <impl/kernels/Sundog_DeviceBoxLaunch.hpp>
#include <impl/kernels/Sundog_DirectArguments.hpp>
#include <impl/kernels/Sundog_LaneSums.hpp>
#include <impl/kernels/Sundog_ScalarAccessor.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>

namespace Sundog::Impl {

inline constexpr int direct_team_width = 128;

/// The lists of one launch.
template <int Capacity>
struct ListGroup {
  KernelList lists[Capacity];
  int team_ends[Capacity];
  int size = 0;

  bool is_full() const { return size == Capacity; }
  int team_count() const { return size == 0 ? 0 : team_ends[size - 1]; }

  void add(const KernelList& list) {
    team_ends[size] = team_count() + int(divide_up<std::int64_t>(list.count, direct_team_width));
    lists[size++] = list;
  }
};

/// The GPU kernel of the direct path, which also serves a CPU for the rarer outputs. Each lane
/// takes an interaction. Atomics set the speed, so forces pass through scratch: lanes that have the
/// same atom in the same place add up first, and adjacent lanes then add adjacent components.
///
/// `Evaluator` has the constants most_atoms and most_lists, and operator()(accessor, kind).
template <class Exec, class Real, class Evaluator, bool WithSums>
class GpuListKernel {
  static constexpr int width = direct_team_width;
  static constexpr int most_atoms = Evaluator::most_atoms;
  static constexpr int team_sums = virial_sums + 3;
  static constexpr int no_row = -1;

  struct Scratch {
    Real forces[most_atoms][3 * width];
    int rows[most_atoms][1 + width + 1];  // between two that match no lane's
    LaneSums<Real, WithSums ? team_sums : 1, width> sums;
  };
  using Lists = ListGroup<Evaluator::most_lists>;

 public:
  using Team = LaneTeam<Exec, width, Scratch, sizeof(Real) == 4 ? 6 : 3>;

  static void launch(const Exec& exec, const DirectArguments<Real>& arguments, const Lists& lists,
                     const Evaluator& evaluator) {
    Kokkos::parallel_for("Sundog::DirectBondedPlan::lists", Team::policy(exec, lists.team_count()),
                         GpuListKernel(arguments, lists, evaluator));
  }

  static void launch_on_device_box(const Exec& exec, const DirectArguments<Real>& arguments,
                                   const Lists& lists, const Evaluator& evaluator) {
    launch_with_device_box("Sundog::DirectBondedPlan::lists", exec,
                           Team::policy(exec, lists.team_count()),
                           GpuListKernel(arguments, lists, evaluator));
  }

  SUNDOG_IMPL_INLINE const BondedCall<Real>& call() const { return in_.call; }
  SUNDOG_IMPL_INLINE BondedCall<Real>& call() { return in_.call; }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& scratch = team.scratch();
    int which = 0;
    while (team.index() >= lists_.team_ends[which]) ++which;
    const KernelList list = lists_.lists[which];
    const int first = (team.index() - (which == 0 ? 0 : lists_.team_ends[which - 1])) * width;

    team.step([&](int lane) {
      SUNDOG_IMPL_UNROLLED(a, most_atoms) {
        scratch.rows[a][1 + lane] = no_row;
      }
      if (lane < most_atoms) scratch.rows[lane][0] = scratch.rows[lane][1 + width] = no_row;
      SUNDOG_IMPL_UNROLLED(s, WithSums ? team_sums : 0) {
        scratch.sums(s, lane) = 0;
      }
      if (lane >= list.count - first) return;
      Accessor accessor{{in_.call, 0}, in_, list, scratch, first + lane, lane};
      evaluator_(accessor, list.kind);
    });
    team.last_step([&](int lane) { add_to_caller(scratch, list.kind.atoms, lane); });
    if constexpr (WithSums) {
      if (in_.with_sums) add_sums(team, list.kind);
    }
  }

 private:
  GpuListKernel(const DirectArguments<Real>& arguments, const Lists& lists,
                const Evaluator& evaluator)
      : in_(arguments), lists_(lists), evaluator_(evaluator) {}

  struct Accessor : ScalarAccessor<Accessor, Real> {
    static constexpr bool with_sums = WithSums;

    const DirectArguments<Real>& in;
    const KernelList& list;
    Scratch& scratch;
    int interaction, lane;
    int type = 0;
    int rows[most_atoms] = {};

    SUNDOG_IMPL_INLINE int row_of(int a) const { return rows[a]; }

    template <int N>
    SUNDOG_IMPL_INLINE bool load(Vec<Real> (&x)[N]) {
      const BondedFault fault = list.template read<N>(interaction, in.atom_count, rows, type);
      if (fault.kind != BondedFault::none) {
        report(*in.call.results, fault);
        return false;
      }
      this->row = list.first_row + type * list.row_quads;
      SUNDOG_IMPL_UNROLLED(a, N) {
        x[a] = this->vector_in(in.call.positions, a);
      }
      return true;
    }

    template <int N>
    SUNDOG_IMPL_INLINE void store(const Vec<Real> (&x)[N], const Vec<Real> (&r)[N],
                                  const Vec<Real> (&f)[N],
                                  const InteractionSums<Real>& sums) const {
      int owned = 0;
      SUNDOG_IMPL_UNROLLED(a, N) {
        if (rows[a] >= in.owned_atoms) continue;
        ++owned;
        scratch.rows[a][1 + lane] = rows[a];
        scratch.forces[a][3 * lane] = f[a].x;
        scratch.forces[a][3 * lane + 1] = f[a].y;
        scratch.forces[a][3 * lane + 2] = f[a].z;
      }
      if constexpr (WithSums) {
        if (owned > 0) keep_sums(sums, Real(owned) / N);
        if (in.with_shift_forces) this->add_shift_forces(x, r, f);
        if (in.atom_energies || in.atom_virials) share_among_atoms(sums, N);
      }
    }

    SUNDOG_IMPL_INLINE void keep_sums(const InteractionSums<Real>& sums, Real share) const {
      SUNDOG_IMPL_UNROLLED(s, virial_sums) {
        scratch.sums(s, lane) = share * sums.virial[s];
      }
      scratch.sums(dvdl_sum, lane) = share * sums.dvdl;
      scratch.sums(dvdl_sum + 1, lane) = share * sums.energy;
      scratch.sums(dvdl_sum + 2, lane) = share * sums.second_energy;
    }

    SUNDOG_IMPL_INLINE void share_among_atoms(const InteractionSums<Real>& sums, int atoms) const {
      SUNDOG_IMPL_NO_UNROLL
      for (int a = 0; a < atoms; ++a) {
        const int owned_row = scratch.rows[a][1 + lane];
        if (owned_row == no_row) continue;
        if (in.atom_energies)
          add_atomically(in.atom_energies, owned_row, 0,
                         (sums.energy + sums.second_energy) / Real(atoms));
        SUNDOG_IMPL_UNROLLED(s, virial_sums) {
          if (in.atom_virials)
            add_atomically(in.atom_virials, owned_row, s, sums.virial[s] / Real(-2 * atoms));
        }
      }
    }
  };

  SUNDOG_IMPL_INLINE void add_to_caller(const Scratch& scratch, int atoms, int lane) const {
    SUNDOG_IMPL_NO_UNROLL
    for (int a = 0; a < atoms; ++a) {
      SUNDOG_IMPL_UNROLLED(k, 3) {
        const int component = k * width + lane;
        const int* rows = &scratch.rows[a][1 + component / 3];
        const int row = rows[0];
        if (row == no_row || row == rows[-1]) continue;
        Real force = scratch.forces[a][component];
        SUNDOG_IMPL_NO_UNROLL
        for (int next = 1; rows[next] == row; ++next)
          force += scratch.forces[a][component + 3 * next];
        add_atomically(in_.call.forces, row, component % 3, in_.call.scale * force);
      }
    }
  }

  SUNDOG_IMPL_INLINE void add_sums(const Team& team, const InteractionKind& kind) const {
    team.scratch().sums.add_up(team, [&](int sum, double total) {
      const Term term = sum == dvdl_sum + 1 ? kind.term : kind.second_term;
      add_to_sum(in_.call, team.index(), sum <= dvdl_sum ? sum : sum_of(term), total);
    });
  }

  DirectArguments<Real> in_;
  Lists lists_;
  Evaluator evaluator_;
};

/// The kernel for a DeviceBox is compiled only where one may be given.
template <bool TakesDeviceBox, class Exec, class Real, class Evaluator>
void launch_lists_on_gpu(const Exec& exec, const DirectArguments<Real>& arguments,
                         const ListGroup<Evaluator::most_lists>& lists,
                         const Evaluator& evaluator) {
  if (lists.team_count() == 0) return;
  if constexpr (TakesDeviceBox) {
    if (arguments.call.device_box.facts)
      return GpuListKernel<Exec, Real, Evaluator, true>::launch_on_device_box(exec, arguments,
                                                                              lists, evaluator);
  }
  arguments.needs_more_than_forces()
      ? GpuListKernel<Exec, Real, Evaluator, true>::launch(exec, arguments, lists, evaluator)
      : GpuListKernel<Exec, Real, Evaluator, false>::launch(exec, arguments, lists, evaluator);
}

}  // namespace Sundog::Impl
