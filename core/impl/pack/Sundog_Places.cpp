#include <impl/base/Sundog_Require.hpp>
#include <impl/pack/Sundog_Places.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace Sundog::Impl {
namespace {

BoxShape shape_of(const FieldRegion& region, const FieldShapes& fields) {
  return {fields[region.field].rank, fields[region.field].element, region.extents};
}

bool has_field(const FieldRegion& region, const FieldShapes& fields) {
  return std::size_t(region.field) < fields.size() && fields[region.field].element.bytes > 0;
}

/// The first dimension in which the region leaves its field, or max_field_rank.
int first_misfit(const FieldRegion& region, const FieldShapes& fields) {
  const auto& [field, begin, extents] = region;
  int d = 0;
  while (d < max_field_rank && begin[d] >= 0 && extents[d] >= 0 &&
         extents[d] <= fields[field].extents[d] - begin[d]) {
    ++d;
  }
  return d;
}

}  // namespace

bool lies_within(const FieldRegion& region, const FieldShapes& fields) {
  return has_field(region, fields) && first_misfit(region, fields) == max_field_rank;
}

void fail_region(const FieldRegion& region, const FieldShapes& fields, const std::string& name) {
  SUNDOG_IMPL_REQUIRE(has_field(region, fields), name, " is in field ", region.field,
                      ", but there are ", fields.size());
  const int d = first_misfit(region, fields);
  fail(name, " has ", region.extents[d], " indices from ", region.begin[d], " on in dimension ", d,
       ", but its field is ", describe(fields[region.field]));
}

FieldShape packed_shape(const FieldIndices& extents, const FieldShape& field) {
  std::vector<int> fastest_first(field.rank);
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::stable_sort(fastest_first.begin(), fastest_first.end(),
                   [&](int a, int b) { return field.strides[a] < field.strides[b]; });
  FieldShape packed{field.rank, field.element, extents, {}};
  std::int64_t stride = 1;
  for (const int d : fastest_first) {
    packed.strides[d] = stride;
    stride *= extents[d];
  }
  return packed;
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

std::vector<BoxSum> sums_to(const std::vector<PlacedRegion>& regions, const FieldShapes& fields) {
  std::vector<BoxAddend> addends;
  addends.reserve(regions.size());
  for (const auto& [region, source] : regions) {
    addends.push_back(
        {shape_of(region, fields), region.begin, place_of({region.field, {}, {}}, fields), source});
  }
  return split_overlaps(addends, false);
}

std::vector<BoxCopy> last_of_each(const std::vector<BoxSum>& sums) {
  std::vector<BoxCopy> copies;
  copies.reserve(sums.size());
  for (const BoxSum& sum : sums) copies.push_back({sum.shape, sum.sources.back(), sum.target});
  return copies;
}

}  // namespace Sundog::Impl
