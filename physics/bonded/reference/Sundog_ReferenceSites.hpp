#pragma once

#include <Sundog_BondedReference.hpp>

namespace Sundog::Impl {

/// Both need a valid topology, and the second the positions that the first has left.
void place_sites(const BondedTopology& topology, const Box& box, std::vector<Vector3>& positions);
void spread_sites(const BondedTopology& topology, const Box& box,
                  const std::vector<Vector3>& positions, BondedReference& results);

}  // namespace Sundog::Impl
