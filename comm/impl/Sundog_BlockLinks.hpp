#pragma once

#include <Sundog_Block.hpp>
#include <impl/Sundog_Links.hpp>

#include <vector>

namespace Sundog::Impl {

/// One link for each field and neighbour, each way. Throws if a block makes no sense on its own.
Links links_of_blocks(const std::vector<Block>& blocks);

}  // namespace Sundog::Impl
