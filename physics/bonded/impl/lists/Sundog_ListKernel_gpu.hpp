#pragma once

#include <impl/kernels/Sundog_DeviceBoxLaunch.hpp>
#include <impl/kernels/Sundog_LaneSums.hpp>
#include <impl/kernels/Sundog_ScalarAccessor.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/lists/Sundog_DirectArguments.hpp>
#include <impl/lists/Sundog_RowBuckets.hpp>
#include <impl/model/Sundog_Interactions.hpp>

namespace Sundog::Impl {

/// The lists of one launch.
template <int Capacity>
struct ListGroup {
  KernelList lists[Capacity];
  int team_ends[Capacity];
  int size = 0;

  bool is_full() const { return size == Capacity; }
  int team_count() const { return size == 0 ? 0 : team_ends[size - 1]; }

  void add(const KernelList& list) {
    team_ends[size] = team_count() + list.team_count();
    lists[size++] = list;
  }
};

/// The GPU kernel of the direct path. Atomics on the caller's forces would set its speed, so a team
/// first adds up its own in scratch, where each force has a slot. With bound lists, the slots of an
/// atom are adjacent, and their sum is kept for a later launch. Otherwise they are linked in the
/// atom's bucket, and their sum is added atomically.
///
/// `Evaluator` has the constants most_atoms and most_lists, and operator()(accessor, kind).
template <class Exec, class Real, class Evaluator, bool WithSums, bool MayBeBound = true>
class GpuListKernel {
  static constexpr int width = direct_team_width;
  static constexpr int most_atoms = Evaluator::most_atoms;
  static constexpr int slot_count = larger(most_atoms, list_slots_per_lane<Real>) * width;

  // The largest custom potentials have no second term, and no room in scratch for one.
  static constexpr int team_sums = most_atoms > max_interaction_atoms ? list_sums - 1 : list_sums;

  struct Scratch {
    ForceSlot<Real> slots[slot_count];
    RowBuckets buckets;
    LaneSums<Real, WithSums ? team_sums : 1, width> sums;
  };
  using Lists = ListGroup<Evaluator::most_lists>;

 public:
  using Team = LaneTeam<Exec, width, Scratch, sizeof(Real) == 8 ? 3 : WithSums ? 6 : 8>;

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
    const KernelList& list = lists_.lists[which];
    const int team_of_list = team.index() - (which == 0 ? 0 : lists_.team_ends[which - 1]);
    const int first = team_of_list * list.team_share;
    const int count = smaller(list.team_share, list.count - first);
    const std::int64_t bound_team = list.first_team + team_of_list;
    const Span<std::uint16_t> bound_slots =
        in_.bound.slots ? in_.bound.slots.subspan(bound_team * most_team_slots, most_team_slots)
                        : in_.bound.slots;

    team.step([&](int lane) {
      if (MayBeBound && bound_slots) {
        SUNDOG_IMPL_UNROLLED(k, slot_count / width) {
          scratch.slots[k * width + lane] = {};  // for interactions that are left out
        }
      } else {
        scratch.buckets.clear(lane);
      }
      SUNDOG_IMPL_UNROLLED(s, WithSums ? team_sums : 0) {
        scratch.sums(s, lane) = 0;
      }
    });
    team.step([&](int lane) {
      SUNDOG_IMPL_NO_UNROLL
      for (int i = lane; i < count; i += width) {
        Accessor accessor{{in_.call, 0}, in_,       list, scratch,
                          bound_slots,   first + i, lane, (i - lane) * list.kind.atoms + lane};
        evaluator_(accessor, list.kind);
      }
    });
    team.last_step([&](int lane) {
      if (MayBeBound && bound_slots)
        return keep_subtotals(scratch, in_.bound.of_team[bound_team], lane);
      SUNDOG_IMPL_NO_UNROLL
      for (int bucket = lane; bucket < RowBuckets::count; bucket += width)
        add_to_caller(scratch, bucket);
    });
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
    Span<std::uint16_t> bound_slots;
    int interaction, lane, first_slot;
    int type = 0;
    int rows[most_atoms] = {}, slots[most_atoms] = {};

    SUNDOG_IMPL_INLINE int row_of(int a) const { return rows[a]; }

    SUNDOG_IMPL_INLINE int pair_row(int /*lane*/, int place, int pair, int side) const {
      return list.row_if_valid(std::int64_t(interaction) - place + pair, side, in.atom_count);
    }

    SUNDOG_IMPL_INLINE Real share_in_sums(int /*lane*/) const {
      int owned = 0;
      SUNDOG_IMPL_UNROLLED(a, most_atoms) {
        owned += int(a < list.kind.atoms && rows[a] < in.owned_atoms);
      }
      return in.with_sums ? Real(owned) / list.kind.atoms : 0;
    }

    template <int N>
    SUNDOG_IMPL_INLINE bool load(Vec<Real> (&x)[N]) {
      SUNDOG_IMPL_UNROLLED(a, N) {
        if (MayBeBound && bound_slots) slots[a] = bound_slots[first_slot + a * width];
      }
      type = list.types(interaction, 0);
      unsigned highest = 0;
      SUNDOG_IMPL_UNROLLED(a, N) {
        highest = larger(highest, unsigned(rows[a] = list.atoms(interaction, a)));
      }
      if (SUNDOG_IMPL_RARELY(highest >= unsigned(in.atom_count) ||
                             unsigned(type) >= unsigned(list.type_count))) {
        report(*in.call.results, list.fault_of(interaction, in.atom_count));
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
      if (MayBeBound && bound_slots) {
        SUNDOG_IMPL_UNROLLED(a, N) {
          scratch.slots[slots[a]] = {f[a], no_link};
        }
      } else {
        SUNDOG_IMPL_UNROLLED(a, N) {
          const int slot = first_slot + a * width;
          scratch.slots[slot] = {f[a], scratch.buckets.push(rows[a], slot)};
        }
      }
      if constexpr (WithSums) {
        int owned = 0;
        SUNDOG_IMPL_UNROLLED(a, N) {
          owned += int(rows[a] < in.owned_atoms);
        }
        if (owned > 0) keep_sums(sums, Real(owned) / N);
        if (in.with_shift_forces) this->add_shift_forces(x, r, f);
        if (in.atom_energies || in.atom_virials) share_among_atoms<N>(sums);
      }
    }

    SUNDOG_IMPL_INLINE void keep_sums(const InteractionSums<Real>& sums, Real share) const {
      SUNDOG_IMPL_UNROLLED(s, team_sums) {
        scratch.sums(s, lane) += share * sums.in_list_order(s);
      }
    }

    template <int N>
    SUNDOG_IMPL_INLINE void share_among_atoms(const InteractionSums<Real>& sums) const {
      SUNDOG_IMPL_NO_UNROLL
      for (int a = 0; a < N; ++a) {
        const int atom = list.atoms(interaction, a);
        if (atom >= in.owned_atoms) continue;
        if (in.atom_energies)
          add_atomically(in.atom_energies, atom, 0, (sums.energy + sums.second_energy) / Real(N));
        SUNDOG_IMPL_UNROLLED(s, virial_sums) {
          if (in.atom_virials)
            add_atomically(in.atom_virials, atom, s, sums.virial[s] / Real(-2 * N));
        }
      }
    }
  };

  SUNDOG_IMPL_INLINE void add_to_caller(const Scratch& scratch, int bucket) const {
    for (int link = scratch.buckets.firsts[bucket]; link != no_link;) {
      const int row = RowBuckets::row_of(link, bucket);
      Vec<Real> force = {};
      do {
        const ForceSlot<Real> slot = scratch.slots[RowBuckets::slot_of(link)];
        force += slot.force;
        link = slot.next;
      } while (RowBuckets::row_of(link, bucket) == row);
      if (row < in_.owned_atoms) add_force_atomically(in_.call, row, force);
    }
  }

  SUNDOG_IMPL_INLINE void keep_subtotals(const Scratch& scratch,
                                         typename BoundTeams<Real>::Subtotals own, int lane) const {
    for (int s = lane; s < own.count; s += width) {
      const int end = in_.bound.slot_ends[own.first + s];
      Vec<Real> force = {};
      for (int slot = s == 0 ? 0 : in_.bound.slot_ends[own.first + s - 1]; slot < end; ++slot)
        force += ForceSlot<Real>(scratch.slots[slot]).force;
      in_.bound.subtotals[own.first + s].force = force;
    }
  }

  SUNDOG_IMPL_INLINE void add_sums(const Team& team, const InteractionKind& kind) const {
    team.scratch().sums.add_up(team, [&](int sum, double total) {
      add_to_sum(in_.call, team.index(), sum_of(sum, kind), total);
    });
  }

  DirectArguments<Real> in_;
  Lists lists_;
  Evaluator evaluator_;
};

/// More kernels run faster, and take longer to compile. One does all, a second only forces, and a
/// third only the forces of lists that are not bound.
enum class ListKernels { one, two, three };

/// The kernel for a DeviceBox is compiled only where one may be given.
template <bool TakesDeviceBox, ListKernels Kernels = ListKernels::two, class Exec, class Real,
          class Evaluator>
void launch_lists_on_gpu(const Exec& exec, const DirectArguments<Real>& arguments,
                         const ListGroup<Evaluator::most_lists>& lists,
                         const Evaluator& evaluator) {
  if (lists.team_count() == 0) return;
  if constexpr (TakesDeviceBox) {
    if (arguments.call.device_box.facts)
      return GpuListKernel<Exec, Real, Evaluator, true>::launch_on_device_box(exec, arguments,
                                                                              lists, evaluator);
  }
  constexpr bool has_one = Kernels == ListKernels::one;
  const auto launch =
      arguments.needs_more_than_forces() ? GpuListKernel<Exec, Real, Evaluator, true>::launch
      : arguments.bound.slots
          ? GpuListKernel<Exec, Real, Evaluator, has_one>::launch
          : GpuListKernel<Exec, Real, Evaluator, has_one, Kernels != ListKernels::three>::launch;
  launch(exec, arguments, lists, evaluator);
}

}  // namespace Sundog::Impl
