#pragma once

namespace Sundog::Bench {

/// Independent chains of multiply-adds on the widest vectors of SUNDOG_CPU_ARCH. Each of their
/// lanes goes to x / 2 + 1 in every round, and so ends at 2. Returns the sum of the lanes.
template <class Real>
Real run_fma_chains(int rounds, Real half);

template <class Real>
int fma_chain_lanes();

}  // namespace Sundog::Bench
