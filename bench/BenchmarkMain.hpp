#pragma once

#include <support/Runtime.hpp>

#include <benchmark/benchmark.h>

#include <exception>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

namespace Sundog::Bench {

using Arguments = std::vector<std::string>;

/// Registers a benchmark whose body takes its own times. An exception in it ends the program, so a
/// wrong result never gets a time.
inline void add_benchmark(const std::string& name,
                          const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

/// `add_benchmarks` gets the arguments that Google Benchmark leaves. Only rank 0 reports.
inline int run_benchmarks(int argc, char** argv, Tools::Runtime::Mpi mpi,
                          void (*add_benchmarks)(const Arguments&)) {
  struct Silent final : benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& /*runs*/) override {}
  };
  try {
    const Tools::Runtime runtime(mpi);
    std::vector<char*> words;
    for (int i = 0; i < argc; ++i) {
      const bool writes_file = std::string(argv[i]).rfind("--benchmark_out", 0) == 0;
      if (runtime.rank() == 0 || !writes_file) words.push_back(argv[i]);
    }
    argc = int(words.size());
    benchmark::Initialize(&argc, words.data());
    const Tools::BuildInfo info = Tools::build_info();
    benchmark::AddCustomContext("back_end", info.back_end);
    benchmark::AddCustomContext("host_threads", std::to_string(info.host_threads));
    benchmark::AddCustomContext("ranks", std::to_string(runtime.size()));
    add_benchmarks({words.begin() + 1, words.begin() + argc});
    Silent silent;
    return benchmark::RunSpecifiedBenchmarks(runtime.rank() == 0 ? nullptr : &silent) > 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace Sundog::Bench
