#pragma once

// What a block takes from one neighbour. Only the receiver works that out, and tells the sender.

#include <impl/blocks/Sundog_Placement.hpp>
#include <impl/boxes/Sundog_BoxLinks.hpp>
#include <impl/field/Sundog_BlockRegions.hpp>

#include <vector>

namespace Sundog::Impl {

/// Alike on all ranks.
struct BlockPulses {
  /// From `first` on. Any before them gives the shared values of staggered fields to all blocks
  /// that hold them, and any after them prolongs, so each can read what the earlier ones have
  /// written.
  std::vector<BlockPulse> of_ghosts;
  int first = 0;
  bool has_levels = false;
  std::vector<int> stage_starts;
};

struct GhostForm {
  BoxForm form;
  int ghost_number;  // of the receiver's field
};

/// Who may fill a value on the boundary between blocks, if that neighbour has it too.
struct Precedence {
  std::vector<IndexBox> rivals;  // the cells of the neighbours that come before it
  bool is_before_receiver = false;
};

/// For a neighbour that its direction says all about, and no staggered field. `walls` are those of
/// BlockPulse. Throws if the two blocks do not match.
std::vector<GhostForm> aligned_forms(const BlockKind& own, const BlockKind& other,
                                     const Direction& side, const BlockPulses& pulses, int walls);

/// For any other.
std::vector<GhostForm> placed_forms(const BlockKind& own, const BlockKind& other,
                                    const Placement& placement, const BlockPulses& pulses,
                                    const Precedence& precedence);

}  // namespace Sundog::Impl
