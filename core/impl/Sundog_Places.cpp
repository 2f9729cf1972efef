#include <impl/Sundog_Places.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace Sundog::Impl {
namespace {

BoxShape shape_of(const FieldRegion& region, const FieldShapes& fields) {
  return {fields[region.field].rank, fields[region.field].element, region.extents};
}

}  // namespace

FieldShape packed_shape(const FieldRegion& region, const FieldShapes& fields) {
  const FieldShape& field = fields[region.field];
  std::vector<int> fastest_first(field.rank);
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::stable_sort(fastest_first.begin(), fastest_first.end(),
                   [&](int a, int b) { return field.strides[a] < field.strides[b]; });
  FieldShape packed{field.rank, field.element, region.extents, {}};
  std::int64_t stride = 1;
  for (const int d : fastest_first) {
    packed.strides[d] = stride;
    stride *= region.extents[d];
  }
  return packed;
}

std::int64_t packed_bytes(const FieldShape& packed) {
  constexpr std::int64_t alignment = 8;
  std::int64_t bytes = packed.element.bytes;
  for (int d = 0; d < packed.rank; ++d) bytes *= packed.extents[d];
  return divide_up(bytes, alignment) * alignment;
}

BoxPlace place_in(int array, std::int64_t offset, const FieldShape& shape) {
  BoxPlace place{array, offset, {}};
  for (int d = 0; d < shape.rank; ++d) place.strides[d] = shape.strides[d] * shape.element.bytes;
  return place;
}

BoxPlace place_of(const FieldRegion& region, const FieldShapes& fields) {
  BoxPlace place = place_in(first_field + region.field, 0, fields[region.field]);
  for (int d = 0; d < max_field_rank; ++d) place.offset += region.begin[d] * place.strides[d];
  return place;
}

std::vector<BoxCopy> copies_from(const std::vector<PlacedRegion>& regions,
                                 const FieldShapes& fields) {
  std::vector<BoxCopy> copies;
  copies.reserve(regions.size());
  for (const auto& [region, other] : regions)
    copies.push_back({shape_of(region, fields), place_of(region, fields), other});
  return copies;
}

std::vector<BoxCopy> copies_to(const std::vector<PlacedRegion>& regions,
                               const FieldShapes& fields) {
  std::vector<BoxCopy> copies = copies_from(regions, fields);
  for (BoxCopy& copy : copies) std::swap(copy.source, copy.target);
  return copies;
}

std::vector<BoxSum> sums_to(const std::vector<PlacedRegion>& regions, const FieldShapes& fields) {
  std::vector<BoxAddend> addends;
  addends.reserve(regions.size());
  for (const auto& [region, other] : regions) {
    addends.push_back(
        {shape_of(region, fields), region.begin, place_of({region.field, {}, {}}, fields), other});
  }
  return split_overlaps(addends);
}

std::vector<BoxCopy> last_of_each(const std::vector<BoxSum>& sums) {
  std::vector<BoxCopy> copies;
  copies.reserve(sums.size());
  for (const BoxSum& sum : sums) copies.push_back({sum.shape, sum.sources.back(), sum.target});
  return copies;
}

}  // namespace Sundog::Impl
