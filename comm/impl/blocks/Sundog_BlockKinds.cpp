#include <impl/base/Sundog_Require.hpp>
#include <impl/blocks/Sundog_BlockKinds.hpp>
#include <impl/field/Sundog_BlockRegions.hpp>
#include <impl/field/Sundog_Scalar.hpp>

#include <set>
#include <string>
#include <utility>

namespace Sundog::Impl {
namespace {

using Triples = std::vector<std::array<int, 3>>;

template <class Values>
std::uint64_t with_all(std::uint64_t hash, const Values& values) {
  for (const auto value : values) hash = mixed(hash, std::uint64_t(value));
  return mixed(hash, values.size());
}

std::uint64_t with_triples(std::uint64_t hash, const Triples& triples) {
  for (const auto& triple : triples) hash = with_all(hash, triple);
  return hash;
}

std::uint64_t hash_of_block(const Block& block) {
  std::uint64_t hash = with_triples(0, block.vector_fields);
  for (const BlockField& field : block.fields) {
    const FieldShape& shape = field.impl_shape;
    std::uint64_t own = mixed(mixed(shape.rank, shape.element.kind),
                              mixed(shape.element.bytes, shape.element.alignment));
    for (int d = 0; d < shape.rank; ++d)
      own = mixed(own, mixed(shape.extents[d], shape.strides[d]));
    for (int axis = 0; axis < 3; ++axis) {
      const auto [begin, end, lower, upper] = field.along[axis];
      const std::uint64_t role = mixed(dimensions_of(field)[axis], field.staggered[axis] ? 1 : 0);
      own = mixed(own, mixed(mixed(mixed(begin, end), mixed(lower, upper)), role));
    }
    for (const auto& [direction, components] : field.components_towards)
      own = with_all(with_all(own, direction), components);
    hash = mixed(hash, with_triples(own, field.vectors));
  }
  return hash;
}

/// Each number below `count` may be in one of them, once.
void validate_triples(const Triples& triples, std::int64_t count, const std::string& name) {
  std::set<int> seen;
  for (const auto& triple : triples) {
    for (const int number : triple) {
      SUNDOG_IMPL_REQUIRE(
          number == -1 || (number >= 0 && number < count && seen.insert(number).second), name,
          " has ", number, ", which is given twice or is outside [0, ", count, ')');
    }
  }
}

void validate_field(const Block& block, std::size_t index, BlockRouting routing) {
  const BlockField& field = block.fields[index];
  const std::string name = concatenate("block ", block.id, ", field ", index, ": ");
  validate_block_field(field, routing == BlockRouting::axis_by_axis, name);
  for (int axis = 0; axis < 3; ++axis) {
    if (!field.staggered[axis] || dimensions_of(field)[axis] == SpaceAxes::absent) continue;
    SUNDOG_IMPL_REQUIRE(routing == BlockRouting::direct, name,
                        "a staggered field needs direct routing");
    SUNDOG_IMPL_REQUIRE(field.along[axis].owned_end - field.along[axis].owned_begin >= 2, name,
                        "it is staggered along ", "xyz"[axis],
                        ", but owns fewer than two values there");
  }
  if (field.vectors.empty()) return;
  const int dimension = component_dimension(field);
  SUNDOG_IMPL_REQUIRE(dimension >= 0, name, "`vectors` needs one dimension that is not space");
  validate_triples(field.vectors, field.impl_shape.extents[dimension], name + "`vectors`");
}

FieldOutline outline_of(const Block& block, const BlockField& field) {
  FieldOutline outline = {field.impl_shape, field.axes, field.along, field.staggered, {}};
  for (int axis = 0; axis < 3; ++axis)
    outline.staggered[axis] = field.staggered[axis] && outline.has(axis);
  for (const auto& [direction, components] : field.components_towards) {
    if (!is_step(direction) || components.empty()) continue;
    outline.components[number_of(direction)] =
        std::uint32_t(with_all(0, std::set<int>(components.begin(), components.end()))) | 1U;
  }
  outline.components[number_of({})] =
      std::uint32_t(with_triples(with_triples(0, block.vector_fields), field.vectors));
  return outline;
}

}  // namespace

int BlockKinds::of_block(const Block& block, BlockRouting routing) {
  const std::uint64_t hash = hash_of_block(block);
  if (const auto known = numbers_.find(hash); known != numbers_.end()) return known->second;
  validate_triples(block.vector_fields, std::int64_t(block.fields.size()),
                   concatenate("block ", block.id, ": `vector_fields`"));
  std::vector<FieldOutline> outlines;
  for (std::size_t index = 0; index < block.fields.size(); ++index) {
    validate_field(block, index, routing);
    outlines.push_back(outline_of(block, block.fields[index]));
  }
  const int kind = of_outlines(hash, std::move(outlines));
  kinds_[kind].example = &block;
  return kind;
}

int BlockKinds::of_outlines(std::uint64_t hash, std::vector<FieldOutline> fields) {
  const auto [entry, is_new] = numbers_.try_emplace(hash, count());
  if (!is_new) return entry->second;
  BlockKind& kind = kinds_.emplace_back(BlockKind{hash, std::move(fields)});
  for (const FieldOutline& field : kind.fields) {
    kind.is_staggered = kind.is_staggered || field.is_staggered();
    for (int axis = 0; axis < 3; ++axis) {
      kind.has_axis[axis] = kind.has_axis[axis] || field.has(axis);
      kind.is_uniform = kind.is_uniform && field.has(axis) == kind.fields.front().has(axis) &&
                        field.cells(axis) == kind.cells(axis);
    }
  }
  return entry->second;
}

}  // namespace Sundog::Impl
