#include <impl/blocks/Sundog_GhostForms.hpp>
#include <impl/field/Sundog_Scalar.hpp>

#include <algorithm>
#include <limits>
#include <set>

namespace Sundog::Impl {
namespace {

void require_same_fields(const BlockKind& own, const BlockKind& other) {
  SUNDOG_IMPL_REQUIRE(own.fields.size() == other.fields.size(), "it has ", other.fields.size(),
                      " fields, but this block has ", own.fields.size());
  SUNDOG_IMPL_REQUIRE(own.is_staggered == other.is_staggered,
                      "only one of the two has a staggered field");
}

void require_same_components(const FieldOutline& own, const FieldOutline& other, int field,
                             const Direction& towards) {
  SUNDOG_IMPL_REQUIRE(own.components[number_of(towards)] == other.components[number_of(towards)],
                      "field ", field, " of the two lists other ",
                      towards == Direction{} ? "vectors" : "components_towards");
}

std::vector<int> other_dimensions(const FieldOutline& field) {
  std::vector<int> others;
  for (int d = 0; d < field.shape.rank; ++d) {
    if (d != field.axes.x && d != field.axes.y && d != field.axes.z) others.push_back(d);
  }
  return others;
}

/// What a neighbour calls a component or a field.
struct Counterpart {
  int number;
  bool is_negated;

  static Counterpart of(int number, const std::vector<std::array<int, 3>>& vectors,
                        const BlockOrientation& orientation) {
    for (const std::array<int, 3>& vector : vectors) {
      const auto axis = std::find(vector.begin(), vector.end(), number) - vector.begin();
      if (axis == 3) continue;
      SUNDOG_IMPL_REQUIRE(vector[orientation.axes[axis]] >= 0, "the ", "xyz"[axis],
                          " of a vector is the neighbour's ", "xyz"[orientation.axes[axis]],
                          ", which the vector lacks");
      return {vector[orientation.axes[axis]], orientation.mirrored[axis]};
    }
    return {number, false};
  }
};

/// One field of a block, and the neighbour's that fills it.
class FieldPair {
 public:
  FieldPair(const BlockKind& own, const BlockKind& other, int number, const Placement& placement)
      : placement_(placement),
        cells_(placement.box(own, other)),
        number_(number),
        source_(Counterpart::of(number, own.example->vector_fields, placement.orientation)),
        field_(own.example->fields[number]),
        own_(own.fields[number]),
        other_(other.fields[source_.number]),
        own_rest_(other_dimensions(own_)),
        other_rest_(other_dimensions(other_)) {
    validate();
  }

  /// The values in one of the 26 directions, or with none, the owned ones.
  IndexBox sector(const Direction& side) const {
    IndexBox box;
    for (int a = 0; a < 3; ++a) {
      const auto [begin, end, lower, upper] = own_.has(a) ? own_.along[a] : BlockField::Axis();
      box.begin[a] = side[a] < 0 ? -lower : side[a] == 0 ? 0 : end - begin;
      box.end[a] = side[a] < 0 ? 0 : end - begin + (side[a] == 0 ? 0 : upper);
    }
    return box;
  }

  /// Those of a sector that the neighbour fills.
  std::vector<IndexBox> parts_of(const Direction& side, const Precedence& precedence) const {
    const IndexBox whole = sector(side).within(cells_.closed(own_.staggered));
    if (whole.is_empty() || (side == Direction{} && !precedence.is_before_receiver)) return {};
    std::vector<IndexBox> parts = {whole};
    for (const IndexBox& rival : precedence.rivals) {
      for (const IndexBox& part : std::exchange(parts, {}))
        part.cut_out(rival.closed(own_.staggered), parts);
    }
    return parts;
  }

  void add_forms(const IndexBox& part, const Direction& side, int pulse,
                 std::vector<GhostForm>& forms) const {
    BoxForm form = form_of(part);
    form.pulse = pulse;
    const bool is_listed = !field_.components_towards.empty() && side != Direction{};
    const bool turns = !field_.vectors.empty() && Placement::is_turned(placement_.orientation);
    if (!is_listed && !turns) return add(form, forms);

    // One form for each run of components that follow each other at both ends, with one sign.
    const int from = other_rest_.front();
    const int to = own_rest_.front();
    const std::int64_t count = std::exchange(form.packed.extents[from], 0);
    if (is_listed) require_same_components(own_, other_, number_, opposite_of(side));
    for (int c = 0; c < count; ++c) {
      if (is_listed && !travels(c, opposite_of(side))) continue;
      const Counterpart source = Counterpart::of(c, field_.vectors, placement_.orientation);
      const bool is_negated = source.is_negated != source_.is_negated;
      std::int64_t& length = form.packed.extents[from];
      if (length == 0 || form.ghost_begin[to] + length != c ||
          form.owner_begin[from] + length != source.number || form.is_negated != is_negated) {
        if (length > 0) add(form, forms);
        length = 0;
        form.ghost_begin[to] = c;
        form.owner_begin[from] = source.number;
        form.is_negated = is_negated;
      }
      ++length;
    }
    if (form.packed.extents[from] > 0) add(form, forms);
  }

 private:
  void validate() const {
    const auto extents_of = [](const FieldOutline& field, const std::vector<int>& dimensions) {
      std::vector<std::int64_t> extents;
      extents.reserve(dimensions.size());
      for (const int d : dimensions) extents.push_back(field.shape.extents[d]);
      return extents;
    };
    SUNDOG_IMPL_REQUIRE(own_.shape.element == other_.shape.element &&
                            extents_of(own_, own_rest_) == extents_of(other_, other_rest_),
                        "its field ", source_.number, " is ", describe(other_.shape),
                        ", which cannot fill field ", number_, ", of ", describe(own_.shape));
    SUNDOG_IMPL_REQUIRE(placement_.level == BlockLevel::same ||
                            own_.shape.element == element_type_of<float>() ||
                            own_.shape.element == element_type_of<double>(),
                        "field ", number_, " is ", describe(own_.shape),
                        ", but only floats and doubles can cross levels");
    for (int a = 0; a < 3; ++a) {
      SUNDOG_IMPL_REQUIRE(own_.staggered[a] == other_.staggered[placement_.orientation.axes[a]],
                          "field ", number_, " and its field ", source_.number,
                          " are staggered along other axes; list such fields in vector_fields");
      const int side = own_.has(a) ? placement_.direction[a] : 0;
      const int layers = side < 0   ? own_.along[a].lower_ghosts
                         : side > 0 ? own_.along[a].upper_ghosts
                                    : 0;
      SUNDOG_IMPL_REQUIRE(layers <= cells_.end[a] - cells_.begin[a], "the ", layers,
                          " ghost layers of field ", number_, " reach beyond it along ", "xyz"[a]);
    }
    if (!Placement::is_turned(placement_.orientation)) return;
    require_same_components(own_, other_, number_, {});
    SUNDOG_IMPL_REQUIRE(field_.components_towards.empty(), "field ", number_,
                        " has components_towards, which needs neighbours with the same axes");
  }

  bool travels(int component, const Direction& towards) const {
    const auto listed = field_.components_towards.find(towards);
    return listed != field_.components_towards.end() &&
           std::count(listed->second.begin(), listed->second.end(), component) > 0;
  }

  /// Of all components. Its packed shape has only extents.
  BoxForm form_of(const IndexBox& part) const {
    BoxForm form;
    form.owner_number = source_.number;
    form.is_negated = source_.is_negated;
    form.packed.extents = other_.shape.extents;
    for (std::size_t k = 0; k < own_rest_.size(); ++k)
      form.ghost_dimensions[other_rest_[k]] = std::int8_t(own_rest_[k]);
    const bool restricts = placement_.level == BlockLevel::finer;
    const bool prolongs = placement_.level == BlockLevel::coarser;
    form.levels.kind = restricts  ? LevelChange::restriction
                       : prolongs ? LevelChange::prolongation
                                  : LevelChange::none;
    for (int a = 0; a < 3; ++a) {
      const int b = placement_.orientation.axes[a];
      const int d = form.levels.dimensions[b] = other_.dimension(b);
      form.levels.children[b] = !own_.has(a) || (restricts && own_.staggered[a]) ? 1 : 2;
      if (!own_.has(a)) continue;
      const bool is_mirrored = form.is_mirrored[d] = placement_.orientation.mirrored[a];
      const std::int64_t first = is_mirrored ? cells_.closed(own_.staggered).end[a] - part.end[a]
                                             : part.begin[a] - cells_.begin[a];
      form.packed.extents[d] = part.end[a] - part.begin[a];
      form.owner_begin[d] = other_.along[b].owned_begin + (restricts  ? 2 * first
                                                           : prolongs ? first / 2
                                                                      : first);
      form.levels.first_child[b] = prolongs ? int(first % 2) : 0;
      form.ghost_dimensions[d] = std::int8_t(own_.dimension(a));
      form.ghost_begin[own_.dimension(a)] =
          own_.along[a].owned_begin + (is_mirrored ? part.end[a] - 1 : part.begin[a]);
    }
    return form;
  }

  void add(BoxForm form, std::vector<GhostForm>& forms) const {
    form.packed = packed_shape(form.packed.extents, other_.shape);
    const std::int64_t bytes = packed_bytes(form.packed);
    SUNDOG_IMPL_REQUIRE(!form.is_negated || Scalar::exists_for(form.packed.element), "field ",
                        number_, " is ", describe(own_.shape), ", whose sign cannot be changed");
    SUNDOG_IMPL_REQUIRE(
        form.levels.kind == LevelChange::none || bytes <= std::numeric_limits<int>::max(), "field ",
        number_, " takes 2 GiB or more from another level");
    if (bytes > 0) forms.push_back({form, number_});
  }

  const Placement& placement_;
  IndexBox cells_;  // the neighbour's
  int number_;
  Counterpart source_;
  const BlockField& field_;
  const FieldOutline &own_, &other_;
  std::vector<int> own_rest_, other_rest_;  // the dimensions that are not space
};

void add_aligned(const BlockField& own, const BlockField& other, int number, const Direction& side,
                 const BlockPulse& pulse, BoxForm form, std::vector<GhostForm>& forms) {
  const auto ghosts = regions_of(own, 0, side, BlockPart::ghosts, pulse);
  const auto owned = regions_of(other, 0, opposite_of(side), BlockPart::owned, pulse);
  SUNDOG_IMPL_REQUIRE(ghosts.size() == owned.size(), "field ", number,
                      owned.size() < ghosts.size() ? " is expected, but it does not send it"
                                                   : " is sent, but not expected");
  for (std::size_t run = 0; run < ghosts.size(); ++run) {
    form.packed = packed_shape(owned[run].extents, other.impl_shape);
    const FieldShape wanted = packed_shape(ghosts[run].extents, own.impl_shape);
    SUNDOG_IMPL_REQUIRE(form.packed.is_like(wanted), "of field ", number, " it sends ",
                        describe(form.packed), ", but ", describe(wanted), " is expected");
    form.owner_begin = owned[run].begin;
    form.ghost_begin = ghosts[run].begin;
    forms.push_back({form, number});
  }
}

}  // namespace

std::vector<GhostForm> aligned_forms(const BlockKind& own, const BlockKind& other,
                                     const Direction& side, const BlockPulses& pulses, int walls) {
  require_same_fields(own, other);
  std::vector<GhostForm> forms;
  for (int f = 0; f < int(own.fields.size()); ++f) {
    require_same_components(own.fields[f], other.fields[f], f, opposite_of(side));
    BlockField theirs = own.example->fields[f];
    theirs.impl_shape = other.fields[f].shape;
    theirs.axes = other.fields[f].axes;
    theirs.along = other.fields[f].along;
    SUNDOG_IMPL_REQUIRE(theirs.components_towards.empty() || component_dimension(theirs) >= 0,
                        "its field ", f, " has other dimensions");
    BoxForm form;
    form.owner_number = f;
    form.pulse = pulses.first;
    for (BlockPulse pulse : pulses.of_ghosts) {
      pulse.walls = walls;
      if (pulse.serves(side))
        add_aligned(own.example->fields[f], theirs, f, side, pulse, form, forms);
      ++form.pulse;
    }
  }
  return forms;
}

std::vector<GhostForm> placed_forms(const BlockKind& own, const BlockKind& other,
                                    const Placement& placement, const BlockPulses& pulses,
                                    const Precedence& precedence) {
  require_same_fields(own, other);
  std::vector<GhostForm> forms;
  for (int f = 0; f < int(own.fields.size()); ++f) {
    const FieldPair pair(own, other, f, placement);
    for (int number = 0; number < 27; ++number) {
      const Direction side = direction_of(number);
      const int pulse =
          side == Direction{} ? 0 : pulses.first + (placement.level == BlockLevel::coarser ? 1 : 0);
      for (const IndexBox& part : pair.parts_of(side, precedence))
        pair.add_forms(part, side, pulse, forms);
    }
  }
  return forms;
}

}  // namespace Sundog::Impl
