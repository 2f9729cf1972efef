#include <impl/Sundog_BlockLinks.hpp>
#include <impl/Sundog_Require.hpp>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string>

namespace Sundog::Impl {
namespace {

std::array<int, 3> dimensions_of(const BlockField& field) {
  return {field.axes.x, field.axes.y, field.axes.z};
}

/// A link is named for the ghosts that it fills.
LinkKey key_of(std::int64_t block, const Direction& side, std::size_t field) {
  return {block, (side[0] + 1) + 3 * (side[1] + 1) + 9 * (side[2] + 1), std::int64_t(field)};
}

std::string describe_key(const LinkKey& key) {
  return concatenate("Sundog::BlockHalo: block ", key[0], ", field ", key[2], ", ghosts towards (",
                     key[1] % 3 - 1, ", ", key[1] / 3 % 3 - 1, ", ", key[1] / 9 - 1, ')');
}

void validate(const BlockField& field, std::int64_t block, std::size_t index) {
  const FieldShape& shape = field.impl_shape;
  const std::array<int, 3> dimensions = dimensions_of(field);
  for (int axis = 0; axis < 3; ++axis) {
    const int dimension = dimensions[axis];
    if (dimension == SpaceAxes::absent) continue;
    const auto name = [&] {
      return concatenate("Sundog::BlockHalo: block ", block, ", field ", index, ", axis ",
                         "xyz"[axis], ": ");
    };
    SUNDOG_IMPL_REQUIRE(dimension >= 0 && dimension < shape.rank &&
                            std::count(dimensions.begin(), dimensions.end(), dimension) == 1,
                        name(), "dimension ", dimension,
                        " is used twice, or is not one of a View of rank ", shape.rank);
    const auto [begin, end, lower, upper] = field.along[axis];
    SUNDOG_IMPL_REQUIRE(lower >= 0 && upper >= 0 && begin >= lower && begin <= end &&
                            end <= shape.extents[dimension] - upper,
                        name(), "the owned range [", begin, ", ", end, ") with ", lower, " and ",
                        upper, " ghost layers does not fit an extent of ",
                        shape.extents[dimension]);
    SUNDOG_IMPL_REQUIRE(std::max(lower, upper) <= end - begin, name(), std::max(lower, upper),
                        " ghost layers are wider than the ", end - begin,
                        " owned ones; ghosts wider than a block are not supported");
  }
}

enum class Part { owned, ghosts };

/// The ghosts on one side, or the owned layers that fill the ghosts of the neighbour on that side.
/// Returns false if there are none.
bool select(const BlockField& field, const Direction& side, Part part, LinkEnd& link) {
  link.begin = {};
  link.extents = field.impl_shape.extents;
  const std::array<int, 3> dimensions = dimensions_of(field);
  for (int axis = 0; axis < 3; ++axis) {
    if (dimensions[axis] == SpaceAxes::absent) {
      if (side[axis] != 0) return false;
      continue;
    }
    const auto [begin, end, lower, upper] = field.along[axis];
    std::int64_t& first = link.begin[dimensions[axis]];
    std::int64_t& extent = link.extents[dimensions[axis]];
    if (side[axis] == 0) {
      first = begin;
      extent = end - begin;
    } else if (part == Part::ghosts) {
      extent = side[axis] < 0 ? lower : upper;
      first = side[axis] < 0 ? begin - extent : end;
    } else {
      extent = side[axis] < 0 ? upper : lower;
      first = side[axis] < 0 ? begin : end - extent;
    }
  }
  const std::int64_t* extents = link.extents.data();
  return std::count(extents, extents + field.impl_shape.rank, 0) == 0;
}

void validate_neighbours(const Block& block) {
  std::set<Direction> seen = {Direction{}};
  for (const BlockNeighbour& neighbour : block.neighbours) {
    const Direction& d = neighbour.direction;
    const bool is_step = std::all_of(d.begin(), d.end(), [](int c) { return c >= -1 && c <= 1; });
    SUNDOG_IMPL_REQUIRE(is_step && seen.insert(d).second, "Sundog::BlockHalo: block ", block.id,
                        ": (", d[0], ", ", d[1], ", ", d[2],
                        ") is given twice, or is not one of the 26 directions");
  }
}

}  // namespace

Links links_of_blocks(const std::vector<Block>& blocks) {
  Links links;
  links.describe = describe_key;
  std::set<std::int64_t> ids;
  for (const Block& block : blocks) {
    SUNDOG_IMPL_REQUIRE(ids.insert(block.id).second, "Sundog::BlockHalo: two blocks have the id ",
                        block.id);
    validate_neighbours(block);
    for (std::size_t index = 0; index < block.fields.size(); ++index) {
      const BlockField& field = block.fields[index];
      validate(field, block.id, index);
      for (const auto& [side, rank, neighbour] : block.neighbours) {
        LinkEnd link{rank, key_of(block.id, side, index), int(links.fields.size()), {}, {}};
        if (select(field, side, Part::ghosts, link)) links.receives.push_back(link);
        link.key = key_of(neighbour, {-side[0], -side[1], -side[2]}, index);
        if (select(field, side, Part::owned, link)) links.sends.push_back(link);
      }
      links.fields.push_back(field.impl_shape);
    }
  }
  return links;
}

}  // namespace Sundog::Impl
