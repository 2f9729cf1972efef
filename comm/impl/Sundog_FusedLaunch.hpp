#pragma once

// The packs and unpacks of any number of pulses in one launch, with no part for the host.
//
// Teams draw tasks in order. A task waits only for earlier ones, which running teams hold, and for
// peers, so the launch does not need all its teams to be resident at once.

#include <impl/Sundog_PieceLanes.hpp>
#include <impl/Sundog_Protocol.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// A piece, with all that a team must know of its phase. A phase that only signals has one task.
struct Task {
  static constexpr int no_piece = -1;

  int piece;
  int phase_begin, phase_end;  // in tasks
  int first_route, route_count;
  bool is_sum, packs;
};

/// Zero between launches, unless one has given up.
struct TaskCounters {
  static constexpr unsigned given_up = 1U << 30;

  alignas(64) unsigned drawn;
  alignas(64) unsigned done;
};

/// A route that did not open, as one word; zero for none.
struct Fault {
  static SUNDOG_IMPL_INLINE std::uint64_t encode(RouteState state, int peer) {
    return std::uint64_t(peer) << 2 | unsigned(state);
  }
  static RouteState state(std::uint64_t word) { return RouteState(word & 3); }
  static int peer(std::uint64_t word) { return int(word >> 2); }
};

struct FusedScratch {
  unsigned ticket;
  bool failed, ends_phase;
};

struct FusedLaunch {
  const Task* tasks;
  int first_task, task_count, team_count;
  const Route* routes;
  PieceLists pieces;
  TaskCounters* counters;
  std::uint64_t* fault;  // the host reads it
  double deadline_seconds;
  Arrays arrays;

  /// `Team` is like LaneTeam. The fabric also has counters within the device, and a clock.
  template <class Team, class Fabric>
  SUNDOG_IMPL_INLINE void run(const Team& team, const Fabric& fabric) const {
    FusedScratch& shared = team.scratch();
    while (true) {
      team.step([&](int lane) {
        if (lane == 0) draw(fabric, shared);
      });
      if (shared.ticket >= unsigned(task_count)) return;
      const Task task = tasks[first_task + shared.ticket];
      team.step([&](int lane) {
        if (!may_start(fabric, task, lane)) shared.failed = true;
      });
      if (shared.failed) return;
      team.step([&](int lane) { do_piece(task, lane); });
      team.step([&](int lane) {
        if (lane != 0) return;
        shared.ends_phase = fabric.count_up(counters->done) + 1 == among_mine(task.phase_end);
      });
      if (!shared.ends_phase) continue;
      team.last_step([&](int lane) {
        for (int r = lane; r < task.route_count; r += piece_lanes)
          announce(fabric, routes[task.first_route + r], task.packs);
      });
    }
  }

 private:
  SUNDOG_IMPL_INLINE unsigned among_mine(int task) const { return task - first_task; }

  /// Each team draws one ticket too many. Who draws the very last knows that all tasks are done.
  template <class Fabric>
  SUNDOG_IMPL_INLINE void draw(const Fabric& fabric, FusedScratch& shared) const {
    shared.ticket = fabric.draw(counters->drawn);
    shared.failed = false;
    if (shared.ticket + 1 != unsigned(task_count + team_count)) return;
    while (fabric.acquire(counters->done) < unsigned(task_count)) fabric.pause();
    fabric.set(counters->drawn, 0);
    fabric.set(counters->done, 0);
  }

  /// The last lane waits for the phase before, and the first ones for a route each.
  template <class Fabric>
  SUNDOG_IMPL_INLINE bool may_start(const Fabric& fabric, const Task& task, int lane) const {
    for (int r = lane; r < task.route_count; r += piece_lanes) {
      if (!opens(fabric, routes[task.first_route + r], task.packs)) return false;
    }
    if (lane != piece_lanes - 1 || task.phase_begin == first_task) return true;
    unsigned done = 0;
    while ((done = fabric.acquire(counters->done)) < among_mine(task.phase_begin)) fabric.pause();
    return done < TaskCounters::given_up;
  }

  template <class Fabric>
  SUNDOG_IMPL_INLINE bool opens(const Fabric& fabric, const Route& route, bool packs) const {
    RouteState state = state_of(fabric, route, packs);
    if (state == RouteState::open) return true;
    const double start = fabric.seconds();
    for (unsigned poll = 1; !is_settled(state); ++poll) {
      if (poll % 64 == 0 && fabric.acquire(counters->done) >= TaskCounters::given_up) return false;
      if (poll % 64 == 0 && fabric.seconds() - start > deadline_seconds) break;
      fabric.pause();
      state = state_of(fabric, route, packs);
    }
    if (state == RouteState::open) return true;
    fabric.release(*fault, Fault::encode(state, route.peer));
    fabric.set(counters->drawn, TaskCounters::given_up);
    fabric.set(counters->done, TaskCounters::given_up);
    return false;
  }

  SUNDOG_IMPL_INLINE void do_piece(const Task& task, int lane) const {
    if (task.piece == Task::no_piece) return;
    if (task.is_sum)
      return sum_in_lane(SumPiece(pieces.sums[task.piece]), pieces.sources, arrays, lane);
    copy_in_lane(CopyPiece(pieces.copies[task.piece]), arrays, lane);
  }
};

/// Collective. The launch for a plan with peers that only NVSHMEM's device calls reach.
void launch_with_nvshmem(const FusedLaunch& launch, void* stream);

}  // namespace Sundog::Impl
