#pragma once

// What one kind of call does with one set of field shapes.

#include <impl/exchange/Sundog_FusedLaunch.hpp>
#include <impl/exchange/Sundog_Schedule.hpp>
#include <impl/kokkos/Sundog_MirroredTable.hpp>
#include <impl/transport/Sundog_Messages.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// The pack or the unpack of a pulse.
struct Phase : PhaseWork {
  int kind = 0;                   // a number for its pulse and direction
  std::vector<Message> messages;  // by MPI; the others are routes

  /// Values that cross levels of refinement. They are made before a pack, or added after an unpack.
  int first_transfer = 0, transfer_count = 0;

  bool is_local() const { return messages.empty() && route_count == 0; }
};

/// How a plan's messages travel.
struct Transit {
  const Schedule& schedule;
  char* buffer;
  bool is_fused;
};

/// Of a channel whose peer is not reached by MPI.
inline Route route_of(const Channel& channel, std::int64_t bytes, char* buffer) {
  char* const theirs = channel.peer_buffer.start;
  return {reinterpret_cast<Signals*>(buffer + channel.here.signals),
          reinterpret_cast<Signals*>(theirs + channel.there.signals),
          buffer + channel.here.message,
          theirs + channel.there.message,
          bytes,
          channel.peer,
          channel.peer_buffer.pe};
}

template <class Exec>
struct Program {
  std::int64_t unit_bytes = 1;
  std::uint64_t hash_of_fields = 0;  // alike on all ranks
  std::vector<Phase> phases;         // of all pulses, in the order in which they run
  MirroredTable<Route, Exec> routes{"Sundog::Program::routes"};
  MirroredTable<PhaseWork, Exec> fused_phases{"Sundog::Program::phases"};

  /// describe(phase, pulse, side) sets a phase's work, and returns the units in each channel.
  /// Going forwards, the pack also does the local links; going back, the unpack.
  template <class Describe>
  void assign(const Exec& exec, const Transit& transit, Flow flow, const Describe& describe) {
    const bool forward = flow == Flow::forward;
    const int count = transit.schedule.pulse_count();
    std::vector<Route>& all_routes = routes.restart();
    phases.resize(2 * std::size_t(count));
    for (int step = 0; step < 2 * count; ++step) {
      const int pulse = forward ? step / 2 : count - 1 - step / 2;
      Phase& phase = phases[step];
      phase.packs = step % 2 == 0;
      phase.kind = 2 * pulse + (forward ? 0 : 1);
      const Side side = phase.packs == forward ? owner_side : ghost_side;
      const std::vector<std::int64_t>& units = describe(phase, pulse, side);
      add_channels(transit.schedule.channels(pulse, side), units, transit.buffer, phase,
                   all_routes);
    }
    if (transit.is_fused) upload(exec);
  }

 private:
  void add_channels(const Channels& channels, const std::vector<std::int64_t>& units, char* buffer,
                    Phase& phase, std::vector<Route>& all_routes) const {
    phase.messages.clear();
    phase.first_route = int(all_routes.size());
    for (std::size_t c = 0; c < channels.size(); ++c) {
      const Channel& channel = channels[c];
      const std::int64_t bytes = units[c] * unit_bytes;
      if (channel.peer_buffer.start == nullptr) {
        phase.messages.push_back({channel.peer, channel.here.message, bytes, channel.capacity});
      } else {
        all_routes.push_back(route_of(channel, bytes, buffer));
      }
    }
    phase.route_count = int(all_routes.size()) - phase.first_route;
  }

  /// A phase that only signals has one task.
  void upload(const Exec& exec) {
    std::vector<PhaseWork>& works = fused_phases.restart();
    for (Phase& phase : phases) {
      phase.first_task = works.empty() ? 0 : works.back().end_task;
      phase.end_task =
          phase.first_task + std::max(phase.team_count(), phase.route_count > 0 ? 1 : 0);
      works.push_back(phase);
    }
    fused_phases.upload(exec);
    routes.upload(exec);
  }
};

}  // namespace Sundog::Impl
