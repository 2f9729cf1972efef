#pragma once

#include <mpi.h>

#include <memory>

namespace Sundog {
namespace Impl {
class Communicator;
}

/// The collective resources that halo plans share, above all a private duplicate of the caller's
/// communicator. Make it after MPI_Init. Plans keep it alive, and destroying it is local.
class Context {
 public:
  /// Collective over `comm`.
  explicit Context(MPI_Comm comm);

  int rank() const;
  int size() const;

  /// Collective. Releases the resources now; plans built on this context throw from here on.
  void close();

  const std::shared_ptr<Impl::Communicator>& impl_communicator() const;

 private:
  std::shared_ptr<Impl::Communicator> communicator_;
};

}  // namespace Sundog
