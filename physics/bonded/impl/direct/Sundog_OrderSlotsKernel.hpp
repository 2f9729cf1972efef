#pragma once

#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/lists/Sundog_RowBuckets.hpp>

namespace Sundog::Impl {

/// The subtotals of each atom, as a linked list.
template <class Real>
struct SubtotalLists {
  Span<ForceSlot<Real>> subtotals;
  Span<int> teams;   // of each subtotal
  Span<int> firsts;  // of each row, plus one

  KOKKOS_FUNCTION int first_of(std::int64_t row) const { return firsts[row] - 1; }
};

/// Gives each force of a team its slot, and each atom of a team its subtotal. A force's own number
/// is the slot that it would have in a list that is not bound.
template <class Real, class Exec>
struct OrderSlotsKernel {
  static constexpr int width = direct_team_width;

  struct Scratch {
    RowBuckets buckets;
    int rows[most_team_slots], nexts[most_team_slots];
    std::uint16_t leaders[most_team_slots];  // the lowest number among the forces on the same atom
    std::uint16_t ranks[most_team_slots];    // a leader's is the number of those forces
    int starts[most_team_slots];             // a leader's subtotal << 16, plus its first slot
    int total;                               // the same of the next one
    std::int64_t first_subtotal;
  };
  using Team = LaneTeam<Exec, width, Scratch, 8>;

  KernelList list;
  int row_count;
  BoundTeams<Real> bound;
  SubtotalLists<Real> lists;
  std::int64_t* subtotal_count;
  std::int64_t capacity;

  KOKKOS_FUNCTION void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& scratch = team.scratch();
    const int first = team.index() * list.team_share;
    const int count = smaller(list.team_share, list.count - first);
    const int forces = round_up(count, width) * list.kind.atoms;
    const std::int64_t bound_team = list.first_team + team.index();
    const auto for_valid = [&](const auto& visit) {
      team.step([&](int lane) {
        for (int force = lane; force < forces; force += width) {
          if (scratch.rows[force] >= 0) visit(force);
        }
      });
    };

    team.step([&](int lane) {
      scratch.buckets.clear(lane);
      if (lane == 0) scratch.total = 0;
      read_rows(scratch, first, count, lane);
    });
    for_valid([&](int force) {
      scratch.nexts[force] = scratch.buckets.push(scratch.rows[force], force);
    });
    for_valid([&](int force) { find_rank(scratch, force); });
    team.step([&](int lane) {
      if (lane > 0) return;
      const int subtotals = scratch.total >> 16;
      scratch.first_subtotal = Kokkos::atomic_fetch_add(subtotal_count, std::int64_t(subtotals));
      bound.of_team[bound_team] = {int(scratch.first_subtotal), subtotals};
    });
    for_valid([&](int force) {
      const int leader = scratch.leaders[force];
      const int first_slot = scratch.starts[leader] & 0xffff;
      bound.slots[bound_team * most_team_slots + force] =
          std::uint16_t(first_slot + (force == leader ? 0 : scratch.ranks[force]));
      const std::int64_t subtotal = scratch.first_subtotal + (scratch.starts[leader] >> 16);
      if (force != leader || subtotal >= capacity) return;
      bound.slot_ends[subtotal] = std::uint16_t(first_slot + scratch.ranks[force]);
      lists.teams[subtotal] = int(bound_team);
      lists.subtotals[subtotal].next =
          Kokkos::atomic_exchange(&lists.firsts[scratch.rows[force]], int(subtotal) + 1) - 1;
    });
  }

  /// A row that is out of range, or of no interaction, becomes negative.
  KOKKOS_FUNCTION void read_rows(Scratch& scratch, int first, int count, int lane) const {
    for (int i = lane; i < round_up(count, width); i += width) {
      for (int a = 0; a < list.kind.atoms; ++a) {
        const int row = i < count ? list.atoms(first + i, a) : -1;
        scratch.rows[(i - lane) * list.kind.atoms + a * width + lane] = row < row_count ? row : -1;
      }
    }
  }

  KOKKOS_FUNCTION static void find_rank(Scratch& scratch, int force) {
    const int row = scratch.rows[force];
    const int bucket = RowBuckets::bucket_of(row);
    int leader = force;
    int before = 0;
    int all = 0;
    for (int link = scratch.buckets.firsts[bucket]; link != no_link;
         link = scratch.nexts[RowBuckets::slot_of(link)]) {
      if (RowBuckets::row_of(link, bucket) != row) continue;
      leader = smaller(leader, RowBuckets::slot_of(link));
      before += int(RowBuckets::slot_of(link) < force);
      ++all;
    }
    scratch.leaders[force] = std::uint16_t(leader);
    scratch.ranks[force] = std::uint16_t(force == leader ? all : before);
    if (force == leader)
      scratch.starts[force] = Kokkos::atomic_fetch_add(&scratch.total, 1 << 16 | all);
  }
};

}  // namespace Sundog::Impl
