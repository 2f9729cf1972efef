#include <Sundog_BlockHalo.hpp>
#include <comm/RandomBlocks.hpp>
#include <impl/Sundog_Spaces.hpp>
#include <support/Helpers.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <chrono>
#include <thread>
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

BlockHaloOptions routed(BlockRouting routing) {
  BlockHaloOptions options;
  options.routing = routing;
  return options;
}

// Fewer layers than are allocated, 2-D and partial stencils, padding, mixed scalar sizes, open
// boundaries, uneven blocks and ranks without any.
TEST_F(BlockHaloTest, RandomDecompositionsAgreeWithBruteForce) {
  for (const BlockRouting routing : {BlockRouting::direct, BlockRouting::axis_by_axis}) {
    BlockHalo<> halo(exec, context, {}, routed(routing));
    for (unsigned seed = 0; seed < 30; ++seed) {
      const RandomBlocks domain(seed, context, routing, false);
      halo.rebuild(exec, domain.blocks);
      for (int step = 0; step < 2; ++step) {
        for (const auto& storage : domain.storages) storage.write(storage.brute_force(step, false));
        halo.forward(exec, domain.fields);
        for (const auto& storage : domain.storages) {
          EXPECT_TRUE(storage.read() == storage.brute_force(step, true))
              << "seed " << seed << ", rank " << rank;
        }
      }
    }
  }
}

TEST_F(BlockHaloTest, ReverseIsTheAdjointOfForward) {
  const auto dot = [](const std::vector<int>& cells, const std::vector<int>& weights) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      sum += cells[i] == RandomBlocks::sentinel ? 0 : std::int64_t(cells[i]) * weights[i];
    }
    return sum;
  };
  Random random(rank);
  for (const BlockRouting routing : {BlockRouting::direct, BlockRouting::axis_by_axis}) {
    BlockHalo<> halo(exec, context, {}, routed(routing));
    for (unsigned seed = 0; seed < 30; ++seed) {
      const RandomBlocks domain(seed, context, routing, true);
      halo.rebuild(exec, domain.blocks);
      std::int64_t difference = 0;
      for (const auto& storage : domain.storages) {
        std::vector<int> y = storage.read();
        for (int& value : y) value = random.integer(-99, 99);
        storage.write(y);
        difference += dot(storage.brute_force(0, true), y);
      }
      halo.reverse(exec, domain.fields);
      for (const auto& storage : domain.storages)
        difference -= dot(storage.brute_force(0, false), storage.read());
      MPI_Allreduce(MPI_IN_PLACE, &difference, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
      EXPECT_EQ(difference, 0) << "seed " << seed;
    }
  }
}

TEST_F(BlockHaloTest, ReverseAddsOrOverwritesInAFixedOrder) {
  const Kokkos::View<double*> u("u", 3);
  BlockHalo<> halo(exec, context, {ring_block(u)});
  Kokkos::deep_copy(u, to_device<double>({1e16, 1, -1e16}));
  halo.reverse(exec, {u});
  EXPECT_THAT(to_host(u), testing::ElementsAre(1e16, 0, -1e16));  // 1 is lost in the first sum

  Kokkos::deep_copy(u, to_device<double>({5, 1, 5}));
  halo.reverse(exec, {u}, {{}, true});
  EXPECT_THAT(to_host(u), testing::Each(5));
}

TEST_F(BlockHaloTest, OnlyTheListedComponentsTravelInEachDirection) {
  const auto storage = to_device(std::vector<int>(12, rank));
  const Field u =
      strided<int**>(storage, 3, 4, 4, 1);  // one cell and its ghosts, with 4 components
  Block block = ring_block(u);
  block.fields[0].components_towards = {{{1, 0, 0}, {3, 0, 1}}, {{-1, 0, 0}, {2}}};
  BlockHalo<>(exec, context, {block}).forward(exec, {u});
  const int left = (rank + size - 1) % size;
  const int right = (rank + 1) % size;
  EXPECT_THAT(to_host(storage), testing::ElementsAre(left, left, rank, left, rank, rank, rank, rank,
                                                     rank, rank, right, rank));
}

TEST_F(BlockHaloTest, WorkBetweenAxesIsCarriedIntoTheCorners) {
  const auto storage = to_device<int>({0, 0, 0, 0, rank + 1, 0, 0, 0, 0});
  const auto u = strided<int**>(storage, 3, 1, 3, 3);
  const RankGrid ranks{{1, size, 1}, {false, true, false}};
  BlockHalo<> halo(exec, context, {ranks.block_of(rank, {{u, {0, 1}, 1}})},
                   routed(BlockRouting::axis_by_axis));
  EXPECT_EQ(halo.stage_count(), 3);
  halo.forward(exec, {u}, {0});
  Kokkos::deep_copy(Kokkos::subview(storage, 3), -(rank + 1));  // a wall
  halo.forward(exec, {u}, {1});
  halo.forward(exec, {u}, {2});
  const int below = (rank + size - 1) % size + 1;
  const int above = (rank + 1) % size + 1;
  EXPECT_THAT(to_host(storage),
              testing::ElementsAre(-below, below, 0, -rank - 1, rank + 1, 0, -above, above, 0));
  EXPECT_THAT(error_of([&] { halo.forward(exec, {u}, {3}); }),
              HasSubstr("stage 3 is outside [0, 3)"));
}

TEST_F(BlockHaloTest, ALaggingRankSeesEveryStepsOwnValues) {
  const auto u = ring_field(0);
  BlockHalo<> halo(exec, context, {ring_block(u)});
  Random random(1);
  for (int step = 0; step < fuzz_rounds(200); ++step) {
    Kokkos::deep_copy(u, ring_field(step));
    if (random.integer(0, 20 * size) == rank)
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    halo.forward(exec, {u});
    std::vector<double> expected = ring_result(step);
    if (random.chance(0.3)) {
      halo.reverse(exec, {u});
      expected[1] *= 2;
      expected[4] *= 2;
    }
    EXPECT_EQ(to_host(u), expected) << "step " << step;
  }
}

TEST_F(BlockHaloTest, ATransportRunsOrIsRefusedByName) {
  for (const Transport transport : built_transports()) {
    const auto u = ring_field(0);
    BlockHaloOptions options;
    options.transport = transport;
    const std::string error =
        error_of([&] { BlockHalo<>(exec, context, {ring_block(u)}, options).forward(exec, {u}); });
    if (transport == Transport::gpu_aware && !Impl::runs_on_host<Exec> && !mpi_is_gpu_aware()) {
      EXPECT_THAT(error, HasSubstr("this MPI does not say"));
    } else {
      EXPECT_EQ(to_host(u), ring_result(0)) << error;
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
  halo.reverse(exec, {u, v});
  const KokkosEvents events = events_during([&] {
    halo.forward(exec, {u, v});
    halo.reverse(exec, {u, v});
  });
  std::vector<std::string> expected = {"Sundog::halo::pack", "Sundog::halo::unpack"};
  if (size > 1)
    expected.insert(
        expected.end(),
        {"Sundog::halo::pack", "Sundog::halo::unpack"});  // a lone rank needs one launch each way
  EXPECT_EQ(events.launches, expected);
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.device_wide_fences, testing::IsEmpty());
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
  EXPECT_THAT(error_if_last_rank([](Block& b) {
                b.fields[0].components_towards[{1, 0, 0}] = {0};
              }),
              HasSubstr("one dimension that is not space"));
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

  const Kokkos::View<char*> text("text", 6);
  EXPECT_THAT(
      error_of([&] { BlockHalo<>(exec, context, {ring_block(text)}).reverse(exec, {text}); }),
      HasSubstr("cannot be added"));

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
