#pragma once

// Runs the halo and bonded jobs on the default back end. This header has no Kokkos, so that the
// command's own files stay away from the device compiler. All of it needs a Runtime.

#include <harness/BondedCheck.hpp>
#include <harness/BondedSystem.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace Sundog::Tools {

struct HaloProblem {
  std::array<int, 3> size = {64, 64, 64};  // owned cells of each rank
  int components = 1;
  int ghosts = 1;
  bool components_fastest = false;
  std::array<int, 3> ranks = {};  // zeros for as even a grid as there is, with most along z
};

struct MeshProblem {
  std::array<int, 3> size = {64, 64, 64};  // of the whole mesh
  int halo = 4;
  std::array<int, 2> ranks = {};  // zeros for as even a grid as there is, with most along x
};

struct ParticleProblem {
  int particles = 12'000;  // of each rank
  double cutoff = 1;
  bool eighth_shell = false;
  bool direct = false;
  std::array<int, 3> ranks = {};  // as for blocks

  /// At the density of the atoms in water, 100 in a cubic nanometre.
  double cell_edge() const { return std::cbrt(particles / 100.0); }
};

struct HaloCheck {
  std::int64_t checked_values = 0, wrong_values = 0;
};

/// The parts of a molecular dynamics code's communication.
struct CycleSeconds {
  static constexpr int steps = 10;

  double migrate = 0, ghosts = 0, forward = 0, reverse = 0;
  double step = 0;   // one forward and one reverse, with the wait for them
  double cycle = 0;  // a repartition and its steps

  /// Calls visit(name, member) for each.
  template <class Visit>
  static void for_parts(const Visit& visit) {
    visit("migrate", &CycleSeconds::migrate);
    visit("ghosts", &CycleSeconds::ghosts);
    visit("forward", &CycleSeconds::forward);
    visit("reverse", &CycleSeconds::reverse);
    visit("step", &CycleSeconds::step);
    visit("cycle", &CycleSeconds::cycle);
  }
};

struct HaloMeasurement {
  std::array<int, 3> ranks = {};
  std::string transport;
  HaloCheck check;
  double exchange_seconds = 0;
  double step_seconds = 0, plan_seconds = 0;  // of particles
  std::optional<CycleSeconds> cycle = {}, hand_written_cycle = {};
};

/// Collective.
HaloMeasurement measure_halo(const HaloProblem& problem, int repeat);
HaloMeasurement measure_halo(const MeshProblem& problem, int repeat);
HaloMeasurement measure_halo(const ParticleProblem& problem, int repeat);

struct RankShare {
  std::int64_t home_atoms = 0, ghost_atoms = 0, interactions = 0;
};

struct BondedMeasurement {
  BondedReference results;
  std::vector<RankShare> shares;
  double plan_seconds = 0, forces_seconds = 0, forces_energy_virial_seconds = 0;
};

BondedMeasurement measure_bonded(const BondedSystem& system, Precision precision, BondedPath path,
                                 int repeat);

/// Collective. Splits the system over the ranks.
BondedMeasurement measure_bonded_on_ranks(const BondedSystem& system, Precision precision,
                                          int repeat);

}  // namespace Sundog::Tools
