// sundog_bench_bonded [TOP GRO]: a system, replicated to about 25,000, 100,000 and a million atoms.

#include <BenchmarkMain.hpp>
#include <impl/Sundog_Require.hpp>
#include <support/BondedCheck.hpp>
#include <support/BondedRunner.hpp>

#include <array>
#include <cmath>
#include <memory>

namespace Sundog::Bench {
namespace {

using Tools::BondedSystem;
using Tools::Precision;

/// The most even copies along x, y and z that come near to this many atoms.
std::array<int, 3> copies_for(const BondedSystem& system, double atoms) {
  double wanted = atoms / double(system.positions.size());
  std::array<int, 3> copies = {};
  for (int axis = 0; axis < 3; ++axis) {
    copies[axis] = std::max(1, int(std::lround(std::pow(wanted, 1.0 / (3 - axis)))));
    wanted /= copies[axis];
  }
  return copies;
}

/// Made and checked when it is first timed, since the reference takes seconds at a million atoms.
template <class Real>
class Case {
 public:
  Case(std::shared_ptr<const BondedSystem> original, const std::array<int, 3>& copies)
      : original_(std::move(original)), copies_(copies) {}

  void time(benchmark::State& state, const BondedOutputs& outputs) {
    constexpr Precision precision = sizeof(Real) == 4 ? Precision::float32 : Precision::float64;
    const BondedSystem system = Tools::replicate(*original_, copies_);
    Tools::BondedRunner<Real> runner(system);
    const BondedReference got = runner.evaluate();
    checked_ = checked_ || Tools::check_against_reference(system, precision, got).passed;
    SUNDOG_IMPL_REQUIRE(checked_, "the results differ from the plain reference");

    constexpr int calls = 10;
    runner.time_forces(outputs);
    while (state.KeepRunningBatch(calls))
      state.SetIterationTime(calls * runner.time_forces(outputs, calls));
    state.SetItemsProcessed(state.iterations() * system.topology.interaction_count());
  }

 private:
  std::shared_ptr<const BondedSystem> original_;
  std::array<int, 3> copies_;
  bool checked_ = false;
};

template <class Real>
void add_sizes(const std::shared_ptr<const BondedSystem>& system, const char* precision) {
  for (const double wanted : {25e3, 100e3, 1e6}) {
    const std::array<int, 3> copies = copies_for(*system, wanted);
    const std::size_t atoms = system->positions.size() * copies[0] * copies[1] * copies[2];
    const auto shared = std::make_shared<Case<Real>>(system, copies);
    for (const bool with_sums : {false, true}) {
      add_benchmark(Impl::concatenate("bonded/", precision, "/atoms:", atoms,
                                      with_sums ? "/energies_and_virial" : "/forces"),
                    [=](benchmark::State& state) { shared->time(state, {with_sums}); });
    }
  }
}

void add_benchmarks(const Arguments& arguments) {
  SUNDOG_IMPL_REQUIRE(arguments.empty() || arguments.size() == 2,
                      "usage: sundog_bench_bonded [TOP GRO] [--benchmark_...]");
  const auto system = std::make_shared<const BondedSystem>(
      arguments.empty() ? Tools::read_system(SUNDOG_INPUTS "/peptide/topol.top",
                                             SUNDOG_INPUTS "/peptide/conf.gro")
                        : Tools::read_system(arguments[0], arguments[1]));
  SUNDOG_IMPL_REQUIRE(!system->positions.empty(), "the system has no atoms");
  add_sizes<float>(system, "float");
  add_sizes<double>(system, "double");
}

}  // namespace
}  // namespace Sundog::Bench

int main(int argc, char** argv) {
  return Sundog::Bench::run_benchmarks(argc, argv, Sundog::Tools::Runtime::Mpi::without,
                                       Sundog::Bench::add_benchmarks);
}
