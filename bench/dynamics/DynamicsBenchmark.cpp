#include <Suite.hpp>
#include <comm/Transports.hpp>
#include <harness/DomainRunner.hpp>
#include <harness/HaloRunner.hpp>
#include <harness/Replay.hpp>
#include <harness/VerletRunner.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <inputs/Alkanes.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace Sundog::Bench {
namespace {

constexpr int steps_per_bind = Tools::VerletRunner::steps_per_partition;

/// By columns along z that are 0.8 nm wide, as the pair search of an MD code sorts them.
std::vector<int> order_by_place(const Tools::BondedSystem& system) {
  const auto key_of = [&](int atom) {
    const Vector3& x = system.positions[atom];
    return std::tuple(std::floor(x[0] / 0.8), std::floor(x[1] / 0.8), x[2]);
  };
  std::vector<int> order(system.positions.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return key_of(a) < key_of(b); });
  return order;
}

struct Bound {
  Tools::BondedSystem system;
  Tools::DomainRunner<float> runner;

  Bound(const Context& context, Tools::BondedSystem made, bool by_place,
        const HaloOptions& options = {})
      : system(std::move(made)),
        runner(context, system, by_place ? order_by_place(system) : std::vector<int>(), options) {
    SUNDOG_IMPL_REQUIRE(
        Tools::check_against_reference(system, Tools::Precision::float32, runner.evaluate()).passed,
        "the forces of the ranks differ from the plain reference");
  }
};

void add_rebinding(Suite& suite, const Context& context, double wanted, bool by_place) {
  const std::int64_t atoms = suite.inputs.atom_count_near(wanted);
  const auto name_of = [&](const char* what) {
    return Impl::concatenate("dynamics/", suite.inputs.molecules_name, "/float/",
                             by_place ? "sorted_by_place" : "in_topology_order", "/atoms:", atoms,
                             '/', what);
  };
  const auto add = [&](const char* what, int binds, int steps) {
    Suite::add(name_of(what), [=, &suite, key = name_of("")](benchmark::State& state) {
      auto& runner = suite
                         .kept(key,
                               [&] {
                                 return std::make_shared<Bound>(
                                     context, suite.inputs.system_near(wanted), by_place);
                               })
                         .runner;
      const int calls = std::max(1, steps);
      const auto time = [&] {
        const double binding = binds > 0 ? runner.time_bind() : 0;
        return binding / calls + (steps > 0 ? runner.time_forces({}, steps) : 0);
      };
      suite.measure(state, {9.0 * sizeof(float) * double(atoms) / context.size()}, time, calls);
    });
  };
  add("forces", 0, 10);
  add("bind", 1, 0);
  add("forces_with_rebinding", 1, steps_per_bind);
}

/// The halo both ways and the bonded forces, launched by the host or replayed from a graph.
void add_graphs(Suite& suite, const Context& context, double wanted) {
  constexpr int steps = 100;
  const Transport transport = context.size() > 1 ? Transport::nvshmem : Transport::host_staged;
  const std::vector<Transport> usable = usable_transports();
  if (!Tools::captures_graphs || std::count(usable.begin(), usable.end(), transport) == 0) return;
  const std::string name =
      Impl::concatenate("dynamics/graph/atoms:", suite.inputs.atom_count_near(wanted), '/');
  const auto add = [&](const char* series,
                       const std::function<double(Tools::DomainRunner<float>&)>& time) {
    Suite::add(name + series, [=, &suite](benchmark::State& state) {
      Bound& bound = suite.kept(name, [&] {
        return std::make_shared<Bound>(context, suite.inputs.system_near(wanted), false,
                                       HaloOptions{transport});
      });
      suite.measure(
          state, {}, [&] { return time(bound.runner); }, steps);
    });
  };
  add("launched", [](auto& runner) { return runner.time_forces({}, steps); });
  add("replayed", [](auto& runner) { return runner.time_replays(steps, false); });
  add("replayed_with_new_box", [](auto& runner) { return runner.time_replays(steps, true); });
}

struct Running {
  Tools::VerletRunner simulation;

  Running(const Context& context, const Tools::BondedSystem& system, Transport transport)
      : simulation(context, system, {transport}) {
    const Tools::VerletRunner::Energies start = simulation.energies();
    time_steps();
    const double drift = simulation.energies().total() - start.total();
    SUNDOG_IMPL_REQUIRE(std::abs(drift) < 0.02 * start.kinetic, "the energy changed by ", drift);
  }

  double time_steps() {
    const auto all = [&] {
      for (int step = 0; step < steps_per_bind; ++step) simulation.step();
    };
    return Tools::time_on_all_ranks(Kokkos::DefaultExecutionSpace(), all) / steps_per_bind;
  }
};

/// A step of velocity Verlet in double, with its share of a repartition.
void add_steps(Suite& suite, const Context& context, const std::string& scaling, double atoms) {
  for (const Transport transport : usable_transports()) {
    const std::string name = Impl::concatenate("dynamics/step/", scaling, "/ranks:", context.size(),
                                               '/', name_of(transport));
    Suite::add(name, [=, &suite](benchmark::State& state) {
      Running& running = suite.kept(
          name, [&] { return std::make_shared<Running>(context, alkanes_near(atoms), transport); });
      const auto count = double(alkane_atoms_near(atoms));
      suite.measure(
          state, {18.0 * sizeof(double) * count / context.size()},  // x, v and f, read and written
          [&] { return running.time_steps(); }, steps_per_bind);
      state.SetItemsProcessed(state.iterations() * std::int64_t(count));
      state.counters["home_atoms"] = double(running.simulation.home_count());
      state.counters["ghosts"] = double(running.simulation.ghost_count());
    });
  }
}

}  // namespace

void add_dynamics_benchmarks(Suite& suite) {
  const Context context(MPI_COMM_WORLD);
  std::int64_t last_count = 0;
  for (const double wanted : {25e3, 100e3, 1e6}) {
    const std::int64_t count = suite.inputs.atom_count_near(wanted);
    if (std::exchange(last_count, count) == count) continue;
    for (const bool by_place : {false, true}) add_rebinding(suite, context, wanted, by_place);
  }
  for (const double wanted : {3e3, 25e3}) add_graphs(suite, context, wanted);
  add_steps(suite, context, "weak_25000_a_rank", 25e3 * context.size());
  add_steps(suite, context, "strong_400000", 400e3);
}

}  // namespace Sundog::Bench
