#pragma once

#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>

#include <vector>

namespace Sundog {

struct BondedReference : BondedResults {
  std::vector<Vector3> forces;
};

/// The formulas as they are written, one interaction at a time, in double on one host thread.
/// It is there to check BondedPlan against.
BondedReference reference_bonded_forces(const BondedTopology& topology,
                                        const std::vector<Vector3>& positions, const Box& box);

}  // namespace Sundog
