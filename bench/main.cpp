#include <Suite.hpp>
#include <Sundog_Config.hpp>
#include <harness/Runtime.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>

namespace Sundog::Bench {
namespace {

constexpr const char* usage =
    "usage: sundog_bench [--scramble] [X.top X.gro] [X.gridwl|X.task ...] [--benchmark_...]\n"
    "Checks and times every job. Files take the place of the generated inputs, and --scramble\n"
    "puts atoms and interactions in random order. Under mpirun all ranks work together.\n";

struct Silent final : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

/// Hands Google Benchmark its options, and returns the other words. Only rank 0 writes a file.
std::vector<std::string> take_options(int argc, char** argv, const Tools::Runtime& runtime) {
  std::vector<char*> words;
  for (int i = 0; i < argc; ++i) {
    const auto starts_with = [&](const char* text) {
      return std::string(argv[i]).rfind(text, 0) == 0;
    };
    SUNDOG_IMPL_REQUIRE(runtime.size() == 1 || !starts_with("--benchmark_enable_random"),
                        "random interleaving would give each rank another order");
    if (runtime.rank() == 0 || !starts_with("--benchmark_out")) words.push_back(argv[i]);
  }
  argc = int(words.size());
  benchmark::Initialize(&argc, words.data(), [] {
    std::cout << usage << "Google Benchmark's options include --benchmark_list_tests, "
              << "--benchmark_filter=REGEX,\n--benchmark_min_time=SECONDS and "
              << "--benchmark_out=FILE.json, which sundog_report plots.\n";
  });
  return {words.begin() + 1, words.begin() + argc};
}

Inputs read_inputs(const std::vector<std::string>& words) {
  Inputs inputs;
  std::string top;
  std::string gro;
  for (const std::string& word : words) {
    const auto extension = std::filesystem::path(word).extension();
    if (word == "--scramble") {
      inputs.scramble = true;
    } else if (extension == ".gridwl" || extension == ".task") {
      inputs.grid_files.push_back(word);
    } else {
      std::string& file = extension == ".top" ? top : gro;
      SUNDOG_IMPL_REQUIRE(file.empty() && (extension == ".top" || extension == ".gro"),
                          "did not expect '", word, "'\n", usage);
      file = word;
    }
  }
  SUNDOG_IMPL_REQUIRE(top.empty() == gro.empty(), "give both a .top and a .gro\n", usage);
  if (!top.empty()) {
    inputs.molecules = Tools::read_system(top, gro, {}, {gro});
    inputs.molecules_name = std::filesystem::path(top).stem();
    SUNDOG_IMPL_REQUIRE(!inputs.molecules->positions.empty(), gro, " has no atoms");
  }
  if (inputs.scramble) inputs.molecules_name += "-scrambled";
  return inputs;
}

void describe_build(const Tools::Runtime& runtime) {
  const Tools::BuildInfo info = Tools::build_info();
  benchmark::AddCustomContext("sundog_version", info.version);
  benchmark::AddCustomContext("kokkos_version", info.kokkos_version);
  benchmark::AddCustomContext("back_end", info.back_end);
  benchmark::AddCustomContext("host_threads", std::to_string(info.host_threads));
  benchmark::AddCustomContext("ranks", std::to_string(runtime.size()));
}

int run(int argc, char** argv, const Tools::Runtime& runtime) {
  Suite suite;
  try {
    runtime.together([&] {
      suite.inputs = read_inputs(take_options(argc, argv, runtime));
      add_ceiling_benchmarks(suite);
      add_pack_benchmarks(suite);
      add_bonded_benchmarks(suite);
      add_custom_benchmarks(suite);
#ifdef SUNDOG_ENABLE_GRID
      add_grid_benchmarks(suite);
#else
      SUNDOG_IMPL_REQUIRE(suite.inputs.grid_files.empty(), "this build has SUNDOG_ENABLE_GRID=OFF");
#endif
    });
  } catch (const Error& error) {
    if (runtime.rank() == 0) std::cerr << "sundog_bench: " << error.what() << '\n';
    return 2;
  }
#ifdef SUNDOG_ENABLE_MPI
  add_halo_benchmarks(suite);
  add_dynamics_benchmarks(suite);
#endif
  describe_build(runtime);
  Silent silent;
  const auto count = benchmark::RunSpecifiedBenchmarks(runtime.rank() == 0 ? nullptr : &silent);
  benchmark::ClearRegisteredBenchmarks();
  return count > 0 ? 0 : 2;
}

}  // namespace
}  // namespace Sundog::Bench

int main(int argc, char** argv) {
  const Sundog::Tools::Runtime runtime(Sundog::Tools::Runtime::Mpi::with);
  try {
    return Sundog::Bench::run(argc, argv, runtime);
  } catch (const std::exception& error) {
    std::cout.flush();
    std::cerr << "sundog_bench: " << error.what() << '\n';
    std::_Exit(1);  // MPI_Finalize would wait for ranks that have not failed
  }
}
