#pragma once

#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_CopyPieces.hpp>
#include <impl/Sundog_Links.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// All that goes to one peer, or comes from it, as a range of the outbox or the inbox.
struct Message {
  int peer;
  std::int64_t offset, bytes;
};

/// Links whose two ends have been matched and given their places in the messages.
class Schedule {
 public:
  /// The arrays that the copies name: the two buffers, then the fields.
  enum Array { outbox, inbox, first_field };

  Schedule() = default;

  /// Collective. Throws on all ranks if the two ends of any link disagree.
  Schedule(const Communicator& comm, Links links);

  const std::vector<FieldShape>& fields() const { return fields_; }
  const std::vector<Message>& outgoing() const { return outgoing_; }
  const std::vector<Message>& incoming() const { return incoming_; }

  /// Packing and the copies within this rank, for fields with these strides.
  std::vector<BoxCopy> copies_before_sending(const std::vector<FieldShape>& fields) const;
  std::vector<BoxCopy> copies_after_receiving(const std::vector<FieldShape>& fields) const;

 private:
  struct BufferedLink {
    LinkEnd end;
    BoxPlace in_buffer;
  };
  struct LocalLink {
    LinkEnd source, target;
  };

  std::vector<FieldShape> fields_;
  std::vector<BufferedLink> sends_, receives_;
  std::vector<LocalLink> local_;
  std::vector<Message> outgoing_, incoming_;
};

inline std::int64_t total_bytes(const std::vector<Message>& messages) {
  return messages.empty() ? 0 : messages.back().offset + messages.back().bytes;
}

}  // namespace Sundog::Impl
