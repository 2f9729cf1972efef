#include <impl/tasks/Sundog_KeySort.hpp>
#include <support/Helpers.hpp>
#include <support/Views.hpp>

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

namespace Sundog::Test {
namespace {

using Impl::KeyedItem;

TEST(KeySort, AgreesWithAStableSort) {
  const Exec exec;
  Impl::KeySort<Exec> sort;
  std::mt19937_64 engine(1);
  for (const int count : {0, 1, 63, 65, 3000, 40'000}) {
    std::uint64_t used = engine();
    for (int round = 0; round < 2; ++round) used &= engine();  // so that keys repeat
    std::vector<KeyedItem> items(count);
    for (int i = 0; i < count; ++i)
      items[i] = {engine() & used, std::uint32_t(engine() & used >> 20), i};
    const std::size_t bytes = items.size() * sizeof(KeyedItem);
    Impl::copy_bytes<Exec, Kokkos::HostSpace>(exec, sort.restart(exec, count).data(), items.data(),
                                              bytes);
    std::vector<KeyedItem> sorted(count);
    Impl::copy_bytes<Kokkos::HostSpace, Exec>(exec, sorted.data(), sort.sort(exec).data(), bytes);
    exec.fence();
    std::stable_sort(items.begin(), items.end(), [](const KeyedItem& a, const KeyedItem& b) {
      return std::tie(a.group, a.place) < std::tie(b.group, b.place);
    });
    EXPECT_TRUE(std::equal(items.begin(), items.end(), sorted.begin(),
                           [](const KeyedItem& a, const KeyedItem& b) { return a.item == b.item; }))
        << count;
  }
}

}  // namespace
}  // namespace Sundog::Test
