#pragma once

// The general kernel of a CPU. The grid's edges, a slab and a border mask cut a sphere's bounding
// cube into boxes in which nothing wraps around. The kernel works on the grid itself, box by box.

#include <impl/points/cpu/Sundog_SweepPlan.hpp>

namespace Sundog::Impl {

/// Does one task of any degree, width and exponent on the calling thread.
void sweep_boxes(const MapArguments& in, int slot, GridOperation operation, PlaneLocks& locks);

}  // namespace Sundog::Impl
