#include <Suite.hpp>
#include <comm/HandWrittenHalo.hpp>
#include <comm/ManyBlocks.hpp>
#include <comm/Transports.hpp>
#include <harness/HaloRunner.hpp>
#include <harness/MeshRunner.hpp>
#include <harness/ParticleCycle.hpp>
#include <harness/ParticleRunner.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <cmath>

namespace Sundog::Bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

template <class Runner>
struct Checked {
  Runner runner;
  Work one_way;

  template <class Problem>
  Checked(const Context& context, const Problem& problem, Transport transport)
      : runner(context, problem, {transport}) {
    const Tools::HaloCheck check = runner.check();
    SUNDOG_IMPL_REQUIRE(check.wrong_values == 0, check.wrong_values, " ghost values are wrong");
    one_way.bytes = 2.0 * sizeof(double) * double(check.checked_values) / context.size();
  }
};

/// One way of timing a problem, under every transport. `ways` counts how often the ghosts move.
template <class Runner, class Problem, class Time>
void add(Suite& suite, const Context& context, const std::string& name, const Problem& problem,
         const Time& time, int ways = 1, int calls = 1) {
  for (const Transport transport : usable_transports()) {
    const std::string full_name = name + name_of(transport);
    Suite::add(full_name, [=, &suite](benchmark::State& state) {
      auto& checked = suite.kept(full_name, [&] {
        return std::make_shared<Checked<Runner>>(context, problem, transport);
      });
      const Work work = {ways * checked.one_way.bytes};
      suite.measure(
          state, work, [&] { return time(checked.runner); }, calls);
    });
  }
}

constexpr auto time_exchange = [](auto& runner) { return runner.time_exchange(); };

void add_blocks(Suite& suite, const Context& context, const Tools::HaloProblem& problem) {
  const int edge = problem.size[0];
  const std::string name = Impl::concatenate(
      "halo/block/", problem.components_fastest ? "zyxf" : "fzyx",
      "/components:", problem.components, "/ghosts:", problem.ghosts, "/edge:", edge, '/');
  add<Tools::HaloRunner>(suite, context, name, problem, time_exchange);
  if (problem.components_fastest || !Impl::runs_on_host<Exec>) return;
  Suite::add(name + "hand-written", [=, &suite](benchmark::State& state) {
    HandWrittenHalo& halo = suite.kept(name, [&] {
      return std::make_shared<HandWrittenHalo>(edge, problem.components, problem.ghosts);
    });
    const double ghosts = std::pow(edge + 2 * problem.ghosts, 3) - std::pow(edge, 3);
    suite.measure(state, {2.0 * sizeof(double) * problem.components * ghosts},
                  [&] { return Tools::time_on_all_ranks(Exec(), [&] { halo.exchange(); }); });
  });
}

/// A step is positions forwards and forces back. A queue of them has no fence between the steps.
void add_particles(Suite& suite, const Context& context, const Tools::ParticleProblem& problem) {
  using Runner = Tools::ParticleRunner;
  const auto name = [&](const char* what) {
    return Impl::concatenate("halo/particle/", problem.direct ? "direct/" : "staged/", what,
                             "/particles:", problem.particles, '/');
  };
  for (const int steps : {1, 100}) {
    const auto time = [=](Runner& runner) { return runner.time_steps(steps); };
    add<Runner>(suite, context, name(steps == 1 ? "step" : "queued_step"), problem, time, 2, steps);
  }
}

/// As in a Lennard-Jones melt, whose ghosts reach 2.8 at a density of 0.8442.
void add_cycles(Suite& suite, const Context& context, int particles) {
  using Tools::ParticleCycle;
  using Code = ParticleCycle::Code;
  const Tools::ParticleProblem problem = {
      particles, 2.8 * std::cbrt(0.8442 / 100), false, false, {1, 1, context.size()}};
  const auto add_code = [&](const std::string& series, Code code, const HaloOptions& options) {
    const auto make = [=] {
      auto cycle = std::make_shared<ParticleCycle>(context, problem, code, options);
      ParticleCycle peer(context, problem,
                         code == Code::sundog ? ParticleCycle::hand_written() : Code::sundog);
      for (ParticleCycle* each : {cycle.get(), &peer}) each->time_whole();
      cycle->require_same(peer);
      return cycle;
    };
    Tools::CycleSeconds::for_parts([&](const char* part, auto seconds) {
      const std::string rest = Impl::concatenate("/particles:", particles, '/', series);
      Suite::add(Impl::concatenate("halo/melt/", part, rest), [=, &suite](benchmark::State& state) {
        ParticleCycle& cycle = suite.kept(rest, make);
        suite.measure(state, {}, [&] { return cycle.time_parts().*seconds; });
      });
    });
  };
  for (const Transport transport : usable_transports())
    add_code(name_of(transport), Code::sundog, {transport});
  add_code("plain-kokkos", Code::kokkos, {});
  if (Impl::runs_on_host<Exec>) add_code("hand-written", Code::loops, {});
}

void add_many_blocks(Suite& suite, const Context& context, int blocks_along, int edge) {
  const std::string size =
      Impl::concatenate("/cells:", edge, "/blocks:", blocks_along * blocks_along * blocks_along);
  const auto add_case = [&](const char* what, const char* series, int ways,
                            const std::function<void(ManyBlocks&)>& work) {
    Suite::add(Impl::concatenate("halo/forest/", what, size, '/', series),
               [=, &suite](benchmark::State& state) {
                 ManyBlocks& blocks = suite.kept(size, [&] {
                   auto made = std::make_shared<ManyBlocks>(context, blocks_along, edge);
                   made->check();
                   return made;
                 });
                 suite.measure(state, {2 * ways * blocks.ghost_bytes()}, [&] {
                   return Tools::time_on_all_ranks(Exec(), [&] { work(blocks); });
                 });
               });
  };
  add_case("rebuild", "sundog", 2, &ManyBlocks::rebuild);
  for (const bool forward : {true, false}) {
    const char* what = forward ? "forward" : "reverse";
    add_case(what, "sundog", 1, [=](ManyBlocks& blocks) { blocks.exchange(forward); });
    if (Impl::runs_on_host<Exec>)
      add_case(what, "hand-written", 1,
               [=](ManyBlocks& blocks) { blocks.exchange_by_hand(forward); });
  }
}

}  // namespace

void add_halo_benchmarks(Suite& suite) {
  const Context context(MPI_COMM_WORLD);
  constexpr int fields[][2] = {{1, 1}, {5, 2}, {19, 1}};
  for (const bool components_fastest : {false, true}) {
    for (const auto& [components, ghosts] : fields) {
      for (const int edge : {8, 16, 32, 64, 128}) {
        add_blocks(
            suite, context,
            {{edge, edge, edge}, components, ghosts, components_fastest, {1, 1, context.size()}});
      }
    }
  }
  for (const int particles : {12'000, 100'000}) {
    for (const bool direct : {false, true})
      add_particles(suite, context, {particles, 1, true, direct});
  }
  for (const int particles : {10'000, 100'000}) add_cycles(suite, context, particles);
  constexpr int forests[][2] = {{2, 8},   {4, 8},  {16, 8}, {46, 8}, {4, 16},
                                {16, 16}, {2, 32}, {6, 32}, {3, 64}};
  for (const auto& [blocks_along, edge] : forests)
    add_many_blocks(suite, context, blocks_along, edge);
  constexpr int spline_order = 4;
  for (const int edge : {64, 128, 256}) {
    if (context.size() == 1 || edge < spline_order * context.size()) continue;
    add<Tools::MeshRunner>(suite, context, Impl::concatenate("halo/mesh/edge:", edge, '/'),
                           Tools::MeshProblem{{edge, edge, edge}, spline_order}, time_exchange);
  }
}

}  // namespace Sundog::Bench
