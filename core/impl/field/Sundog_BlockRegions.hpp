#pragma once

#include <Sundog_BlockField.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace Sundog::Impl {

inline std::array<int, 3> dimensions_of(const BlockField& field) {
  return {field.axes.x, field.axes.y, field.axes.z};
}

inline Direction opposite_of(const Direction& d) { return {-d[0], -d[1], -d[2]}; }

inline bool is_step(const Direction& d) {
  return (d[0] | d[1] | d[2]) != 0 &&
         std::all_of(d.begin(), d.end(), [](int c) { return c >= -1 && c <= 1; });
}

/// The only dimension that is not space, or -1 if there are none or several.
int component_dimension(const BlockField& field);

/// Throws, with `name` before the message, if the field cannot be exchanged that way.
void validate_block_field(const BlockField& field, bool axis_by_axis, const std::string& name);

/// Which ghosts one pulse fills. A direct exchange has a single pulse, for all of them.
struct BlockPulse {
  static constexpr int all_axes = -1;

  int axis = all_axes;
  std::int64_t depth = 0;  // the layers that earlier pulses have filled
  std::int64_t layers = std::numeric_limits<int>::max();

  /// The sides on which both blocks of a link end at a wall, by wall_bit. No later stage fills the
  /// corners there, so the pulse takes the wall's ghosts along.
  int walls = 0;
  static int wall_bit(int axis, int side) { return 1 << (2 * axis + (side > 0 ? 1 : 0)); }
  bool carries(int other_axis, int side) const {
    return other_axis < axis || (walls & wall_bit(other_axis, side)) != 0;
  }

  bool serves(const Direction& side) const {
    return axis == all_axes || (side[axis] != 0 && std::count(side.begin(), side.end(), 0) == 2);
  }
};

enum class BlockPart { owned, ghosts };

/// The ghosts on a side, or the layers that fill the ghosts of the neighbour on that side: one
/// region, one for each run of the components that travel that way, or none if it would be empty.
std::vector<FieldRegion> regions_of(const BlockField& field, int index, const Direction& side,
                                    BlockPart part, const BlockPulse& pulse = {});

}  // namespace Sundog::Impl
