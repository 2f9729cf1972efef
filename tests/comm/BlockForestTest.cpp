// Blocks that are not aligned, on two levels, with other axes, or with staggered fields.

#include <Sundog_BlockHalo.hpp>
#include <comm/HaloFixture.hpp>
#include <comm/RandomForest.hpp>

#include <numeric>
#include <vector>

namespace Sundog::Test {
namespace {

using testing::ElementsAre;

struct LinearProlongation {
  KOKKOS_FUNCTION double operator()(const LevelStencil& coarse) const {
    return coarse(0, 0, 0) + (coarse.child[0] - 0.5) * (coarse(1, 0, 0) - coarse(-1, 0, 0)) / 4;
  }
};

struct NamingRestriction {
  KOKKOS_FUNCTION double operator()(const LevelStencil& fine) const {
    return 1000 * fine.field + 100 * fine.component + fine(fine.children[0] - 1, 0, 0);
  }
};

class BlockForest : public HaloFixture {
 protected:
  BlockHalo<> plan(const std::vector<Block>& blocks) const {
    return {exec, context, blocks, options<BlockHaloOptions>()};
  }

  void expect_brute_force(const RandomForest::Features& features) const {
    BlockHalo<> halo = plan({});
    for (int seed = 0; seed < fuzz_rounds(5); ++seed) {
      RandomForest forest(seed, context, features);
      halo.rebuild(exec, forest.blocks);
      for (const std::vector<int>& only : {std::vector<int>(), {seed % 2}}) {
        const std::vector<Field> fields = only.empty() ? forest.fields : forest.fields_among(only);
        RandomForest::Values values = forest.random_values();
        halo.reverse(exec, fields, {{}, false, only});
        forest.reverse(values, only);
        EXPECT_EQ(forest.mismatches(values), 0) << "reverse, seed " << seed;
        halo.start_forward(exec, fields, {{}, only});
        halo.finish(exec);
        forest.forward(values, only);
        EXPECT_EQ(forest.mismatches(values), 0) << "forward, seed " << seed;
      }
    }
  }

  /// Along x, a coarse block on this rank and then a fine one on the next, between two walls.
  std::vector<Block> coarse_and_fine(const std::vector<Field>& coarse,
                                     const std::vector<Field>& fine) const {
    std::vector<Block> blocks = {{0, {{{1, 0, 0}, next, 1, {}, BlockLevel::finer}}, {}},
                                 {1, {{{-1, 0, 0}, previous, 0, {}, BlockLevel::coarser}}, {}}};
    for (const Field& field : coarse) blocks[0].fields.emplace_back(field, SpaceAxes{0}, 1);
    for (const Field& field : fine) blocks[1].fields.emplace_back(field, SpaceAxes{0}, 1);
    return blocks;
  }
};

SUNDOG_TEST_IN_ALL_WAYS(BlockForest);

TEST_P(BlockForest, SeveralNeighboursOnAFace) { expect_brute_force({false, false, false}); }
TEST_P(BlockForest, TwoLevels) { expect_brute_force({true, false, false}); }
TEST_P(BlockForest, SwappedAndMirroredAxes) { expect_brute_force({false, true, false}); }
TEST_P(BlockForest, FacesAndNodes) { expect_brute_force({false, false, true}); }
TEST_P(BlockForest, AllAtOnce) { expect_brute_force({true, true, true}); }

// The slope needs the coarse block's ghost, which the stage before has restricted.
TEST_P(BlockForest, TheCallersProlongationSeesFreshCoarseGhosts) {
  const auto coarse = to_device<float>({-6, -2, 2, 99});  // the value is the place
  const auto fine = to_device<float>({99, 5, 7, 99});
  BlockHalo<> halo = plan(coarse_and_fine({coarse}, {fine}));
  EXPECT_EQ(halo.stage_count(), 2);
  halo.forward(exec, {coarse, fine});
  EXPECT_THAT(to_host(fine), ElementsAre(2, 5, 7, 99));
  Kokkos::deep_copy(Kokkos::subview(coarse, 3), 99);
  halo.set_prolongation(LinearProlongation());
  halo.forward(exec, {coarse, fine});
  EXPECT_THAT(to_host(coarse), ElementsAre(-6, -2, 2, 6));
  EXPECT_THAT(to_host(fine), ElementsAre(3, 5, 7, 99));
}

TEST_P(BlockForest, TheCallersRestrictionIsToldTheFieldAndComponent) {
  std::vector<double> numbers(16);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto coarse = to_device(numbers);
  const auto fine = to_device(numbers);
  const auto tensor = [](const auto& storage) {
    return strided<double***>(storage, 4, 4, 2, 2, 2, 1);
  };
  const Kokkos::View<double*> others[] = {to_device<double>({0, 0, 0, 0}),
                                          to_device<double>({0, 0, 0, 0})};
  BlockHalo<> halo = plan(coarse_and_fine({others[0], tensor(coarse)}, {others[1], tensor(fine)}));
  halo.set_restriction(NamingRestriction());
  halo.forward(exec, {tensor(coarse), tensor(fine)}, {0, {1}});
  numbers.resize(12);
  numbers.insert(numbers.end(), {1008, 1109, 1010, 1111});
  EXPECT_EQ(to_host(coarse), numbers);
}

/// One face of the cube [0, n]^3, with its nodes and one layer of ghosts.
struct Panel {
  static constexpr int n = 3, side = n + 3;
  int normal, level;

  explicit Panel(int id) : normal(id / 2), level(id % 2 * n) {}
  int axis(int own) const { return (normal + 1 + own) % 3; }

  BlockNeighbour neighbour(int own, int step, int rank_count) const {
    const int id = 2 * axis(own) + (step > 0 ? 1 : 0);
    BlockNeighbour neighbour = {{}, id % rank_count, id};
    neighbour.direction[own] = step;
    const int across = Panel(id).axis(0) == normal ? 0 : 1;
    neighbour.orientation.axes = {own == 0 ? across : 1 - across, own == 0 ? 1 - across : across,
                                  2};
    neighbour.orientation.mirrored[own] = (step > 0) == (level > 0);
    return neighbour;
  }

  /// A ghost folds over the edge. The ghosts at the corners are nowhere.
  int number_at(int place) const {
    int point[3] = {};
    point[normal] = level;
    int folds = 0;
    for (int own = 0; own < 2; ++own, place /= side) {
      point[axis(own)] = std::clamp(place % side - 1, 0, n);
      folds += point[axis(own)] != place % side - 1 ? 1 : 0;
    }
    point[normal] += level > 0 ? -folds : folds;
    return folds > 1 ? -1 : 100 * point[0] + 10 * point[1] + point[2];
  }

  static bool is_ghost(int place) {
    return place % side % (side - 1) == 0 || place / side % (side - 1) == 0;
  }
};

TEST_P(BlockForest, EachNodeOfACubedSphereHasOneOwner) {
  std::vector<Block> blocks;
  std::vector<Kokkos::View<int*>> storages;
  std::vector<Field> fields;
  for (int id = rank; id < 6; id += size) {
    const Panel panel(id);
    std::vector<int> values(Panel::side * Panel::side);
    for (int place = 0; place < int(values.size()); ++place)
      values[place] = panel.is_ghost(place) ? -1 : 10 * panel.number_at(place) + id;
    fields.push_back(table(storages.emplace_back(to_device(values)), Panel::side));
    Block& block = blocks.emplace_back(Block{id, {}, {{fields.back(), {1, 0}, 1}}});
    block.fields[0].staggered = {true, true};
    for (int k = 0; k < 4; ++k)
      block.neighbours.push_back(panel.neighbour(k / 2, k % 2 * 2 - 1, size));
  }
  plan(blocks).forward(exec, fields);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const std::vector<int> got = to_host(storages[b]);
    for (int place = 0; place < int(got.size()); ++place) {
      const int number = Panel(int(blocks[b].id)).number_at(place);
      const int point[] = {number / 100, number / 10 % 10, number % 10};
      int owner = 0;
      while (number >= 0 && point[Panel(owner).normal] != Panel(owner).level) ++owner;
      EXPECT_EQ(got[place], number < 0 ? -1 : 10 * number + owner)
          << "panel " << blocks[b].id << ", " << place;
    }
  }
}

TEST_P(BlockForest, NeighboursThatDoNotFitAreRefusedOnAllRanks) {
  const Kokkos::View<double**> tall("tall", 4, 6);
  const Kokkos::View<double**> half("half", 4, 4);
  const auto error_with = [&](const std::function<void(std::vector<Block>&)>& spoil) {
    std::vector<Block> blocks = {
        {0,
         {{{1, 0, 0}, rank, 1, {{0, 0, 0}}}, {{1, 0, 0}, rank, 2, {{0, 2, 0}}}},
         {{tall, {0, 1}, 1}}},
        {1, {{{-1, 0, 0}, rank, 0, {{0, 0, 0}}}}, {{half, {0, 1}, 1}}},
        {2, {{{-1, 0, 0}, rank, 0, {{0, -2, 0}}}}, {{half, {0, 1}, 1}}}};
    if (rank == size - 1) spoil(blocks);
    return error_of([&] { plan(blocks); });
  };
  const auto shift = [](int offset, int back) {
    return [=](auto& b) {
      (*b[0].neighbours[1].offset)[1] = offset;
      (*b[2].neighbours[0].offset)[1] = back;
    };
  };
  EXPECT_EQ(error_with(shift(3, -3)), no_error);
  EXPECT_THAT(error_with(shift(2, -1)),
              HasSubstr("in turn, towards (-1, 0, 0), at the offset (0, -2, 0)"));
  EXPECT_THAT(error_with(shift(1, -1)), HasSubstr("it overlaps block 1"));
  EXPECT_THAT(error_with(shift(4, -4)), HasSubstr("meets none of [0, 4)"));
  EXPECT_THAT(error_with([](auto& b) { b[0].neighbours[0].offset.reset(); }),
              HasSubstr("needs an offset"));
  EXPECT_THAT(error_with([](auto& b) { b[0].neighbours[0].orientation.axes[0] = 1; }),
              HasSubstr("(1, 1, 2) are not"));
  EXPECT_THAT(error_with([](auto& b) {
                b[0].neighbours[0].orientation.axes = {0, 2, 1};
              }),
              HasSubstr("only one of the two"));
  EXPECT_THAT(error_with([](auto& b) { b[0].neighbours[0].level = BlockLevel::finer; }),
              HasSubstr("in turn, towards (-1, 0, 0), coarser"));
  EXPECT_THAT(error_with([](auto& b) { b[0].neighbours[0].block = 7; }),
              HasSubstr("no such block"));
  EXPECT_THAT(error_with([](auto& b) { b[1].fields[0].staggered[0] = true; }),
              HasSubstr("has a staggered field"));
  EXPECT_THAT(error_with([](auto& b) {
                b[1].fields[0].vectors = {{0, 1, 2}};
              }),
              HasSubstr("one dimension that is not space"));
  EXPECT_THAT(error_with([](auto& b) {
                b[1].vector_fields = {{0, 1, -1}};
              }),
              HasSubstr("has 1, which"));
  EXPECT_THAT(error_with([&](auto& b) {
                b[1].fields.push_back({tall, {0, 1}, 1});
              }),
              HasSubstr("same numbers of cells"));
}

TEST_P(BlockForest, WhatCannotCrossLevelsIsRefused) {
  const Kokkos::View<int*> whole("whole", 4);
  const Kokkos::View<double*> odd("odd", 5);
  const Kokkos::View<double*> u("u", 4);
  const Kokkos::View<double*> v("v", 4);
  EXPECT_THAT(error_of([&] { plan(coarse_and_fine({whole}, {whole})); }),
              HasSubstr("only floats and doubles"));
  EXPECT_THAT(error_of([&] { plan(coarse_and_fine({u}, {odd})); }),
              HasSubstr("odd number of cells"));
  BlockHalo<> halo = plan(coarse_and_fine({u}, {v}));
  EXPECT_THAT(error_of([&] { halo.reverse(exec, {u, v}, {{}, true}); }), HasSubstr("on one level"));
}

TEST_P(BlockForest, NodesNeedTheNeighboursAtTheCorners) {
  const Kokkos::View<double**> nodes("nodes", 5, 5);
  std::vector<Block> blocks;
  for (int id = 0; id < 4; ++id) {
    Block& block = blocks.emplace_back(
        Block{id,
              {{{1 - id % 2 * 2, 0, 0}, rank, id ^ 1}, {{0, 1 - id / 2 * 2, 0}, rank, id ^ 2}},
              {{nodes, {0, 1}, 1}}});
    block.fields[0].staggered = {true, true};
  }
  EXPECT_THAT(error_of([&] { plan(blocks); }),
              HasSubstr("needs the neighbours at edges and corners"));
}

TEST_P(BlockForest, RanksMustAgreeOnWhichFieldsTravel) {
  const Kokkos::View<double*> u("", 3);
  const Kokkos::View<double*> v("", 3);
  BlockHalo<> halo = plan(
      {RankGrid{{size, 1, 1}, {true, false, false}}.block_of(rank, {{u, {0}, 1}, {v, {0}, 1}})});
  const auto error_with = [&](const std::vector<int>& only) {
    return error_of([&] {
      halo.forward(exec, {u}, {{}, only});
      halo.wait();
    });
  };
  EXPECT_THAT(error_with({2}), HasSubstr("the planned fields end with 1"));
  EXPECT_THAT(error_with({1, 0}), HasSubstr("must rise"));
  EXPECT_THAT(error_with({0, 1}), HasSubstr("got 1 fields"));
  EXPECT_EQ(error_with({1}), no_error);
  MPI_Barrier(MPI_COMM_WORLD);
  const std::string error = error_with({rank == 0 ? 0 : 1});
  if (size > 1 && rank < 2)
    EXPECT_THAT(error, testing::AnyOf(HasSubstr("other fields"), HasSubstr("has failed")));
}

}  // namespace
}  // namespace Sundog::Test
