#pragma once

#include <Sundog_Halo.hpp>
#include <impl/context/Sundog_Communicator.hpp>
#include <impl/transport/Sundog_DefaultTransport.hpp>

#include <array>
#include <cstdint>

namespace Sundog::Impl {

/// Collective. Checks the options, and chooses the transport for an execution space.
TransportChoice settle_options(const Communicator& comm, const HaloOptions& options, bool on_host,
                               const char* space);

/// Throws unless the fields suit a plan of rows.
void require_rows(Fields fields, std::int64_t row_count, std::int64_t room);

/// Throws unless the shifts are finite, and each box has a vector for the axes that have images.
void require_shifts(Fields fields, const std::array<bool, 3>& has_images);

}  // namespace Sundog::Impl
