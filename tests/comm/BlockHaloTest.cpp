#include <Sundog_BlockHalo.hpp>
#include <comm/RandomBlocks.hpp>
#include <support/Helpers.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <utility>
#include <vector>

// A failed ASSERT would leave the other ranks waiting, so these tests only EXPECT.

namespace Sundog::Test {
namespace {

class BlockHaloTest : public testing::Test {
 protected:
  /// A ring of ranks along x, each with 4 owned cells and one ghost on either side.
  Block ring_block(const Field& field) const {
    return RankGrid{{size, 1, 1}, {true, false, false}}.block_of(rank, {BlockField(field, {0}, 1)});
  }
  Kokkos::View<double*> ring_field(double base) const {
    const double first = base + 4 * rank;
    return to_device<double>({-1, first, first + 1, first + 2, first + 3, -1});
  }
  std::vector<double> ring_result(double base) const {
    std::vector<double> values(6);
    for (int i = 0; i < 6; ++i) values[i] = base + Impl::wrap(4 * rank + i - 1, 4 * size);
    return values;
  }

  /// The error that all ranks get when the last one spoils its block.
  std::string error_if_last_rank(const std::function<void(Block&)>& spoil) const {
    Block block = ring_block(ring_field(0));
    if (rank == size - 1) spoil(block);
    return error_of([&] { const BlockHalo<> halo(exec, context, {block}); });
  }

  Exec exec;
  Context context{MPI_COMM_WORLD};
  int rank = context.rank(), size = context.size();
};

TEST_F(BlockHaloTest, RandomDecompositionsAgreeWithBruteForce) {
  BlockHalo<> halo(exec, context, {});
  for (unsigned seed = 0; seed < 40; ++seed) {
    RandomBlocks domain(seed, rank, size);
    halo.rebuild(exec, domain.blocks);
    for (int step = 0; step < 2; ++step) {
      domain.fill(step);
      halo.forward(exec, domain.fields);
      EXPECT_EQ(domain.wrong_fields(step), 0) << "seed " << seed << ", rank " << rank;
    }
  }
}

TEST_F(BlockHaloTest, AWarmExchangeIsOnePackAndOneUnpackAndAllocatesNothing) {
  const Kokkos::View<double****> u("u", 3, 8, 8, 8);
  const Kokkos::View<float***> v("v", 6, 6, 6);
  BlockHalo<> halo(
      exec, context,
      {RankGrid{{1, 1, size}}.block_of(rank, {BlockField(u, fzyx, 2), BlockField(v, xyzf, 1)})});
  halo.forward(exec, {u, v});
  const KokkosEvents events = events_during([&] { halo.forward(exec, {u, v}); });
  std::vector<std::string> expected = {"Sundog::halo::pack"};
  if (size > 1) expected.emplace_back("Sundog::halo::unpack");
  EXPECT_EQ(events.launches, expected);
  EXPECT_THAT(events.allocations, testing::IsEmpty());
}

TEST_F(BlockHaloTest, EachCallMayHaveOtherViews) {
  BlockHalo<> halo(exec, context, {ring_block(ring_field(0))});
  const Kokkos::View<double*> fields[] = {ring_field(100), ring_field(200), ring_field(300)};
  for (const auto& field : fields) halo.forward(exec, {field});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(to_host(fields[i]), ring_result(100 * (i + 1)));

  std::vector<double> spaced(12, double(rank));
  const auto storage = to_device(spaced);
  halo.forward(exec, {strided<double*>(storage, 6, 2)});
  spaced[0] = (rank + size - 1) % size;
  spaced[10] = (rank + 1) % size;
  EXPECT_EQ(to_host(storage), spaced);
}

TEST_F(BlockHaloTest, GhostsGetTheValuesThatTheOwnersHadAtTheStart) {
  const auto u = ring_field(0);
  BlockHalo<> halo(exec, context, {ring_block(u)});
  halo.start_forward(exec, {u});
  Kokkos::deep_copy(exec, Kokkos::subview(u, std::pair(1, 5)), 99.0);
  while (!halo.test()) {
  }
  halo.finish(exec);
  EXPECT_THAT(to_host(u),
              testing::ElementsAre(ring_result(0)[0], 99, 99, 99, 99, ring_result(0)[5]));
}

TEST_F(BlockHaloTest, TwoPlansMayBeStartedInDifferentOrdersOnDifferentRanks) {
  const Kokkos::View<double*> fields[] = {ring_field(100), ring_field(200)};
  BlockHalo<> halos[] = {{exec, context, {ring_block(fields[0])}},
                         {exec, context, {ring_block(fields[1])}}};
  for (const int i : {rank % 2, 1 - rank % 2}) halos[i].start_forward(exec, {fields[i]});
  for (auto& halo : halos) halo.finish(exec);
  EXPECT_EQ(to_host(fields[0]), ring_result(100));
  EXPECT_EQ(to_host(fields[1]), ring_result(200));
}

TEST_F(BlockHaloTest, OneRanksBadBlockThrowsOnAllRanks) {
  EXPECT_THAT(error_if_last_rank([](Block& b) { b.neighbours[0].rank = 77; }),
              HasSubstr("rank 77"));
  EXPECT_THAT(error_if_last_rank([](Block& b) { b.neighbours.pop_back(); }),
              testing::AnyOf(HasSubstr("does not send it"), HasSubstr("but not expected")));
  EXPECT_THAT(error_if_last_rank([](Block& b) {
                b.neighbours[0].direction = {2, 0, 0};
              }),
              HasSubstr("(2, 0, 0)"));
  EXPECT_THAT(error_if_last_rank([](Block& b) { b.fields[0].axes.x = 1; }),
              HasSubstr("View of rank 1"));
  EXPECT_THAT(error_if_last_rank([](Block& b) { b.fields[0].along[0].upper_ghosts = 2; }),
              HasSubstr("does not fit an extent of 6"));
  EXPECT_THAT(error_if_last_rank([](Block& b) {
                b.fields[0].along[0] = {2, 3, 2, 2};
              }),
              HasSubstr("wider than"));
  if (size == 1) return;
  EXPECT_THAT(error_if_last_rank([](Block& b) {
                b.fields[0].along[0] = {2, 4, 2, 2};
              }),
              HasSubstr("sends 2 of double, but 1 of double is expected"));
  const Kokkos::View<float*> single("single", 6);
  EXPECT_THAT(error_if_last_rank([&](Block& b) { b = ring_block(single); }),
              HasSubstr("sends 1 of float"));
}

TEST_F(BlockHaloTest, MisuseThrowsAndLeavesThePlanAndTheFieldAlone) {
  const auto u = ring_field(0);
  BlockHalo<> halo(exec, context, {ring_block(u)});
  const auto error_with = [&](Fields fields) {
    return error_of([&] { halo.forward(exec, fields); });
  };
  EXPECT_THAT(error_with({u, u}), HasSubstr("got 2 fields"));
  EXPECT_THAT(error_with({Kokkos::View<double*>("long", 7)}),
              HasSubstr("is 7 of double, but was planned as 6"));
  EXPECT_THAT(error_with({Kokkos::View<std::int64_t*>("other", 6)}), HasSubstr("64-bit integers"));
  EXPECT_THAT(error_with({Kokkos::View<const double*>(u)}), HasSubstr("const"));
  EXPECT_THAT(error_of([&] { halo.finish(exec); }), HasSubstr("before it was started"));
  EXPECT_THAT(error_of([&] {
                halo.rebuild(exec, {ring_block(u), ring_block(u)});
              }),
              HasSubstr("two blocks"));
  EXPECT_EQ(to_host(u), to_host(ring_field(0)));

  BlockHalo<> moved = std::move(halo);
  moved.start_forward(exec, {u});
  EXPECT_THAT(error_of([&] { moved.start_forward(exec, {u}); }), HasSubstr("started again"));
  moved.finish(exec);
  EXPECT_EQ(to_host(u), ring_result(0));

  context.close();
  EXPECT_THAT(error_of([&] { moved.forward(exec, {u}); }), HasSubstr("closed"));
}

}  // namespace
}  // namespace Sundog::Test
