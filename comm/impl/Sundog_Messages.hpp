#pragma once

#include <impl/Sundog_Schedule.hpp>

#include <mpi.h>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// The MPI requests of one exchange.
class Messages {
 public:
  /// MPI counts in `int`, so a longer message goes in parts. They match in the order of posting.
  static constexpr std::int64_t default_part_bytes = std::int64_t(1) << 30;

  explicit Messages(std::int64_t part_bytes = default_part_bytes) : part_bytes_(part_bytes) {}

  /// Waits for what is under way, since MPI still uses the buffers.
  ~Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  void receive(MPI_Comm comm, int tag, const std::vector<Message>& messages, char* inbox);
  void send(MPI_Comm comm, int tag, const std::vector<Message>& messages, const char* outbox);
  bool empty() const { return requests_.empty(); }
  bool test();
  void wait();

 private:
  template <class Post, class Byte>
  void post_parts(Post post, MPI_Comm comm, int tag, const std::vector<Message>& messages,
                  Byte* buffer);

  std::int64_t part_bytes_;
  std::vector<MPI_Request> requests_;
};

}  // namespace Sundog::Impl
