#pragma once

#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_Links.hpp>
#include <impl/Sundog_Places.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog::Impl {

/// One buffer holds the messages of this rank's owned values, which go out forwards and come in
/// backwards, and the other those of its ghosts.
enum ExchangeBuffer { owner_buffer, ghost_buffer };

/// All that goes to one peer, or comes from it, as a range of a buffer.
struct Message {
  int peer;
  std::int64_t offset, bytes;
};

inline std::int64_t total_bytes(const std::vector<Message>& messages) {
  return messages.empty() ? 0 : messages.back().offset + messages.back().bytes;
}

/// The links of one pulse, with their two ends matched and given their places in the messages.
struct ScheduledPulse {
  /// A link's owned end. The other is in the buffer, or if it is `local`, among this rank's ghosts.
  struct Owner {
    LinkEnd end;
    BoxPlace in_buffer;
    std::optional<FieldRegion> local;
  };

  std::vector<Owner> owners;  // by key, so that sums do not depend on which rank holds a neighbour
  std::vector<PlacedRegion> ghosts;  // those that are not local
  std::vector<Message> owner_messages, ghost_messages;

  /// The owned ends, each with its other place for fields that have these strides.
  std::vector<PlacedRegion> placed_owners(const FieldShapes& fields) const;
};

/// Collective. Throws on all ranks if the two ends of any link disagree.
std::vector<ScheduledPulse> schedule_links(const Communicator& comm, Links links);

}  // namespace Sundog::Impl
