#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_Messages.hpp>

#include <algorithm>

namespace Sundog::Impl {

Messages::~Messages() {
  if (!requests_.empty() && mpi_is_running()) {
    MPI_Waitall(int(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }
}

template <class Post, class Byte>
void Messages::post_parts(Post post, MPI_Comm comm, int tag, const std::vector<Message>& messages,
                          Byte* buffer) {
  for (const Message& message : messages) {
    for (std::int64_t done = 0; done < message.bytes; done += part_bytes_) {
      check_mpi(post(buffer + message.offset + done,
                     int(std::min(part_bytes_, message.bytes - done)), MPI_BYTE, message.peer, tag,
                     comm, &requests_.emplace_back(MPI_REQUEST_NULL)));
    }
  }
}

void Messages::receive(MPI_Comm comm, int tag, const std::vector<Message>& messages, char* inbox) {
  post_parts(MPI_Irecv, comm, tag, messages, inbox);
}

void Messages::send(MPI_Comm comm, int tag, const std::vector<Message>& messages,
                    const char* outbox) {
  post_parts(MPI_Isend, comm, tag, messages, outbox);
}

bool Messages::test() {
  int done = 0;
  check_mpi(MPI_Testall(int(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE));
  return done != 0;
}

void Messages::wait() {
  check_mpi(MPI_Waitall(int(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
  requests_.clear();
}

}  // namespace Sundog::Impl
