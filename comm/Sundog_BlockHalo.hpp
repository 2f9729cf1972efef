#pragma once

#include <Sundog_Block.hpp>
#include <Sundog_Halo.hpp>
#include <Sundog_LevelStencil.hpp>
#include <impl/boxes/Sundog_LevelKernel.hpp>

#include <vector>

namespace Sundog {

/// For building a BlockHalo.
struct BlockHaloOptions : HaloOptions {
  BlockRouting routing = BlockRouting::direct;
};

/// A plan for the ghost layers of block-structured fields. The `fields` of a call are the Views of
/// the first block, then those of the second, and so on.
template <class Exec = Kokkos::DefaultExecutionSpace>
class BlockHalo : public Halo<Exec> {
 public:
  /// Collective. `blocks` are this rank's, and may be none. If any rank's blocks are wrong, or
  /// disagree with their neighbours, all ranks throw.
  BlockHalo(const Exec& exec, const Context& context, const std::vector<Block>& blocks,
            const BlockHaloOptions& options = {});

  /// Collective. Plans for other blocks, keeping the options and the buffers.
  void rebuild(const Exec& exec, const std::vector<Block>& blocks);

  /// Replace the functors that make the ghosts between levels, for all later calls. Each is called
  /// on the device as `double functor(const LevelStencil&)`, once for each value. `reverse` stays
  /// the adjoint of the defaults, AverageRestriction and ConstantProlongation.
  template <class Functor>
  void set_restriction(const Functor& functor) {
    launcher(true) = Impl::launcher_of<Exec>("Sundog::halo::restrict", functor);
  }
  template <class Functor>
  void set_prolongation(const Functor& functor) {
    launcher(false) = Impl::launcher_of<Exec>("Sundog::halo::prolong", functor);
  }

 private:
  Impl::LevelLauncher<Exec>& launcher(bool restricts);

  BlockRouting routing_;
};

}  // namespace Sundog
