#include <comm/ManyBlocks.hpp>
#include <harness/Runtime.hpp>
#include <impl/base/Sundog_Inline.hpp>

#include <mpi.h>

#include <algorithm>
#include <cmath>

namespace Sundog::Bench {
namespace {

/// The layer that a block sends in a direction, or the ghosts that it fills in the next block.
struct Layer {
  std::int64_t side, start = 0;
  int extents[3] = {};

  Layer(int edge, int block, const Direction& towards, bool is_owned)
      : side(edge + 2), start(block) {
    for (int a = 2; a >= 0; --a) {
      const int owned = towards[a] > 0 ? edge : 1;
      start = start * side + (is_owned ? owned : owned - towards[a] * edge);
      extents[a] = towards[a] == 0 ? edge : 1;
    }
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int z = 0; z < extents[2]; ++z) {
      for (int y = 0; y < extents[1]; ++y) {
        for (int x = 0; x < extents[0]; ++x) visit(start + (z * side + y) * side + x);
      }
    }
  }
};

}  // namespace

ManyBlocks::ManyBlocks(const Context& context, int blocks_along, int edge)
    : edge_(edge),
      below_(Impl::wrap(context.rank() - 1, context.size())),
      above_(Impl::wrap(context.rank() + 1, context.size())),
      storage_("blocks", blocks_along * blocks_along * blocks_along, edge + 2, edge + 2, edge + 2),
      out_(std::size_t(blocks_along) * blocks_along * (edge + 2) * (edge + 2)),
      in_(out_.size()) {
  const int count = int(storage_.extent(0));
  const RankGrid lattice{{blocks_along, blocks_along, blocks_along * context.size()}};
  for (int b = 0; b < count; ++b) {
    fields_.emplace_back(Kokkos::subview(storage_, b, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL));
    Block& block = blocks_.emplace_back(
        lattice.block_of(context.rank() * count + b, {{fields_.back(), zyxf, 1}}));
    for (BlockNeighbour& neighbour : block.neighbours) {
      neighbour.rank = int(neighbour.block / count);
      (neighbour.rank == context.rank() ? local_ : remote_[neighbour.direction[2] > 0 ? 1 : 0])
          .push_back({b, int(neighbour.block % count), neighbour.direction});
    }
  }
  halo_.emplace(exec_, context, blocks_);
}

double ManyBlocks::ghost_bytes() const {
  return sizeof(double) * double(blocks_.size()) * (std::pow(edge_ + 2, 3) - std::pow(edge_, 3));
}

void ManyBlocks::rebuild() {
  halo_->rebuild(exec_, blocks_);
  exchange(true);
  exchange(false);
}

void ManyBlocks::exchange(bool forward) {
  forward ? halo_->forward(exec_, fields_) : halo_->reverse(exec_, fields_);
}

// All ranks have the same links, so a rank's list of sends also says where arrivals go.
template <bool Forward>
void ManyBlocks::by_hand(double* values) {
  for (const auto& [owner, ghost, towards] : local_) {
    const Layer owned(edge_, owner, towards, true);
    const std::int64_t distance = Layer(edge_, ghost, towards, false).start - owned.start;
    owned.for_each([&](std::int64_t at) {
      Forward ? values[at + distance] = values[at] : values[at] += values[at + distance];
    });
  }
  for (int up = 0; up < 2 && !remote_[up].empty(); ++up) {
    double* out = out_.data();
    for (const auto& [owner, ghost, towards] : remote_[up])
      Layer(edge_, Forward ? owner : ghost, towards, Forward).for_each([&](std::int64_t at) {
        *out++ = values[at];
      });
    const bool rises = (up == 1) == Forward;
    MPI_Sendrecv(out_.data(), int(out_.size()), MPI_DOUBLE, rises ? above_ : below_, 0, in_.data(),
                 int(in_.size()), MPI_DOUBLE, rises ? below_ : above_, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    const double* in = in_.data();
    for (const auto& [owner, ghost, towards] : remote_[up]) {
      Layer(edge_, Forward ? ghost : owner, towards, !Forward).for_each([&](std::int64_t at) {
        Forward ? values[at] = *in++ : values[at] += *in++;
      });
    }
  }
}

void ManyBlocks::exchange_by_hand(bool forward) {
  forward ? by_hand<true>(storage_.data()) : by_hand<false>(storage_.data());
}

void ManyBlocks::check() {
  const auto expected = Kokkos::create_mirror(storage_);
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected.data()[i] = double((i + below_) % 1009);
  Kokkos::deep_copy(storage_, expected);
  by_hand<false>(expected.data());
  by_hand<true>(expected.data());
  exchange(false);
  exchange(true);
  const auto got = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), storage_);
  const bool is_right = std::equal(got.data(), got.data() + got.size(), expected.data());
  SUNDOG_IMPL_REQUIRE(Tools::slowest(is_right ? 0 : 1) == 0, "the blocks have wrong values");
  Kokkos::deep_copy(storage_, 0.0);
}

}  // namespace Sundog::Bench
