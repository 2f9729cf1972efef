#include <Sundog_Event.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_SideQueues.hpp>
#include <support/Helpers.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

namespace Sundog::Test {
namespace {

/// values[to] = values[from] + 1, slowly enough that a launch which does not wait overtakes it.
struct SlowIncrement {
  double* values;
  int from, to;

  void launch(const Exec& exec) const {
    Kokkos::parallel_for("increment", Kokkos::RangePolicy<Exec>(exec, 0, 1), *this);
  }

  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    constexpr int steps = 1 << 18;
    double sum = values[from];
    for (int step = 0; step < steps; ++step) sum += 1.0 / steps;
    values[to] = sum;
  }
};

TEST(SideQueues, KeepTheOrderOfTheCallersInstance) {
  const Exec exec;
  const auto values = to_device(std::vector<double>(8, 0));
  Impl::SideQueues<Exec> queues(exec, 2);
  SlowIncrement{values.data(), 0, 1}.launch(exec);
  {
    const Impl::SideQueues<Exec>::Fork fork(queues, exec);
    for (int to = 2; to < 7; ++to) SlowIncrement{values.data(), 1, to}.launch(queues.next(exec));
  }
  SlowIncrement{values.data(), 6, 7}.launch(exec);
  EXPECT_THAT(to_host(values), testing::ElementsAre(0, 1, 2, 2, 2, 2, 2, 3));
}

TEST(Event, LetsTheHostReadWhatCameBeforeIt) {
  const Kokkos::View<double*, Impl::PinnedSpace> values("values", 2);
  Event<Exec> event;
  event.wait();  // never recorded
  SlowIncrement{values.data(), 0, 1}.launch(Exec());
  event.record(Exec());
  event.wait();
  EXPECT_EQ(values(1), 1);
}

TEST(ToolHooks, SeeAPlantedFenceOfTheWholeDeviceOnly) {
  EXPECT_THAT(events_during([] { Kokkos::fence(); }).device_wide_fences,
              testing::Not(testing::IsEmpty()));
  EXPECT_THAT(events_during([] { Exec().fence(); }).device_wide_fences, testing::IsEmpty());
}

TEST(Buffer, AllocatesOnlyToGrow) {
  Impl::Buffer<int, Exec::memory_space> buffer("buffer");
  const auto allocations_for = [&](std::size_t size) {
    return events_during([&] { buffer.resize(Exec(), size); }).allocations;
  };
  EXPECT_THAT(allocations_for(100), testing::ElementsAre("buffer"));
  EXPECT_THAT(allocations_for(10), testing::IsEmpty());
  EXPECT_THAT(allocations_for(100), testing::IsEmpty());
  EXPECT_THAT(allocations_for(101), testing::ElementsAre("buffer"));
}

}  // namespace
}  // namespace Sundog::Test
