#pragma once

#include <Sundog_Block.hpp>
#include <impl/boxes/Sundog_BoxLinks.hpp>
#include <impl/context/Sundog_Communicator.hpp>

#include <vector>

namespace Sundog::Impl {

/// Collective. Throws on all ranks if any block makes no sense, or disagrees with a neighbour.
BoxLinks links_of_blocks(const Communicator& comm, const std::vector<Block>& blocks,
                         BlockRouting routing);

}  // namespace Sundog::Impl
