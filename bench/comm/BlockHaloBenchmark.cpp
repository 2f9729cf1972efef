// mpirun -n RANKS sundog_bench_halo: a periodic cube of doubles on each rank, in all 26 directions.

#include <BenchmarkMain.hpp>
#include <impl/Sundog_Require.hpp>
#include <support/HaloRunner.hpp>

namespace Sundog::Bench {
namespace {

void exchange(benchmark::State& state, const Tools::HaloProblem& problem) {
  Tools::HaloRunner runner(problem);
  const Tools::HaloCheck check = runner.check();
  SUNDOG_IMPL_REQUIRE(check.wrong_values == 0, check.wrong_values, " ghost values are wrong");
  // Every rank reports the slowest one's time, so all choose the same number of iterations.
  while (state.KeepRunning()) state.SetIterationTime(runner.time_exchange());
  state.SetBytesProcessed(state.iterations() * check.checked_values * std::int64_t(sizeof(double)));
}

void add_benchmarks(const Arguments& arguments) {
  SUNDOG_IMPL_REQUIRE(arguments.empty(), "usage: sundog_bench_halo [--benchmark_...]");
  constexpr int cases[][3] = {{16, 1, 1}, {64, 1, 1}, {64, 5, 2}, {128, 19, 1}};
  for (const bool components_fastest : {false, true}) {
    for (const auto& [edge, components, ghosts] : cases) {
      const Tools::HaloProblem problem{
          {edge, edge, edge}, components, ghosts, components_fastest, {}};
      add_benchmark(Impl::concatenate("block/", components_fastest ? "zyxf" : "fzyx", "/edge:",
                                      edge, "/components:", components, "/ghosts:", ghosts),
                    [=](benchmark::State& state) { exchange(state, problem); });
    }
  }
}

}  // namespace
}  // namespace Sundog::Bench

int main(int argc, char** argv) {
  return Sundog::Bench::run_benchmarks(argc, argv, Sundog::Tools::Runtime::Mpi::with,
                                       Sundog::Bench::add_benchmarks);
}
