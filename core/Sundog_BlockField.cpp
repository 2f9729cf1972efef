#include <Sundog_BlockField.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/field/Sundog_BlockRegions.hpp>

#include <set>
#include <tuple>
#include <utility>

namespace Sundog {
namespace Impl {
namespace {

void validate_axis(const BlockField& field, int axis, bool axis_by_axis, const std::string& name) {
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
  const bool in_pulses = axis_by_axis && begin < end;
  SUNDOG_IMPL_REQUIRE(in_pulses || std::max(lower, upper) <= end - begin, name,
                      std::max(lower, upper), " ghost layers are wider than the ", end - begin,
                      " owned ones along ", "xyz"[axis],
                      "; that needs a block that is not empty, and the routing axis_by_axis");
}

void validate_components(const BlockField& field, bool axis_by_axis, const std::string& name) {
  if (field.components_towards.empty()) return;
  const int dimension = component_dimension(field);
  SUNDOG_IMPL_REQUIRE(
      dimension >= 0 && !axis_by_axis, name,
      "components_towards needs direct routing, and one dimension that is not space");
  for (const auto& entry : field.components_towards) {
    for (const int component : entry.second) {
      SUNDOG_IMPL_REQUIRE(component >= 0 && component < field.impl_shape.extents[dimension], name,
                          "component ", component, " is outside [0, ",
                          field.impl_shape.extents[dimension], ')');
    }
  }
}

/// The first index and the extent along one axis: of the ghosts on a side, or of the layers that
/// fill the ghosts of the neighbour on that side.
std::pair<std::int64_t, std::int64_t> range_along(const BlockField& field, int axis, int side,
                                                  BlockPart part, const BlockPulse& pulse) {
  const auto [begin, end, lower, upper] = field.along[axis];
  if (side == 0) {
    const std::int64_t first = pulse.carries(axis, -1) ? begin - lower : begin;
    return {first, (pulse.carries(axis, 1) ? end + upper : end) - first};
  }
  const bool downwards =
      (side < 0) == (part == BlockPart::ghosts);  // as lower ghosts count their depth
  const std::int64_t layers =
      std::clamp<std::int64_t>((downwards ? lower : upper) - pulse.depth, 0, pulse.layers);
  const std::int64_t face = side < 0 ? begin : end;
  return {downwards ? face - pulse.depth - layers : face + pulse.depth, layers};
}

std::vector<FieldRegion> checked_regions(const BlockField& field, int index, const Direction& side,
                                         BlockPart part) {
  validate_block_field(field, false, "");
  SUNDOG_IMPL_REQUIRE(field.staggered == (std::array<bool, 3>{}),
                      "which shared values of a staggered field travel depends on their owners, "
                      "which only a BlockHalo knows");
  SUNDOG_IMPL_REQUIRE(is_step(side), "(", side[0], ", ", side[1], ", ", side[2],
                      ") is not one of the 26 directions");
  return regions_of(field, index, side, part);
}

}  // namespace

int component_dimension(const BlockField& field) {
  const std::array<int, 3> space = dimensions_of(field);
  std::vector<int> others;
  for (int d = 0; d < field.impl_shape.rank; ++d) {
    if (std::count(space.begin(), space.end(), d) == 0) others.push_back(d);
  }
  return others.size() == 1 ? others[0] : -1;
}

void validate_block_field(const BlockField& field, bool axis_by_axis, const std::string& name) {
  for (int axis = 0; axis < 3; ++axis) validate_axis(field, axis, axis_by_axis, name);
  validate_components(field, axis_by_axis, name);
}

std::vector<FieldRegion> regions_of(const BlockField& field, int index, const Direction& side,
                                    BlockPart part, const BlockPulse& pulse) {
  FieldRegion region{index, {}, field.impl_shape.extents};
  for (int axis = 0; axis < 3; ++axis) {
    const int dimension = dimensions_of(field)[axis];
    if (dimension == SpaceAxes::absent && side[axis] != 0) return {};
    if (dimension == SpaceAxes::absent) continue;
    std::tie(region.begin[dimension], region.extents[dimension]) =
        range_along(field, axis, side[axis], part, pulse);
  }
  if (std::count(region.extents.data(), region.extents.data() + field.impl_shape.rank, 0) > 0)
    return {};
  if (field.components_towards.empty()) return {region};

  const auto listed =
      field.components_towards.find(part == BlockPart::owned ? side : opposite_of(side));
  if (listed == field.components_towards.end()) return {};
  const int dimension = component_dimension(field);
  std::vector<FieldRegion> runs;
  int previous = -2;
  for (const int component : std::set<int>(listed->second.begin(), listed->second.end())) {
    if (std::exchange(previous, component) != component - 1) {
      region.begin[dimension] = component;
      runs.push_back(region);
    }
    runs.back().extents[dimension] = component + 1 - runs.back().begin[dimension];
  }
  return runs;
}

}  // namespace Impl

// Nothing is checked here: a plan does that, on all ranks together.
BlockField::BlockField(const Field& example, SpaceAxes axes, int ghosts)
    : axes(axes), impl_shape(example.impl_shape()) {
  const int dimensions[] = {axes.x, axes.y, axes.z};
  for (int axis = 0; axis < 3; ++axis) {
    const int dimension = dimensions[axis];
    if (dimension < 0 || dimension >= impl_shape.rank) continue;
    along[axis] = {ghosts, impl_shape.extents[dimension] - ghosts, ghosts, ghosts};
  }
}

std::vector<FieldRegion> BlockField::owned_towards(const Direction& side, int index) const {
  const Impl::CallName call("Sundog::BlockField::owned_towards");
  return Impl::checked_regions(*this, index, side, Impl::BlockPart::owned);
}

std::vector<FieldRegion> BlockField::ghosts_towards(const Direction& side, int index) const {
  const Impl::CallName call("Sundog::BlockField::ghosts_towards");
  return Impl::checked_regions(*this, index, side, Impl::BlockPart::ghosts);
}

}  // namespace Sundog
