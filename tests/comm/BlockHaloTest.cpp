#include <Sundog_BlockHalo.hpp>
#include <comm/HaloFixture.hpp>
#include <comm/RandomBlocks.hpp>
#include <support/ToolHooks.hpp>

#include <utility>
#include <vector>

namespace Sundog::Test {
namespace {

class BlockHaloTest : public HaloFixture {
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
    return error_of([&] { plan({block}); });
  }

  BlockHalo<> plan(const std::vector<Block>& blocks,
                   BlockRouting routing = BlockRouting::direct) const {
    auto chosen = options<BlockHaloOptions>();
    chosen.routing = routing;
    return {exec, context, blocks, chosen};
  }
};

SUNDOG_TEST_IN_ALL_WAYS(BlockHaloTest);

// Fewer layers than are allocated, 2-D and partial stencils, padding, mixed scalar sizes, open
// boundaries, uneven blocks and ranks without any.
TEST_P(BlockHaloTest, RandomDecompositionsAgreeWithBruteForce) {
  for (const BlockRouting routing : {BlockRouting::direct, BlockRouting::axis_by_axis}) {
    BlockHalo<> halo = plan({}, routing);
    for (unsigned seed = 0; seed < 20; ++seed) {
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

TEST_P(BlockHaloTest, ReverseIsTheAdjointOfForward) {
  const auto dot = [](const std::vector<int>& cells, const std::vector<int>& weights) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      sum += cells[i] == RandomBlocks::sentinel ? 0 : std::int64_t(cells[i]) * weights[i];
    }
    return sum;
  };
  Random random(rank);
  for (const BlockRouting routing : {BlockRouting::direct, BlockRouting::axis_by_axis}) {
    BlockHalo<> halo = plan({}, routing);
    for (unsigned seed = 0; seed < 20; ++seed) {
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

TEST_P(BlockHaloTest, ReverseAddsOrOverwritesInAFixedOrder) {
  const Kokkos::View<double*> u("u", 3);
  BlockHalo<> halo = plan({ring_block(u)});
  Kokkos::deep_copy(u, to_device<double>({1e16, 1, -1e16}));
  halo.reverse(exec, {u});
  EXPECT_THAT(to_host(u), testing::ElementsAre(1e16, 0, -1e16));  // 1 is lost in the first sum

  Kokkos::deep_copy(u, to_device<double>({5, 1, 5}));
  halo.reverse(exec, {u}, {{}, true});
  EXPECT_THAT(to_host(u), testing::ElementsAre(5, 10, 5));
}

TEST_P(BlockHaloTest, OverwritingGivesTheSumOfTheGhostsInEitherRouting) {
  for (const BlockRouting routing : {BlockRouting::direct, BlockRouting::axis_by_axis}) {
    const auto storage = to_device(std::vector<int>(25, 1));
    const Field u = table(storage, 5);
    plan({RankGrid{{1, size, 1}}.block_of(rank, {{u, {0, 1}, 1}})}, routing)
        .reverse(exec, {u}, {{}, true});
    const std::vector<int> got = to_host(storage);
    for (const int corner : {6, 8, 16, 18}) EXPECT_EQ(got[corner], 3);
    for (const int other : {7, 11, 12, 13, 17}) EXPECT_EQ(got[other], 1);
  }
}

TEST_P(BlockHaloTest, OnlyTheListedComponentsTravelInEachDirection) {
  const auto storage = to_device(std::vector<int>(12, rank));
  const Field u =
      strided<int**>(storage, 3, 4, 4, 1);  // one cell and its ghosts, with 4 components
  Block block = ring_block(u);
  block.fields[0].components_towards = {{{1, 0, 0}, {3, 0, 1}}, {{-1, 0, 0}, {2}}};
  plan({block}).forward(exec, {u});
  const int left = (rank + size - 1) % size;
  const int right = (rank + 1) % size;
  EXPECT_THAT(to_host(storage), testing::ElementsAre(left, left, rank, left, rank, rank, rank, rank,
                                                     rank, rank, right, rank));
}

TEST_P(BlockHaloTest, WorkBetweenAxesIsCarriedIntoTheCorners) {
  const auto storage = to_device<int>({0, 0, 0, 0, rank + 1, 0, 0, 0, 0});
  const auto u = strided<int**>(storage, 3, 1, 3, 3);
  const RankGrid ranks{{1, size, 1}, {false, true, false}};
  BlockHalo<> halo = plan({ranks.block_of(rank, {{u, {0, 1}, 1}})}, BlockRouting::axis_by_axis);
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

TEST_P(BlockHaloTest, UnequalSidesAndOpenBoundariesOnFewRanks) {
  for (const bool periodic : {true, false}) {
    const auto u = to_device<int>({-1, -1, 10 * rank, 10 * rank + 1, 10 * rank + 2, -1});
    BlockField field(u, {0}, 1);
    field.along[0] = {2, 5, 2, 1};
    plan({RankGrid{{size, 1, 1}, {periodic, false, false}}.block_of(rank, {field})})
        .forward(exec, {u});
    const bool has_lower = periodic || rank > 0;
    EXPECT_THAT(to_host(u),
                testing::ElementsAre(has_lower ? 10 * previous + 1 : -1,
                                     has_lower ? 10 * previous + 2 : -1, 10 * rank, 10 * rank + 1,
                                     10 * rank + 2, periodic || next > 0 ? 10 * next : -1));
  }
}

TEST_P(BlockHaloTest, FewerLayersThanAreAllocated) {
  const auto u = to_device<int>({-1, -1, -1, 10 * rank, 10 * rank + 1, -1, -1, -1});
  Block block = ring_block(u);
  block.fields[0].along[0] = {3, 5, 1, 1};
  plan({block}).forward(exec, {u});
  EXPECT_THAT(to_host(u), testing::ElementsAre(-1, -1, 10 * previous + 1, 10 * rank, 10 * rank + 1,
                                               10 * next, -1, -1));
}

TEST_P(BlockHaloTest, AStencilOfDiagonalsOnAPaddedView) {
  std::vector<int> values(12, -1);  // 3 x 3, in lines of 4
  values[5] = rank;
  const auto storage = to_device(values);
  const Field u = strided<int**>(storage, 3, 1, 3, 4);
  Block block{0, {}, {{u, {0, 1}, 1}}};
  for (const int y : {1, -1}) {
    block.neighbours.push_back({{1, y, 0}, next, 0});
    block.neighbours.push_back({{-1, y, 0}, previous, 0});
  }
  plan({block}).forward(exec, {u});
  EXPECT_THAT(to_host(storage), testing::ElementsAre(previous, -1, next, -1, -1, rank, -1, -1,
                                                     previous, -1, next, -1));
}

// Neighbours are dealt to different ranks, and have ids far above any MPI tag.
TEST_P(BlockHaloTest, ThousandsOfBlocksOnEachRank) {
  constexpr int count = 2000;
  const int total = count * size;
  std::vector<int> values(3 * count, -1);
  for (int b = 0; b < count; ++b) values[3 * b + 1] = b * size + rank;
  const auto storage = to_device(values);
  std::vector<Field> fields;
  std::vector<Block> blocks;
  for (int b = 0; b < count; ++b) {
    const int number = values[3 * b + 1];
    fields.emplace_back(Kokkos::subview(storage, std::pair(3 * b, 3 * b + 3)));
    blocks.push_back({std::int64_t(number) << 32, {}, {{fields.back(), {0}, 1}}});
    for (const int side : {-1, 1}) {
      const int other = values[3 * b + 1 + side] = Impl::wrap(number + side, total);
      blocks.back().neighbours.push_back({{side, 0, 0}, other % size, std::int64_t(other) << 32});
    }
  }
  plan(blocks).forward(exec, fields);
  EXPECT_TRUE(to_host(storage) == values);
}

TEST_P(BlockHaloTest, AWarmExchangeIsOnePackAndOneUnpackAndAllocatesNothing) {
  const Kokkos::View<double****> u("u", 3, 8, 8, 8);
  const Kokkos::View<float***> v("v", 6, 6, 6);
  BlockHalo<> halo = plan(
      {RankGrid{{1, 1, size}}.block_of(rank, {BlockField(u, fzyx, 2), BlockField(v, xyzf, 1)})});
  halo.forward(exec, {u, v});
  halo.reverse(exec, {u, v});
  const KokkosEvents events = events_during([&] {
    halo.forward(exec, {u, v});
    halo.reverse(exec, {u, v});
  });
  const std::string pack = "Sundog::halo::pack";
  const std::string unpack = "Sundog::halo::unpack";
  if (is_fused()) {
    EXPECT_LE(events.launches.size(), 2U);
  } else {  // a lone rank needs one launch each way
    const auto expected =
        size > 1 ? std::vector{pack, unpack, pack, unpack} : std::vector{pack, unpack};
    EXPECT_EQ(events.launches, expected);
  }
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.device_wide_fences, testing::IsEmpty());
}

TEST_P(BlockHaloTest, EachCallMayHaveOtherViews) {
  BlockHalo<> halo = plan({ring_block(ring_field(0))});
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

TEST_P(BlockHaloTest, GhostsGetTheValuesThatTheOwnersHadAtTheStart) {
  const auto u = ring_field(0);
  BlockHalo<> halo = plan({ring_block(u)});
  halo.start_forward(exec, {u});
  Kokkos::deep_copy(exec, Kokkos::subview(u, std::pair(1, 5)), 99.0);
  while (!halo.test()) {
  }
  halo.finish(exec);
  EXPECT_THAT(to_host(u),
              testing::ElementsAre(ring_result(0)[0], 99, 99, 99, 99, ring_result(0)[5]));
}

TEST_P(BlockHaloTest, OneRanksBadBlockThrowsOnAllRanks) {
  EXPECT_THAT(error_if_last_rank([](Block& b) { b.neighbours[0].rank = 77; }),
              HasSubstr("rank 77"));
  EXPECT_THAT(error_if_last_rank([](Block& b) { b.neighbours.pop_back(); }),
              HasSubstr("that block does not name it in turn"));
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

TEST_P(BlockHaloTest, MisuseThrowsAndLeavesThePlanAndTheFieldAlone) {
  const auto u = ring_field(0);
  BlockHalo<> halo = plan({ring_block(u)});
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
  EXPECT_THAT(error_of([&] { plan({ring_block(text)}).reverse(exec, {text}); }),
              HasSubstr("cannot be added"));

  BlockHalo<> moved = std::move(halo);
  moved.start_forward(exec, {u});
  EXPECT_THAT(error_of([&] { moved.start_forward(exec, {u}); }), HasSubstr("started again"));
  moved.finish(exec);
  EXPECT_EQ(to_host(u), ring_result(0));

  context.close();
  EXPECT_THAT(error_of([&] { moved.forward(exec, {u}); }), HasSubstr("closed"));
}

/// One rank's block of 2^3 cells and its ghosts, with x fastest.
struct WalledBlock {
  RankGrid grid;
  std::array<int, 3> place;
  int ghosts;

  int edge() const { return 2 + 2 * ghosts; }
  int size() const { return edge() * edge() * edge(); }

  int global(int cell, int axis) const {
    const int strides[] = {1, edge(), edge() * edge()};
    return 2 * place[axis] + cell / strides[axis] % edge() - ghosts;
  }

  bool is_wall(int cell, int axis) const {
    const int at = global(cell, axis);
    return !grid.periodic[axis] && (at < 0 || at >= 2 * grid.ranks[axis]);
  }

  bool is_owned(int cell, int axis) const {
    return global(cell, axis) >= 2 * place[axis] && global(cell, axis) < 2 * place[axis] + 2;
  }

  int expected(int cell) const {
    int value = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int at = global(cell, axis);
      value = 100 * value + (is_wall(cell, axis) ? 50 + at : Impl::wrap(at, 2 * grid.ranks[axis]));
    }
    return value;
  }

  /// Sets the cells for which `holds(cell, axis)` along all axes.
  template <class Holds>
  void fill(std::vector<int>& values, const Holds& holds) const {
    for (int cell = 0; cell < size(); ++cell) {
      if (holds(cell, 0) && holds(cell, 1) && holds(cell, 2)) values[cell] = expected(cell);
    }
  }

  void fill_walls_after(int stage, std::vector<int>& values) const {
    fill(values, [&](int cell, int axis) {
      return axis == stage ? is_wall(cell, axis) : axis < stage || is_owned(cell, axis);
    });
  }
};

// Ghosts that are wider than a block reach the walls from inner blocks too.
TEST_P(BlockHaloTest, WallsBeforeOrBetweenTheStagesFillEdgesAndCornersAsOnOneBlock) {
  for (int seed = 0; seed < 32; ++seed) {
    const bool fills_walls_first = seed >= 16;
    RankGrid grid{{1, 1, 1}, {seed % 2 == 0, seed / 2 % 2 == 0, seed / 4 % 2 == 0}};
    grid.ranks[seed % 3] = size;
    const WalledBlock block{grid, grid.position_of(rank), seed / 8 % 2 + 1};
    std::vector<int> expected(block.size());
    block.fill(expected, [](int, int) { return true; });
    std::vector<int> values(block.size(), -1);
    block.fill(values, [&](int cell, int axis) {
      return block.is_owned(cell, axis) || (fills_walls_first && block.is_wall(cell, axis));
    });
    const auto storage = to_device(values);
    const int n = block.edge();
    const Field u = strided<int***>(storage, n, n * n, n, n, n, 1);
    BlockHalo<> halo =
        plan({grid.block_of(rank, {{u, zyxf, block.ghosts}})}, BlockRouting::axis_by_axis);
    for (int stage = 0; stage < 3; ++stage) {
      Kokkos::deep_copy(storage, to_device(values));
      halo.forward(exec, {u}, {stage});
      values = to_host(storage);
      if (!fills_walls_first) block.fill_walls_after(stage, values);
    }
    EXPECT_EQ(values, expected) << "seed " << seed;
  }
}

TEST_P(BlockHaloTest, RanksThatAreCutAlongAnAxisThatNoFieldHasAreRefused) {
  if (size == 1) GTEST_SKIP() << "needs a cut";
  const Kokkos::View<double**> flat("flat", 4, 4);
  const Kokkos::View<double***> deep("deep", 4, 4, 4);
  const RankGrid grid{{1, 1, size}};
  for (const BlockRouting routing : {BlockRouting::direct, BlockRouting::axis_by_axis}) {
    EXPECT_THAT(error_of([&] {
                  plan({grid.block_of(rank, {{flat, {1, 0}, 1}})}, routing);
                }),
                HasSubstr("none of its fields has a dimension for z"));
    EXPECT_NO_THROW(plan({grid.block_of(rank, {{flat, {1, 0}, 1}, {deep, zyxf, 1}})}, routing));
  }
}

TEST_P(BlockHaloTest, FieldsMayShareAViewButNotTheCellsThatAreWritten) {
  const auto storage = to_device<int>({-1, -1, rank, 10 + rank, -1, -1});
  const auto column = [&](int first) {
    return strided<int*>(Kokkos::View<int*>(storage.data() + first, 5), 3, 2);
  };
  Block block = ring_block(column(0));
  block.fields.push_back(block.fields[0]);
  BlockHalo<> halo = plan({block});
  EXPECT_THAT(forward_error(exec, halo, {column(1), column(1)}),
              HasSubstr("field 0 and field 1 overlap"));
  halo.forward(exec, {column(0), column(1)});
  EXPECT_THAT(to_host(storage),
              testing::ElementsAre(previous, 10 + previous, rank, 10 + rank, next, 10 + next));

  block.fields = {{storage, {0}, 1}, {storage, {0}, 1}};
  block.fields[0].along[0] = {1, 2, 1, 1};
  block.fields[1].along[0] = {4, 5, 1, 1};
  halo.rebuild(exec, {block});
  EXPECT_EQ(forward_error(exec, halo, {storage, storage}), no_error);
}

}  // namespace
}  // namespace Sundog::Test
