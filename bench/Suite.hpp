#pragma once

#include <harness/BondedSystem.hpp>
#include <machine/Ceilings.hpp>

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace Sundog::Bench {

/// What the user gave instead of the generated inputs.
struct Inputs {
  std::string molecules_name = "alkanes";
  std::optional<Tools::BondedSystem> molecules;
  bool scramble = false;
  std::vector<std::string> grid_files;

  /// About this many atoms, or the exact count of those.
  Tools::BondedSystem system_near(double atoms) const;
  std::int64_t atom_count_near(double atoms) const;
};

/// The least that one call must do on each rank.
struct Work {
  double bytes = 0;  ///< read plus written
  double flops = 0;  ///< in double
};

/// The benchmarks of one run, and what they share. Under MPI all ranks run each of them together.
class Suite {
 public:
  using Body = std::function<void(benchmark::State&)>;

  Inputs inputs;
  Ceilings ceilings;

  /// The last `key:N` of a name is the size, and what follows it is the series. An exception in the
  /// body ends the program, so a wrong result never gets a time.
  static void add(const std::string& name, const Body& body);

  /// `time` gives the mean seconds of a batch of `calls`. Reports the share of the tightest limit.
  void measure(benchmark::State& state, const Work& work, const std::function<double()>& time,
               int calls = 1);

  /// Google Benchmark calls a body several times, and setting up and checking are slow. This keeps
  /// the last thing that was made, and frees it before it makes another.
  template <class Make>
  auto& kept(const std::string& key, const Make& make) {
    if (key != kept_key_) {
      kept_.reset();
      kept_ = make();
      kept_key_ = key;
    }
    return *static_cast<typename decltype(make())::element_type*>(kept_.get());
  }

 private:
  std::string kept_key_;
  std::shared_ptr<void> kept_;
};

void add_ceiling_benchmarks(Suite& suite);
void add_pack_benchmarks(Suite& suite);
void add_halo_benchmarks(Suite& suite);
void add_bonded_benchmarks(Suite& suite);
void add_custom_benchmarks(Suite& suite);
void add_grid_benchmarks(Suite& suite);
void add_dynamics_benchmarks(Suite& suite);

}  // namespace Sundog::Bench
