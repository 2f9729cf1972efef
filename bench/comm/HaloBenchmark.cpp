// mpirun -n RANKS sundog_bench_halo: block and particle halos under every transport that can run.
// Every rank reports the slowest one's time, so all choose the same number of iterations.

#include <BenchmarkMain.hpp>
#include <comm/HandWrittenHalo.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Spaces.hpp>
#include <support/HaloRunner.hpp>
#include <support/ParticleRunner.hpp>

namespace Sundog::Bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

std::vector<Transport> usable_transports() {
  if (Impl::runs_on_host<Exec>) return {Transport::host_staged, Transport::shared_memory};
  std::vector<Transport> usable;
  for (const Transport transport : built_transports()) {
    if (transport == Transport::shared_memory) continue;
    if (transport != Transport::gpu_aware || mpi_is_gpu_aware()) usable.push_back(transport);
  }
  return usable;
}

std::int64_t checked_bytes(const Tools::HaloCheck& check) {
  SUNDOG_IMPL_REQUIRE(check.wrong_values == 0, check.wrong_values, " ghost values are wrong");
  return check.checked_values * std::int64_t(sizeof(double));
}

void add_blocks(const Context& context, const Tools::HaloProblem& problem) {
  const std::string name = Impl::concatenate(
      "block/", problem.components_fastest ? "zyxf" : "fzyx", "/edge:", problem.size[0],
      "/components:", problem.components, "/ghosts:", problem.ghosts, '/');
  for (const Transport transport : usable_transports()) {
    add_benchmark(name + name_of(transport), [=](benchmark::State& state) {
      Tools::HaloRunner runner(context, problem, {transport});
      const std::int64_t bytes = checked_bytes(runner.check());
      while (state.KeepRunning()) state.SetIterationTime(runner.time_exchange());
      state.SetBytesProcessed(state.iterations() * bytes);
    });
  }
  if (problem.components_fastest || !Impl::runs_on_host<Exec>) return;
  add_benchmark(name + "hand-written", [=](benchmark::State& state) {
    HandWrittenHalo halo(problem.size[0], problem.components, problem.ghosts);
    halo.exchange();
    while (state.KeepRunning())
      state.SetIterationTime(Tools::time_on_all_ranks(Exec(), [&] { halo.exchange(); }));
  });
}

/// A step is positions forwards and forces back. A queue of them has no fence between the steps.
void add_particles(const Context& context, const Tools::ParticleProblem& problem) {
  for (const Transport transport : usable_transports()) {
    const auto add = [&](const char* what, double (*time)(Tools::ParticleRunner&), int repeats) {
      add_benchmark(
          Impl::concatenate("particle/count:", problem.particles, '/',
                            problem.direct ? "direct/" : "staged/", what, '/', name_of(transport)),
          [=](benchmark::State& state) {
            Tools::ParticleRunner runner(context, problem, {transport});
            checked_bytes(runner.check());
            time(runner);
            while (state.KeepRunningBatch(repeats)) state.SetIterationTime(repeats * time(runner));
          });
    };
    add(
        "step", [](Tools::ParticleRunner& runner) { return runner.time_steps(1); }, 1);
    add(
        "queued_step", [](Tools::ParticleRunner& runner) { return runner.time_steps(100); }, 100);
    add(
        "rebuild", [](Tools::ParticleRunner& runner) { return runner.time_rebuild(); }, 1);
  }
}

void add_benchmarks(const Arguments& arguments) {
  SUNDOG_IMPL_REQUIRE(arguments.empty(), "usage: sundog_bench_halo [--benchmark_...]");
  const Context context(MPI_COMM_WORLD);
  constexpr int cases[][3] = {{16, 1, 1}, {64, 1, 1}, {64, 5, 2}, {128, 19, 1}};
  for (const bool components_fastest : {false, true}) {
    for (const auto& [edge, components, ghosts] : cases) {
      add_blocks(
          context,
          {{edge, edge, edge}, components, ghosts, components_fastest, {1, 1, context.size()}});
    }
  }
  for (const int particles : {12'000, 100'000}) {
    for (const bool direct : {false, true}) add_particles(context, {particles, 1, true, direct});
  }
}

}  // namespace
}  // namespace Sundog::Bench

int main(int argc, char** argv) {
  return Sundog::Bench::run_benchmarks(argc, argv, Sundog::Tools::Runtime::Mpi::with,
                                       Sundog::Bench::add_benchmarks);
}
