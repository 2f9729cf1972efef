#pragma once

// Who sends to whom in each pulse, and where the messages lie. It says nothing of what they hold,
// so it can outlast many rebuilds.

#include <impl/transport/Sundog_Window.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// Owners go out forwards and come in backwards, and ghosts the other way round.
enum Side { owner_side, ghost_side };

enum class Flow { forward, reverse_add, reverse_overwrite };

/// The peer of a link within one rank.
inline constexpr int no_peer = -1;

/// All that one side of a pulse trades with one peer.
struct Channel {
  int peer = 0;
  std::int64_t room = 0;      // in bytes, for any fields; alike at both ends
  std::int64_t capacity = 0;  // with a signature

  /// Where its signals and its message lie in this rank's buffer, and in the peer's.
  struct Place {
    std::int64_t signals = 0, message = 0;
  };
  Place here = {}, there = {};
  PeerAddress peer_buffer = {};  // null if it is reached by MPI

  /// From the start of this rank's buffer. A pack writes straight into a mapped peer's.
  std::int64_t outgoing_message(const char* buffer) const {
    const bool is_direct = peer_buffer.start != nullptr && peer_buffer.pe == PeerAddress::mapped;
    return is_direct ? peer_buffer.start - buffer + there.message : here.message;
  }
};

/// In the order of their peers.
using Channels = std::vector<Channel>;

inline int channel_to(int peer, const Channels& channels) {
  const auto is_before = [](const Channel& channel, int rank) { return channel.peer < rank; };
  return int(std::lower_bound(channels.begin(), channels.end(), peer, is_before) -
             channels.begin());
}

struct PulseRange {
  int first = 0, end = 0;

  bool operator==(const PulseRange& b) const { return first == b.first && end == b.end; }
};

class Schedule {
 public:
  std::vector<int> stage_starts = {0};

  /// What a call of all stages runs. It may be another pulse, with the same result.
  PulseRange whole;

  Schedule() = default;
  explicit Schedule(const std::vector<int>& starts)
      : stage_starts(starts), whole{0, starts.back()} {
    for (int pulse = 0; pulse < whole.end; ++pulse) add_pulse();
  }

  int pulse_count() const { return int(homes_.size()); }
  PulseRange stages() const { return {0, stage_starts.back()}; }

  /// Returns its number.
  int add_pulse() {
    channels_.emplace_back();
    return homes_.emplace_back(pulse_count());
  }

  /// Likewise for one that sends as much to the same peers as another, through its channels.
  int add_pulse_like(int other) {
    const int pulse = add_pulse();
    homes_[pulse] = other;
    return pulse;
  }

  const Channels& channels(int pulse, Side side) const { return channels_[homes_[pulse]][side]; }
  Channels& channels(int pulse, Side side) { return channels_[homes_[pulse]][side]; }

  void add_room(int pulse, Side side, int peer, std::int64_t bytes) {
    if (peer == no_peer || homes_[pulse] != pulse) return;
    Channels& all = channels(pulse, side);
    auto channel = all.begin() + channel_to(peer, all);
    if (channel == all.end() || channel->peer != peer) channel = all.insert(channel, {peer});
    channel->room += bytes;
  }

  /// Calls visit(channel, pulse, side) once for each channel.
  template <class Visit>
  void for_channels(const Visit& visit) {
    for (int pulse = 0; pulse < pulse_count(); ++pulse) {
      for (const Side side : {owner_side, ghost_side}) {
        for (Channel& channel : channels_[pulse][side]) visit(channel, pulse, side);
      }
    }
  }

 private:
  std::vector<std::array<Channels, 2>> channels_;
  std::vector<int> homes_;  // of each pulse, the one that has its channels
};

}  // namespace Sundog::Impl
