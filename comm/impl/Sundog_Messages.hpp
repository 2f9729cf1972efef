#pragma once

#include <impl/Sundog_Communicator.hpp>

#include <mpi.h>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// All that goes to one peer, or comes from it, as a range of the buffer.
struct Message {
  int peer;
  std::int64_t offset, bytes;
};

/// The MPI requests of one pulse.
class Messages {
 public:
  void receive(const Communicator& comm, int tag, const std::vector<Message>& messages,
               char* buffer);
  void send(const Communicator& comm, int tag, const std::vector<Message>& messages, char* buffer);

  bool empty() const { return requests_.empty(); }

  /// Whether all are done. Throws if one has not the length that was expected.
  bool test();

  /// The peer of one that is not done.
  int late_peer();

  /// Cancels what MPI lets one cancel. It may go on using the buffer.
  void abandon();

 private:
  struct Part {
    int peer, bytes;
    bool is_incoming;
  };

  void post(const Communicator& comm, int tag, const std::vector<Message>& messages, char* buffer,
            bool incoming);

  std::vector<MPI_Request> requests_;
  std::vector<MPI_Status> statuses_;
  std::vector<Part> parts_;
};

}  // namespace Sundog::Impl
