#pragma once

#include <Sundog_GromacsFiles.hpp>
#include <harness/Measure.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace Sundog::Tools {

enum ExitStatus { fine = 0, results_differ = 1, bad_input = 2 };

struct HaloArguments {
  HaloProblem block;
  MeshProblem mesh;
  ParticleProblem particle;
  int repeat = 20;
};

struct BondedArguments {
  std::string top, gro, mdp;
  RestraintFiles restraints;
  std::optional<double> lambda;
  BondedPath path = BondedPath::fused;
  TopOptions top_options;
  Precision precision = Precision::float64;
  std::array<int, 3> replicate = {1, 1, 1};
  std::string forces, expect, expect_forces;
  int repeat = 10;
};

struct GridArguments {
  std::string file;
  std::vector<std::string> calls;
  int repeat = 3;
};

// Each prints its report, as a table or as JSON, and throws on bad input.
ExitStatus run_info(bool json);
ExitStatus run_halo_block(const HaloArguments& arguments, bool json);
ExitStatus run_halo_mesh(const HaloArguments& arguments, bool json);
ExitStatus run_halo_particle(const HaloArguments& arguments, bool json);
ExitStatus run_bonded(const BondedArguments& arguments, bool json);
ExitStatus run_grid(const GridArguments& arguments, bool json);

}  // namespace Sundog::Tools
