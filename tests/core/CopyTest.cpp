#include <impl/Sundog_CopyKernel.hpp>
#include <impl/Sundog_CopyTable.hpp>
#include <impl/Sundog_SetToZero.hpp>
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
  std::vector<int> order(copy.rank);
  std::iota(order.begin(), order.end(), 0);
  if (random.chance(0.5)) std::reverse(order.begin(), order.end());
  place.offset = std::int64_t(random.integer(0, 3)) * copy.element.bytes;
  std::int64_t stride = std::int64_t(random.chance(0.8) ? 1 : 2) * copy.element.bytes;
  for (const int d : order) {
    place.strides[d] = stride;
    stride *= copy.extents[d] + (random.chance(0.5) ? 0 : 1);
  }
  return place.offset + stride;
}

struct RandomCopy {
  Impl::BoxCopy copy;
  std::vector<char> source, target, expected;

  explicit RandomCopy(unsigned seed) {
    Random random(seed);
    copy.element.alignment = 1 << random.integer(0, 3);
    copy.element.bytes = copy.element.alignment * (random.chance(0.7) ? 1 : 3);
    copy.rank = random.integer(1, 5);
    constexpr int longest[] = {0, 5000, 70, 20, 8, 5};
    std::int64_t count = 1;
    for (int d = 0; d < copy.rank; ++d)
      count *= copy.extents[d] = random.integer(1, longest[copy.rank]);
    copy.target.array = 1;
    source.resize(place_at_random(copy, random, copy.source));
    target.resize(place_at_random(copy, random, copy.target));
    for (char& byte : source) byte = char(random.integer(1, 127));

    expected = target;
    for (std::int64_t element = 0; element < count; ++element) {
      std::int64_t from = copy.source.offset;
      std::int64_t to = copy.target.offset;
      std::int64_t rest = element;
      for (int d = 0; d < copy.rank; rest /= copy.extents[d++]) {
        from += rest % copy.extents[d] * copy.source.strides[d];
        to += rest % copy.extents[d] * copy.target.strides[d];
      }
      std::memcpy(&expected[to], &source[from], copy.element.bytes);
    }
  }
};

TEST(CopyTable, MovesRandomBoxesAndNothingElse) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const RandomCopy job(seed);
    const auto source = to_device(job.source);
    const auto target = to_device(job.target);
    Impl::Buffer<char*, Exec::memory_space> arrays("arrays");
    arrays.assign(Exec(), {source.data(), target.data()});
    Impl::CopyTable<Exec> table;
    table.assign(Exec(), {job.copy},
                 seed % 2 == 0 ? Impl::FieldEnd::source : Impl::FieldEnd::target);
    table.run(Exec(), "copy", arrays.data());
    ASSERT_TRUE(to_host(target) == job.expected) << "seed " << seed;
  }
}

TEST(CopyKernel, TheGpuShapeDoesTheSameOnTheHost) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomCopy job(seed);
    const auto pieces = Impl::cut_into_pieces({job.copy}, Impl::FieldEnd::source);
    char* const arrays[] = {job.source.data(), job.target.data()};
    Impl::CopyKernel<HostExec>{pieces.data(), arrays}.launch(HostExec(), "copy",
                                                             int(pieces.size()));
    HostExec().fence();
    ASSERT_TRUE(job.target == job.expected) << "seed " << seed;
  }
}

TEST(SetToZero, SparesWhatLiesBetweenTheValues) {
  const auto storage = to_device(std::vector<double>(8, 1));
  Impl::set_to_zero<double>(Exec(), strided<double**>(storage, 2, 1, 2, 5));
  EXPECT_THAT(to_host(storage), testing::ElementsAre(0, 0, 1, 1, 1, 0, 0, 1));
}

}  // namespace
}  // namespace Sundog::Test
