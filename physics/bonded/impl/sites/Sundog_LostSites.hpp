#pragma once

#include <impl/domain/Sundog_Completeness.hpp>
#include <impl/sites/Sundog_SiteTables.hpp>

namespace Sundog::Impl {

/// Collective, when some rank lacks an atom that one of its sites is built on. Throws
/// LostInteractions on all.
[[noreturn]] void fail_lost_sites(const SiteTables& tables, HostRows own, const Box& box,
                                  const RankGroup& ranks);

}  // namespace Sundog::Impl
