#pragma once

#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_CopyPieces.hpp>
#include <impl/Sundog_Links.hpp>
#include <impl/Sundog_SumPieces.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// The arrays that copies and sums name. One buffer holds the messages of this rank's owned values,
/// which go out forwards and come in backwards, and the other those of its ghosts.
enum ExchangeArray { owner_buffer, ghost_buffer, first_field };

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
  struct BufferedLink {
    LinkEnd end;
    BoxPlace in_buffer;
  };
  struct LocalLink {
    LinkEnd owner, ghost;
  };
  using Shapes = std::vector<FieldShape>;

  std::vector<BufferedLink> owners, ghosts;
  std::vector<LocalLink> local;
  std::vector<Message> owner_messages, ghost_messages;

  // The work of the four launches, for fields with these strides. Links within the rank are part of
  // the pack forwards, and of the unpack backwards.
  std::vector<BoxCopy> forward_pack(const Shapes& fields) const;
  std::vector<BoxCopy> forward_unpack(const Shapes& fields) const;
  std::vector<BoxCopy> reverse_pack(const Shapes& fields) const;
  std::vector<BoxSum> reverse_unpack(const Shapes& fields) const;
};

/// Collective. Throws on all ranks if the two ends of any link disagree.
std::vector<ScheduledPulse> schedule_links(const Communicator& comm, Links links);

}  // namespace Sundog::Impl
