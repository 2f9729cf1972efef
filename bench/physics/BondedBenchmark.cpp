#include <Suite.hpp>
#include <harness/BondedCheck.hpp>
#include <harness/BondedRunner.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <utility>

namespace Sundog::Bench {
namespace {

template <class Real>
double time_bind(Tools::DirectRunner<Real>& runner) {
  const Kokkos::DefaultExecutionSpace exec;
  return Tools::seconds_of(exec, [&] { runner.plan().bind(exec); });
}

template <class Real>
double time_bind(Tools::BondedRunner<Real>& runner) {
  return runner.time_rebuild();
}

template <class Runner>
struct Checked {
  Tools::BondedSystem system;
  Runner runner{system};

  Checked(Tools::BondedSystem made, Tools::Precision precision, bool binds)
      : system(std::move(made)) {
    if (binds) time_bind(runner);
    SUNDOG_IMPL_REQUIRE(Tools::check_against_reference(system, precision, runner.evaluate()).passed,
                        "the bonded forces differ from the plain reference");
  }
};

template <class Real, class Runner>
void add_path(Suite& suite, double wanted, const std::string& path) {
  constexpr bool is_float = sizeof(Real) == 4;
  const std::int64_t atoms = suite.inputs.atom_count_near(wanted);
  const auto name_of = [&](const char* what) {
    return Impl::concatenate("bonded/", suite.inputs.molecules_name,
                             is_float ? "/float/" : "/double/", what, "/atoms:", atoms, '/', path);
  };
  const auto add = [&](const char* what, int calls, std::function<double(Runner&)> time) {
    Suite::add(name_of(what), [=, &suite, key = name_of("")](benchmark::State& state) {
      auto& checked = suite.kept(key, [&] {
        return std::make_shared<Checked<Runner>>(
            suite.inputs.system_near(wanted),
            is_float ? Tools::Precision::float32 : Tools::Precision::float64, path == "bound");
      });
      const Work work = {9.0 * sizeof(Real) * double(atoms)};  // x is read, f read and written
      suite.measure(
          state, work, [&] { return time(checked.runner); }, calls);
      state.SetItemsProcessed(state.iterations() * checked.system.topology.interaction_count());
    });
  };
  add("forces", 10, [](Runner& runner) { return runner.time_forces({}, 10); });
  add("energies_and_virial", 10, [](Runner& runner) { return runner.time_forces({{true}}, 10); });
  if (path != "direct") add("plan", 1, [](Runner& runner) { return time_bind(runner); });
}

}  // namespace

void add_bonded_benchmarks(Suite& suite) {
  std::int64_t last_count = 0;
  for (const double wanted : {25e3, 100e3, 1e6}) {
    const std::int64_t count = suite.inputs.atom_count_near(wanted);
    if (std::exchange(last_count, count) == count) continue;
    add_path<float, Tools::BondedRunner<float>>(suite, wanted, "fused");
    add_path<float, Tools::DirectRunner<float>>(suite, wanted, "direct");
    add_path<float, Tools::DirectRunner<float>>(suite, wanted, "bound");
    add_path<double, Tools::BondedRunner<double>>(suite, wanted, "fused");
    add_path<double, Tools::DirectRunner<double>>(suite, wanted, "direct");
    add_path<double, Tools::DirectRunner<double>>(suite, wanted, "bound");
  }
}

}  // namespace Sundog::Bench
