#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

namespace Sundog::Impl {

/// A peer's part of an allocation, as this rank addresses it.
struct PeerAddress {
  static constexpr int mapped = -1;

  char* start = nullptr;
  int pe = mapped;  // or else plain stores do not reach it, and `start` is a symmetric address
};

/// Memory that other ranks write to directly: what `shared-memory` and `nvshmem` each provide.
/// Making and destroying it, allocating and releasing are collective.
class PeerMemory {
 public:
  PeerMemory() = default;
  virtual ~PeerMemory() = default;
  PeerMemory(const PeerMemory&) = delete;
  PeerMemory& operator=(const PeerMemory&) = delete;

  /// Aligned to 128 bytes. `most` is the largest `bytes` of any rank. Null if there is no room.
  virtual char* allocate(std::int64_t bytes, std::int64_t most) = 0;
  virtual void release(char* start) = 0;

  /// What a peer needs, to find this rank's part of an allocation.
  virtual std::int64_t id() const = 0;
  virtual PeerAddress locate(char* start, std::int64_t id) const = 0;

  /// How many ranks compete for the processors on which this rank's kernels poll.
  virtual int competitors() const { return 1; }
};

// Ranks in different groups of `group_size` act as if they were on different nodes.
std::unique_ptr<PeerMemory> start_shared_memory(MPI_Comm comm, int group_size);
std::unique_ptr<PeerMemory> start_nvshmem(MPI_Comm comm, int group_size);

}  // namespace Sundog::Impl
