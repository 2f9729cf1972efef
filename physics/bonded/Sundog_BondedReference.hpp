#pragma once

#include <Sundog_BondedResults.hpp>
#include <Sundog_BondedSettings.hpp>
#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>

#include <vector>

namespace Sundog {

/// The sums, and the force on each atom.
struct BondedReference : BondedResults {
  std::vector<Vector3> forces;
};

/// As in BondedOptions.
struct BondedReferenceOptions {
  double lambda = 0;
  std::vector<Vector3> restraint_positions = {};
  LambdaComponents lambdas = {};
  std::vector<Vector3> restraint_positions_b = {};
  RestraintScaling restraint_scaling = {};
};

/// The formulas as they are written, one interaction at a time, in double on one host thread.
/// It is there to check the plans against. Shifts beyond the 45 are left out of the shift forces.
/// It places virtual sites and spreads their forces, after it has taken the shift forces.
BondedReference reference_bonded_forces(const BondedTopology& topology,
                                        const std::vector<Vector3>& positions, const Box& box,
                                        const BondedReferenceOptions& options = {});

/// The positions, with each virtual site placed beside the first atom that it is built on.
std::vector<Vector3> with_sites_placed(const BondedTopology& topology,
                                       std::vector<Vector3> positions, const Box& box);

}  // namespace Sundog
