#include <impl/Sundog_BlockLinks.hpp>
#include <impl/Sundog_Inline.hpp>
#include <impl/Sundog_Require.hpp>

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

std::array<int, 3> dimensions_of(const BlockField& field) {
  return {field.axes.x, field.axes.y, field.axes.z};
}

/// The only dimension that is not space, or -1 if there are none or several.
int component_dimension(const BlockField& field) {
  const std::array<int, 3> space = dimensions_of(field);
  std::vector<int> others;
  for (int d = 0; d < field.impl_shape.rank; ++d) {
    if (std::count(space.begin(), space.end(), d) == 0) others.push_back(d);
  }
  return others.size() == 1 ? others[0] : -1;
}

Direction opposite_of(const Direction& d) { return {-d[0], -d[1], -d[2]}; }

/// A link is named for the ghosts that it fills.
LinkKey key_of(std::int64_t block, const Direction& side, std::size_t field) {
  return {block, (side[0] + 1) + 3 * (side[1] + 1) + 9 * (side[2] + 1), std::int64_t(field), 0};
}

std::string describe_key(const LinkKey& key) {
  return concatenate("Sundog::BlockHalo: block ", key[0], ", field ", key[2], ", ghosts towards (",
                     key[1] % 3 - 1, ", ", key[1] / 3 % 3 - 1, ", ", key[1] / 9 - 1, ')');
}

void validate_axis(const BlockField& field, int axis, BlockRouting routing,
                   const std::string& name) {
  const FieldShape& shape = field.impl_shape;
  const std::array<int, 3> dimensions = dimensions_of(field);
  const int dimension = dimensions[axis];
  if (dimension == SpaceAxes::absent) return;
  SUNDOG_IMPL_REQUIRE(dimension >= 0 && dimension < shape.rank &&
                          std::count(dimensions.begin(), dimensions.end(), dimension) == 1,
                      name, "dimension ", dimension,
                      " is used twice, or is not one of a View of rank ", shape.rank);
  const auto [begin, end, lower, upper] = field.along[axis];
  SUNDOG_IMPL_REQUIRE(lower >= 0 && upper >= 0 && begin >= lower && begin <= end &&
                          end <= shape.extents[dimension] - upper,
                      name, "the owned range [", begin, ", ", end, ") with ", lower, " and ", upper,
                      " ghost layers does not fit an extent of ", shape.extents[dimension],
                      " along ", "xyz"[axis]);
  const bool in_pulses = routing == BlockRouting::axis_by_axis && begin < end;
  SUNDOG_IMPL_REQUIRE(in_pulses || std::max(lower, upper) <= end - begin, name,
                      std::max(lower, upper), " ghost layers are wider than the ", end - begin,
                      " owned ones along ", "xyz"[axis],
                      "; that needs a block that is not empty, and the routing axis_by_axis");
}

void validate_components(const BlockField& field, BlockRouting routing, const std::string& name) {
  if (field.components_towards.empty()) return;
  const int dimension = component_dimension(field);
  SUNDOG_IMPL_REQUIRE(
      dimension >= 0 && routing == BlockRouting::direct, name,
      "components_towards needs direct routing, and one dimension that is not space");
  for (const auto& entry : field.components_towards) {
    for (const int component : entry.second) {
      SUNDOG_IMPL_REQUIRE(component >= 0 && component < field.impl_shape.extents[dimension], name,
                          "component ", component, " is outside [0, ",
                          field.impl_shape.extents[dimension], ')');
    }
  }
}

void validate(const std::vector<Block>& blocks, BlockRouting routing) {
  std::set<std::int64_t> ids;
  for (const Block& block : blocks) {
    SUNDOG_IMPL_REQUIRE(ids.insert(block.id).second, "Sundog::BlockHalo: two blocks have the id ",
                        block.id);
    std::set<Direction> seen = {Direction{}};
    for (const BlockNeighbour& neighbour : block.neighbours) {
      const Direction& d = neighbour.direction;
      const bool is_step = std::all_of(d.begin(), d.end(), [](int c) { return c >= -1 && c <= 1; });
      SUNDOG_IMPL_REQUIRE(is_step && seen.insert(d).second, "Sundog::BlockHalo: block ", block.id,
                          ": (", d[0], ", ", d[1], ", ", d[2],
                          ") is given twice, or is not one of the 26 directions");
    }
    for (std::size_t index = 0; index < block.fields.size(); ++index) {
      const std::string name =
          concatenate("Sundog::BlockHalo: block ", block.id, ", field ", index, ": ");
      for (int axis = 0; axis < 3; ++axis) validate_axis(block.fields[index], axis, routing, name);
      validate_components(block.fields[index], routing, name);
    }
  }
}

/// Which ghosts one pulse fills. Direct routing has a single pulse, for all of them.
struct Pulse {
  static constexpr int all_axes = -1;

  int axis = all_axes;
  std::int64_t depth = 0;  // the layers that earlier pulses have filled
  std::int64_t layers = std::numeric_limits<int>::max();

  bool serves(const Direction& side) const {
    return axis == all_axes || (side[axis] != 0 && std::count(side.begin(), side.end(), 0) == 2);
  }
};

/// Collective. A pulse moves as many layers as the narrowest block of any rank owns.
std::vector<Pulse> pulses_for(const Communicator& comm, const std::vector<Block>& blocks,
                              BlockRouting routing, std::vector<int>& stage_starts) {
  constexpr std::int64_t least = -std::numeric_limits<int>::max();
  std::int64_t largest[8] = {0, 0, 0, least, least, least, int(routing), -int(routing)};
  std::int64_t* widest_ghosts = largest;
  std::int64_t* minus_narrowest = largest + 3;
  for (const Block& block : blocks) {
    for (const BlockField& field : block.fields) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto [begin, end, lower, upper] = field.along[axis];
        if (dimensions_of(field)[axis] == SpaceAxes::absent || lower + upper == 0) continue;
        widest_ghosts[axis] = std::max<std::int64_t>(widest_ghosts[axis], std::max(lower, upper));
        minus_narrowest[axis] = std::max(minus_narrowest[axis], begin - end);
      }
    }
  }
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, largest, 8, MPI_INT64_T, MPI_MAX, comm.handle()));
  SUNDOG_IMPL_REQUIRE(largest[6] == -largest[7],
                      "Sundog::BlockHalo: the ranks ask for different routings");
  if (routing == BlockRouting::direct) return {Pulse()};

  std::vector<Pulse> pulses;
  stage_starts = {0};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t layers = -minus_narrowest[axis];
    for (std::int64_t depth = 0; depth < widest_ghosts[axis]; depth += layers)
      pulses.push_back({axis, depth, layers});
    stage_starts.push_back(int(pulses.size()));
  }
  return pulses;
}

enum class Part { owned, ghosts };

/// The first index and the extent along one axis: of the ghosts on a side, or of the layers that
/// fill the ghosts of the neighbour on that side.
std::pair<std::int64_t, std::int64_t> range_along(const BlockField& field, int axis, int side,
                                                  Part part, const Pulse& pulse) {
  const auto [begin, end, lower, upper] = field.along[axis];
  if (side == 0 && axis < pulse.axis) return {begin - lower, lower + end - begin + upper};
  if (side == 0) return {begin, end - begin};
  const bool downwards = (side < 0) == (part == Part::ghosts);  // as lower ghosts count their depth
  const std::int64_t layers =
      std::clamp<std::int64_t>((downwards ? lower : upper) - pulse.depth, 0, pulse.layers);
  const std::int64_t face = side < 0 ? begin : end;
  return {downwards ? face - pulse.depth - layers : face + pulse.depth, layers};
}

/// Appends one link, or one for each run of the components that travel its way, unless it is empty.
void add_links(const BlockField& field, const Direction& side, Part part, const Pulse& pulse,
               LinkEnd link, std::vector<LinkEnd>& ends) {
  link.extents = field.impl_shape.extents;
  for (int axis = 0; axis < 3; ++axis) {
    const int dimension = dimensions_of(field)[axis];
    if (dimension == SpaceAxes::absent && side[axis] != 0) return;
    if (dimension == SpaceAxes::absent) continue;
    std::tie(link.begin[dimension], link.extents[dimension]) =
        range_along(field, axis, side[axis], part, pulse);
  }
  if (std::count(link.extents.data(), link.extents.data() + field.impl_shape.rank, 0) > 0) return;
  if (field.components_towards.empty()) return ends.push_back(link);

  const auto listed = field.components_towards.find(part == Part::owned ? side : opposite_of(side));
  if (listed == field.components_towards.end()) return;
  const int dimension = component_dimension(field);
  int previous = -2;
  for (const int component : std::set<int>(listed->second.begin(), listed->second.end())) {
    if (std::exchange(previous, component) == component - 1) {
      ++ends.back().extents[dimension];
      continue;
    }
    link.key[3] = link.begin[dimension] = component;
    link.extents[dimension] = 1;
    ends.push_back(link);
  }
}

void add_field(const Block& block, std::size_t index, const std::vector<Pulse>& pulses,
               Links& links) {
  const BlockField& field = block.fields[index];
  for (int p = 0; p < int(pulses.size()); ++p) {
    for (const auto& [side, rank, neighbour] : block.neighbours) {
      if (!pulses[p].serves(side)) continue;
      LinkEnd link{rank, key_of(block.id, side, index), p, int(links.fields.size()), {}, {}};
      add_links(field, side, Part::ghosts, pulses[p], link, links.receives);
      link.key = key_of(neighbour, opposite_of(side), index);
      add_links(field, side, Part::owned, pulses[p], link, links.sends);
    }
  }
  links.fields.push_back(field.impl_shape);
}

}  // namespace

Links links_of_blocks(const Communicator& comm, const std::vector<Block>& blocks,
                      BlockRouting routing) {
  comm.together([&] { validate(blocks, routing); });
  Links links;
  links.describe = describe_key;
  const std::vector<Pulse> pulses = pulses_for(comm, blocks, routing, links.stage_starts);
  for (const Block& block : blocks) {
    for (std::size_t index = 0; index < block.fields.size(); ++index)
      add_field(block, index, pulses, links);
  }
  return links;
}

}  // namespace Sundog::Impl
