#pragma once

#include <cstdint>
#include <memory>

namespace Sundog::Impl {

class Communicator;

/// A peer's part of a window, as this rank addresses it.
struct PeerAddress {
  static constexpr int mapped = -1;

  char* start = nullptr;  // null if only MPI reaches the peer
  int pe = mapped;  // or else plain stores do not reach it, and `start` is a symmetric address
};

/// Memory that other ranks write to directly. Opening one is collective, and dropping it is local.
class Window {
 public:
  virtual ~Window() = default;

  char* start = nullptr;  // of this rank's part, aligned to 128 bytes
  std::int64_t bytes = 0;

  /// What a peer gives to `locate`, to find this rank's part.
  struct Address {
    std::int64_t node = 0, offset = 0;
  };
  Address address;
  virtual PeerAddress locate(const Address& peer) const = 0;

  /// How many ranks compete for the processors on which this rank's kernels poll.
  virtual int competitors() const { return 1; }
};

/// If it `is_optional`, it leaves half of the file system to others, since MPI needs it too.
std::shared_ptr<const Window> open_shared_memory(const Communicator& comm, std::int64_t bytes,
                                                 bool is_optional);
std::shared_ptr<const Window> open_symmetric_memory(Communicator& comm, std::int64_t bytes);

}  // namespace Sundog::Impl
