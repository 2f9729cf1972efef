#pragma once

#include <Sundog_BlockHalo.hpp>

#include <array>
#include <optional>
#include <vector>

namespace Sundog::Bench {

/// A periodic lattice of small blocks of doubles with one ghost layer, as an adaptive code has
/// them. Each rank has a cube of blocks, and the ranks lie along z. All members are collective.
class ManyBlocks {
 public:
  ManyBlocks(const Context& context, int blocks_along, int edge);

  /// Throws unless Sundog and the hand-written loops give the same values, in both directions.
  void check();

  /// With the first `forward` and `reverse`.
  void rebuild();
  void exchange(bool forward);

  /// The peer, for the host alone: a loop nest for each block and direction, and one message for
  /// each of the two neighbouring ranks.
  void exchange_by_hand(bool forward);

  double ghost_bytes() const;

 private:
  using Exec = Kokkos::DefaultExecutionSpace;
  using Storage = Kokkos::View<double****, Kokkos::LayoutRight>;

  struct Link {
    int owner, ghost;  // blocks; one is on another rank, and unused, in a message
    Direction towards;
  };

  template <bool Forward>
  void by_hand(double* values);

  Exec exec_;
  int edge_, below_, above_;
  Storage storage_;
  std::vector<Field> fields_;
  std::vector<Block> blocks_;
  std::optional<BlockHalo<>> halo_;
  std::vector<Link> local_;
  std::array<std::vector<Link>, 2> remote_;  // downwards and upwards
  std::vector<double> out_, in_;
};

}  // namespace Sundog::Bench
