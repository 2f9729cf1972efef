#pragma once

#include <Sundog_Transport.hpp>
#include <impl/Sundog_PeerMemory.hpp>

#include <mpi.h>

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace Sundog::Impl {

class Communicator;

/// One allocation of peer memory. It is valid until its context is closed.
struct Window {
  PeerMemory* memory;
  char* start;
  std::int64_t bytes;
};

/// A context's windows. Freeing one is collective but destroying a plan is not, so a window is
/// freed once all ranks have dropped it and another is opened, at `close`, or within MPI_Finalize.
class Windows {
 public:
  /// It belongs to MPI_COMM_SELF, whose attributes are deleted while MPI still works.
  static Windows* create();

  /// Collective. Deletes this.
  void close();

  /// Collective.
  std::shared_ptr<const Window> open(const Communicator& comm, Transport transport,
                                     std::int64_t bytes);

  std::size_t count() const { return opened_.size(); }

 private:
  struct Opened {
    Window window;
    std::weak_ptr<const Window> in_use;
  };

  Windows() = default;
  ~Windows();
  void free_dropped(const Communicator& comm);

  int key_ = MPI_KEYVAL_INVALID;
  std::map<Transport, std::unique_ptr<PeerMemory>> memories_;
  std::vector<Opened> opened_;  // alike on all ranks
};

}  // namespace Sundog::Impl
