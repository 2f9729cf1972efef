#pragma once

#include <Sundog_Halo.hpp>
#include <impl/Sundog_Communicator.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// Collective. Checks the options, and chooses the transport for an execution space.
Transport settle_options(const Communicator& comm, const HaloOptions& options, bool on_host,
                         const char* space);

/// Throws unless the fields suit a plan of rows.
void require_rows(const char* call, Fields fields, std::int64_t row_count, std::int64_t room);

}  // namespace Sundog::Impl
