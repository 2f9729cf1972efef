#pragma once

// The packs and unpacks of any number of pulses in one launch, with no part for the host.
//
// Teams draw tasks in order. A task waits only for earlier ones, which running teams hold, and for
// peers, so the launch does not need all its teams to be resident at once.

#include <impl/base/Sundog_Search.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/pack/Sundog_ChunkLanes_gpu.hpp>
#include <impl/rows/Sundog_RowLanes_gpu.hpp>
#include <impl/transport/Sundog_Protocol.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// All that a kernel must know of the pack or the unpack of a pulse. It has chunks, or else rows.
struct PhaseWork {
  ChunkRange chunks;
  RowWork rows;
  bool packs = false;
  int first_route = 0, route_count = 0;
  int first_task = 0, end_task = 0;

  SUNDOG_IMPL_INLINE int team_count() const { return chunks.team_count() + rows.team_count(); }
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
    return std::uint64_t(peer) << 3 | unsigned(state);
  }
  static RouteState state(std::uint64_t word) { return RouteState(word & 7); }
  static int peer(std::uint64_t word) { return int(word >> 3); }
};

/// In memory that both the host and the kernel reach.
struct FusedStatus {
  std::uint64_t fault;
  std::uint64_t is_abandoned;  // the plan is being destroyed by an exception
};

struct FusedScratch {
  PhaseWork phase;
  RowScratch rows;
  unsigned ticket;
  bool failed, ends_phase;
};

struct FusedLaunch {
  /// How long the kernel of an abandoned plan still waits for a peer.
  static constexpr double grace_seconds = 1;

  Span<const PhaseWork> phases;
  int phase_count;
  int first_task, task_count;
  Span<const Route> routes;
  int route_count;
  double deadline_seconds;
  Signature signature;
  std::uint64_t errors;  // of this rank
  ChunkLists chunks = {};
  RowTables rows = {};
  Arrays arrays = {};
  int team_count = 0;
  TaskCounters* counters = nullptr;
  FusedStatus* status = nullptr;

  /// `Team` is like LaneTeam. The fabric also has counters within the device, and a clock.
  template <class Team, class Fabric>
  SUNDOG_IMPL_INLINE void run(const Team& team, const Fabric& fabric) const {
    FusedScratch& shared = team.scratch();
    // The teams that draw the last tickets draw no more, so that every ticket has a task.
    for (bool draws = true; draws;) {
      team.step([&](int lane) {
        if (lane == 0) draw_ticket(fabric, shared);
      });
      if (shared.ticket >= TaskCounters::given_up) return;
      draws = shared.ticket < unsigned(task_count - team_count);
      const PhaseWork task = shared.phase;
      const int index = first_task + int(shared.ticket) - task.first_task;
      team.step([&](int lane) {
        if (index < task.rows.team_count()) shared.rows.fetch(rows, task.rows, index, lane);
        if (!may_start(fabric, task, lane)) shared.failed = true;
      });
      if (shared.failed) return;
      if (index < task.team_count()) do_work(team, task, index);
      team.step([](int /*lane*/) {});
      team.step([&](int lane) {
        if (lane == 0) shared.ends_phase = count_done(fabric) == among_mine(task.end_task);
      });
      team.last_step([&](int lane) {
        for (int r = lane; r < task.route_count && shared.ends_phase; r += chunk_lanes)
          announce(fabric, routes[task.first_route + r], task.packs, signature);
      });
    }
  }

 private:
  template <class Fabric>
  SUNDOG_IMPL_INLINE void draw_ticket(const Fabric& fabric, FusedScratch& shared) const {
    shared.ticket = fabric.draw(counters->drawn);
    shared.failed = false;
    if (shared.ticket < TaskCounters::given_up) shared.phase = phase_of(shared.ticket);
  }

  SUNDOG_IMPL_INLINE unsigned among_mine(int task) const { return task - first_task; }

  template <class Fabric>
  SUNDOG_IMPL_INLINE unsigned count_done(const Fabric& fabric) const {
    const unsigned done = fabric.count_up(counters->done) + 1;
    if (done == unsigned(task_count)) {
      fabric.set(counters->drawn, 0);
      fabric.set(counters->done, 0);
    }
    return done;
  }

  /// The first lanes wait for a route each, and the last for the phase before.
  template <class Fabric>
  SUNDOG_IMPL_INLINE bool may_start(const Fabric& fabric, const PhaseWork& task, int lane) const {
    for (int r = lane; r < task.route_count; r += chunk_lanes) {
      const Route& route = routes[task.first_route + r];
      const RouteState state = await_route(fabric, route, task.packs);
      if (state == RouteState::open) continue;
      // Earlier phases still tell their peers, and one that has failed is the cause to report.
      if (await_earlier_phases(fabric, task)) give_up(fabric, Fault::encode(state, route.peer));
      return false;
    }
    return lane != chunk_lanes - 1 || await_earlier_phases(fabric, task);
  }

  template <class Fabric>
  SUNDOG_IMPL_INLINE bool await_earlier_phases(const Fabric& fabric, const PhaseWork& task) const {
    if (task.first_task == first_task) return true;
    unsigned done = 0;
    while ((done = fabric.acquire(counters->done)) < among_mine(task.first_task)) fabric.pause();
    return done < TaskCounters::given_up;
  }

  template <class Fabric>
  SUNDOG_IMPL_INLINE RouteState await_route(const Fabric& fabric, const Route& route,
                                            bool packs) const {
    RouteState state = state_of(fabric, route, packs, signature);
    const double start = is_settled(state) ? 0 : fabric.seconds();
    for (unsigned poll = 1; !is_settled(state); ++poll) {
      if (poll % 64 == 0 && (fabric.acquire(counters->done) >= TaskCounters::given_up ||
                             is_overdue(fabric.seconds() - start))) {
        break;
      }
      fabric.pause();
      // What a peer sent before it failed is there by the time that its failure is.
      const bool has_failed = poll % 64 == 0 && fabric.acquire(route.here->errors) > errors;
      state = state_of(fabric, route, packs, signature);
      if (has_failed && !is_settled(state)) return RouteState::peer_failed;
    }
    return state;
  }

  SUNDOG_IMPL_INLINE bool is_overdue(double waited) const {
    const volatile std::uint64_t& is_abandoned = status->is_abandoned;
    return waited > deadline_seconds || (waited > grace_seconds && is_abandoned != 0);
  }

  /// The host may not look for a long time, so the kernel tells the peers itself.
  template <class Fabric>
  SUNDOG_IMPL_INLINE void give_up(const Fabric& fabric, std::uint64_t cause) const {
    if (fabric.acquire(counters->done) >= TaskCounters::given_up) return;
    fabric.release(status->fault, cause);
    fabric.set(counters->drawn, TaskCounters::given_up);
    fabric.set(counters->done, TaskCounters::given_up);
    SUNDOG_IMPL_NO_UNROLL
    for (int r = 0; r < route_count; ++r)
      fabric.signal(routes[r], routes[r].there->errors, failed_for_good);
  }

  SUNDOG_IMPL_INLINE const PhaseWork& phase_of(unsigned ticket) const {
    return phases[last_not_above(first_task + int(ticket), phase_count,
                                 [&](int phase) { return phases[phase].first_task; })];
  }

  template <class Team>
  SUNDOG_IMPL_INLINE void do_work(const Team& team, const PhaseWork& task, int index) const {
    if (task.rows.team_count() > 0) {
      const RowScratch& fetched = team.scratch().rows;
      team.last_step([&](int lane) { fetched.run(rows, task.rows, arrays, lane); });
    } else if (task.chunks.kind == ChunkRange::copies) {
      run_chunks_in_team<ChunkRange::copies>(team, index, chunks, task.chunks, arrays);
    } else if (task.chunks.kind == ChunkRange::series) {
      run_chunks_in_team<ChunkRange::series>(team, index, chunks, task.chunks, arrays);
    } else {
      run_chunks_in_team<ChunkRange::sums>(team, index, chunks, task.chunks, arrays);
    }
  }
};

}  // namespace Sundog::Impl
