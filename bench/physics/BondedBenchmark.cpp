// sundog_bench_bonded [--scramble] [TOP GRO]: a system, replicated to about 25,000, 100,000 and a
// million atoms, on both paths. --scramble then puts all atoms and interactions in random order.

#include <BenchmarkMain.hpp>
#include <impl/Sundog_Require.hpp>
#include <support/BondedCheck.hpp>
#include <support/BondedRunner.hpp>

#include <array>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

namespace Sundog::Bench {
namespace {

using Tools::BondedPath;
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

enum class Step { forces, energies_and_virial, plan };

/// One size. It is made when it is first timed, and each way of running it is checked once, since
/// the reference takes seconds at a million atoms.
class Case {
 public:
  Case(std::shared_ptr<const BondedSystem> original, const std::array<int, 3>& copies,
       bool scramble)
      : original_(std::move(original)), copies_(copies), scramble_(scramble) {}

  void time(benchmark::State& state, Precision precision, BondedPath path, Step step) {
    if (system_.positions.empty()) {
      system_ = Tools::replicate(*original_, copies_);
      if (scramble_) system_ = Tools::scrambled(system_, 1);
    }
    Tools::with_bonded_runner(system_, precision, path, [&](auto runner) {
      if (checked_.emplace(precision, path).second) {
        SUNDOG_IMPL_REQUIRE(
            Tools::check_against_reference(system_, precision, runner.evaluate()).passed,
            "the results differ from the plain reference");
      }
      const DirectBondedOptions options = {{step == Step::energies_and_virial}};
      const int calls = step == Step::plan ? 1 : 10;
      runner.time_forces(options);
      while (state.KeepRunningBatch(calls))
        state.SetIterationTime(step == Step::plan ? runner.time_rebuild()
                                                  : calls * runner.time_forces(options, calls));
    });
    state.SetItemsProcessed(state.iterations() * system_.topology.interaction_count());
  }

 private:
  std::shared_ptr<const BondedSystem> original_;
  std::array<int, 3> copies_;
  bool scramble_;
  BondedSystem system_;
  std::set<std::pair<Precision, BondedPath>> checked_;
};

void add_size(const std::shared_ptr<const BondedSystem>& system, double wanted, bool scramble) {
  const std::array<int, 3> copies = copies_for(*system, wanted);
  const std::size_t atoms = system->positions.size() * copies[0] * copies[1] * copies[2];
  const auto shared = std::make_shared<Case>(system, copies, scramble);
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const auto add = [&](const char* name, BondedPath path, Step step) {
      add_benchmark(
          Impl::concatenate("bonded/", precision == Precision::float32 ? "float" : "double",
                            "/atoms:", atoms, '/', name),
          [=](benchmark::State& state) { shared->time(state, precision, path, step); });
    };
    add("fused/forces", BondedPath::fused, Step::forces);
    add("fused/energies_and_virial", BondedPath::fused, Step::energies_and_virial);
    add("fused/plan", BondedPath::fused, Step::plan);
    add("direct/forces", BondedPath::direct, Step::forces);
    add("direct/energies_and_virial", BondedPath::direct, Step::energies_and_virial);
  }
}

void add_benchmarks(const Arguments& arguments) {
  const bool scramble = !arguments.empty() && arguments[0] == "--scramble";
  const Arguments files(arguments.begin() + (scramble ? 1 : 0), arguments.end());
  SUNDOG_IMPL_REQUIRE(files.empty() || files.size() == 2,
                      "usage: sundog_bench_bonded [--scramble] [TOP GRO] [--benchmark_...]");
  const auto system = std::make_shared<const BondedSystem>(
      files.empty() ? Tools::read_system(SUNDOG_INPUTS "/peptide/topol.top",
                                         SUNDOG_INPUTS "/peptide/conf.gro")
                    : Tools::read_system(files[0], files[1], {}, files[1]));
  SUNDOG_IMPL_REQUIRE(!system->positions.empty(), "the system has no atoms");
  for (const double wanted : {25e3, 100e3, 1e6}) add_size(system, wanted, scramble);
}

}  // namespace
}  // namespace Sundog::Bench

int main(int argc, char** argv) {
  return Sundog::Bench::run_benchmarks(argc, argv, Sundog::Tools::Runtime::Mpi::without,
                                       Sundog::Bench::add_benchmarks);
}
