#include <impl/field/Sundog_Elements.hpp>
#include <impl/pack/Sundog_ChunkKernel_gpu.hpp>
#include <impl/pack/Sundog_ChunkTable.hpp>
#include <support/Helpers.hpp>
#include <support/Views.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

namespace Sundog::Test {
namespace {

/// Lays the box out in a random order of its dimensions, with random padding. Returns its bytes.
std::int64_t place_at_random(const Impl::BoxCopy& copy, Random& random, Impl::BoxPlace& place) {
  std::vector<int> order(copy.shape.rank);
  std::iota(order.begin(), order.end(), 0);
  if (random.chance(0.5)) std::reverse(order.begin(), order.end());
  place.offset = std::int64_t(random.integer(0, 3)) * copy.shape.element.bytes;
  std::int64_t stride = std::int64_t(random.chance(0.8) ? 1 : 2) * copy.shape.element.bytes;
  for (const int d : order) {
    place.strides[d] = stride;
    stride *= copy.shape.extents[d] + (random.chance(0.5) ? 0 : 1);
  }
  return place.offset + stride;
}

struct RandomCopy {
  Impl::BoxCopy copy;
  std::vector<char> source, target, expected;

  explicit RandomCopy(unsigned seed) {
    Random random(seed);
    copy.shape.element.alignment = 1 << random.integer(0, 3);
    copy.shape.element.bytes = copy.shape.element.alignment * (random.chance(0.7) ? 1 : 3);
    copy.shape.rank = random.integer(1, 5);
    constexpr int longest[] = {0, 5000, 70, 20, 8, 5};
    std::int64_t count = 1;
    for (int d = 0; d < copy.shape.rank; ++d)
      count *= copy.shape.extents[d] = random.integer(1, longest[copy.shape.rank]);
    copy.target.array = 1;
    source.resize(place_at_random(copy, random, copy.source));
    target.resize(place_at_random(copy, random, copy.target));
    for (char& byte : source) byte = char(random.integer(1, 127));

    expected = target;
    for (std::int64_t element = 0; element < count; ++element) {
      std::int64_t from = copy.source.offset;
      std::int64_t to = copy.target.offset;
      std::int64_t rest = element;
      for (int d = 0; d < copy.shape.rank; rest /= copy.shape.extents[d++]) {
        from += rest % copy.shape.extents[d] * copy.source.strides[d];
        to += rest % copy.shape.extents[d] * copy.target.strides[d];
      }
      std::memcpy(&expected[to], &source[from], copy.shape.element.bytes);
    }
  }
};

TEST(ChunkShape, FindsEveryWordWithoutDividing) {
  for (int first = 1; first <= Impl::max_chunk_words; ++first) {
    for (int second = 1; first * second <= Impl::max_chunk_words; ++second) {
      const auto shape =
          Impl::ChunkShape::of(first, second, Impl::max_chunk_words / first / second);
      for (unsigned word = 0; word < shape.words(); ++word) {
        const auto [i, j, k] = shape.index_of(word);
        ASSERT_TRUE(i == word % first && j == word / first % second && k == word / first / second);
      }
    }
  }
}

TEST(ChunkTable, MovesRandomBoxesAndNothingElse) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const RandomCopy job(seed);
    const auto source = to_device(job.source);
    const auto target = to_device(job.target);
    Impl::ChunkTable<Exec> table;
    const Impl::ChunkRange range = table.restart().add(
        {job.copy}, seed % 2 == 0 ? Impl::FieldEnd::source : Impl::FieldEnd::target);
    table.upload(Exec());
    table.run(Exec(), "copy", range, {{source.data(), target.data()}});
    ASSERT_TRUE(to_host(target) == job.expected) << "seed " << seed;
  }
}

TEST(ChunkKernel, TheGpuKernelDoesTheSameOnTheHost) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomCopy job(seed);
    Impl::Chunks chunks;
    chunks.is_for_teams = true;
    const Impl::ChunkRange range = chunks.add({job.copy}, Impl::FieldEnd::source);
    Impl::launch_chunk_kernel(HostExec(), "copy", chunks.lists(), range,
                              {{job.source.data(), job.target.data()}});
    HostExec().fence();
    ASSERT_TRUE(job.target == job.expected) << "seed " << seed;
  }
}

TEST(ChunkTable, BothKernelsAddOverlappingBoxesInOrder) {
  constexpr int side = 60;
  Random random(1);
  std::vector<float> source(side * side);
  for (float& value : source) value = float(random.real(-1, 1));
  const Impl::FieldIndices strides = {4, 4 * side};
  std::vector<Impl::BoxAddend> addends;
  std::vector<float> expected(source.size(), 1);
  for (int n = 0; n < 6; ++n) {
    const int x = random.integer(0, 9);
    const int y = random.integer(0, 9);
    const int width = random.integer(1, 50);
    addends.push_back({{2, Impl::element_type_of<float>(), {width, 50}},
                       {x, y},
                       {1, 0, strides},
                       Impl::BoxPlace{0, 4 * n, strides}});
    for (int i = 0; i < width * 50; ++i) {
      expected[(y + i / width) * side + x + i % width] += source[n + i / width * side + i % width];
    }
  }
  Impl::ChunkTable<HostExec> table;
  const Impl::ChunkRange range = table.restart().add(Impl::split_overlaps(addends, false));
  table.upload(HostExec());
  for (const bool on_gpu_kernel : {false, true}) {
    std::vector<float> target(source.size(), 1);
    const Impl::Arrays arrays{
        {reinterpret_cast<char*>(source.data()), reinterpret_cast<char*>(target.data())}};
    on_gpu_kernel ? Impl::launch_chunk_kernel(HostExec(), "sum", table.lists(), range, arrays)
                  : table.run(HostExec(), "sum", range, arrays);
    HostExec().fence();
    EXPECT_TRUE(target == expected);
  }
}

TEST(Elements, LeaveOutWhatLiesBetweenTheValues) {
  Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> table("table", 2, 5);
  const Impl::Elements corner(Kokkos::subview(table, Kokkos::ALL, std::pair(0, 2)));
  EXPECT_TRUE(Impl::Elements(table).are_dense());
  EXPECT_FALSE(corner.are_dense());
  ASSERT_EQ(corner.size(), 4);
  EXPECT_EQ(&corner[3], &table(1, 1));
}

}  // namespace
}  // namespace Sundog::Test
