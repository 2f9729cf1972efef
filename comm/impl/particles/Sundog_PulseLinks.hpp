#pragma once

// The links of a particle halo that takes the caller's own lists.

#include <Sundog_ParticleHalo.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// Collective.
Links links_of_pulses(const Context& context, const std::vector<ParticlePulse>& pulses,
                      std::int64_t home_count);
Links links_from_owners(const Context& context, const std::vector<ParticleOrigin>& origins,
                        std::int64_t home_count);

}  // namespace Sundog::Impl
