#pragma once

// Where regions lie, in the caller's fields and in buffers.

#include <Sundog_FieldRegion.hpp>
#include <impl/pack/Sundog_CopyChunks.hpp>
#include <impl/pack/Sundog_SumChunks.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace Sundog::Impl {

using FieldShapes = std::vector<FieldShape>;

/// A region, and the other place that it is copied to or from.
struct PlacedRegion {
  FieldRegion region;
  BoxPlace other;
};

bool lies_within(const FieldRegion& region, const FieldShapes& fields);

/// Says why a region, called `name`, does not lie within its field.
[[noreturn]] void fail_region(const FieldRegion& region, const FieldShapes& fields,
                              const std::string& name);

/// The region as a buffer holds it: dense, with its dimensions in the order of the field's memory.
FieldShape packed_shape(const FieldIndices& extents, const FieldShape& field);
inline FieldShape packed_shape(const FieldRegion& region, const FieldShapes& fields) {
  return packed_shape(region.extents, fields[region.field]);
}

/// Padded, so that any scalar type can follow.
inline std::int64_t packed_bytes(const FieldShape& packed) {
  std::int64_t bytes = packed.element.bytes;
  for (int d = 0; d < packed.rank; ++d) bytes *= packed.extents[d];
  return round_up<std::int64_t>(bytes, 8);
}

BoxPlace place_in(int array, std::int64_t offset, const FieldShape& shape);
BoxPlace place_of(const FieldRegion& region, const FieldShapes& fields);

std::vector<BoxCopy> copies_from(const std::vector<PlacedRegion>& regions,
                                 const FieldShapes& fields);

/// Where regions overlap, they are added in their order.
std::vector<BoxSum> sums_to(const std::vector<PlacedRegion>& regions, const FieldShapes& fields);

/// Where regions overlap, the last is copied.
std::vector<BoxCopy> last_of_each(const std::vector<BoxSum>& sums);

}  // namespace Sundog::Impl
