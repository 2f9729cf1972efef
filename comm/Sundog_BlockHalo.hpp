#pragma once

#include <Sundog_Block.hpp>
#include <Sundog_Context.hpp>
#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>

#include <Kokkos_Core.hpp>

#include <memory>
#include <vector>

namespace Sundog {
namespace Impl {
template <class Exec>
class Exchange;
}

/// A plan that fills the ghost layers of block-structured fields. However many blocks, fields and
/// directions it has, an exchange is one pack launch, one message per peer and one unpack launch.
template <class Exec = Kokkos::DefaultExecutionSpace>
class BlockHalo {
 public:
  /// Collective. `blocks` are this rank's, and may be none. If any rank's blocks are wrong, or
  /// disagree with their neighbours, all ranks throw.
  BlockHalo(const Exec& exec, const Context& context, const std::vector<Block>& blocks);
  ~BlockHalo();
  BlockHalo(BlockHalo&&) noexcept;
  BlockHalo& operator=(BlockHalo&&) noexcept;

  /// Collective. Plans for other blocks, keeping the buffers.
  void rebuild(const Exec& exec, const std::vector<Block>& blocks);

  /// Copies owned values into the neighbours' ghosts, ready for later work on `exec`.
  /// `fields` are the Views of the first block, then those of the second, and so on. They have the
  /// planned extents and scalar types, but may be other Views in each call.
  void forward(const Exec& exec, Fields fields);

  /// The first half of `forward`. Until `finish`, work on `exec` may read and change the owned
  /// values, but must leave the ghosts alone, and the Views must stay allocated.
  void start_forward(const Exec& exec, Fields fields);

  /// Lets MPI make progress, and says whether `finish` would return without waiting.
  bool test();

  void finish(const Exec& exec);

 private:
  Impl::Exchange<Exec>& exchange();

  std::unique_ptr<Impl::Exchange<Exec>> exchange_;
};

}  // namespace Sundog
