#pragma once

#include <harness/Measure.hpp>
#include <harness/ParticleCode.hpp>

#include <array>
#include <memory>

namespace Sundog::Tools {

/// Atoms near the sites of a lattice, which drift to and fro, and a code that communicates them.
/// All members are collective.
class ParticleCycle {
 public:
  enum class Code { sundog, loops, kokkos };

  /// The peer that suits the default back end, and whether it can do a problem.
  static Code hand_written();
  static bool suits_hand_written(const ParticleProblem& problem);

  ParticleCycle(const Context& context, const ParticleProblem& problem, Code code,
                const HaloOptions& options = {});

  /// Lets the atoms drift, and times each part of one repartition and of ten steps.
  CycleSeconds time_parts();

  /// Likewise, with no wait between the parts.
  double time_whole();

  /// Throws unless the other code, after as many cycles, has the same ghosts and sums of forces.
  void require_same(ParticleCycle& other);

 private:
  void drift();
  void step();
  std::array<double, 3> checksums();

  Kokkos::DefaultExecutionSpace exec_;
  CubicCell cell_;
  Atoms atoms_;
  std::unique_ptr<ParticleCode> code_;
  int cycles_ = 0;
};

}  // namespace Sundog::Tools
