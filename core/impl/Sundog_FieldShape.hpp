#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

namespace Sundog::Impl {

inline constexpr int max_field_rank = 8;
using FieldIndices = std::array<std::int64_t, max_field_rank>;

struct ElementType {
  enum Kind : int { floating_point, integer, other };

  Kind kind = other;
  int bytes = 0;
  int alignment = 0;

  bool operator==(const ElementType& b) const {
    return kind == b.kind && bytes == b.bytes && alignment == b.alignment;
  }
};

template <class T>
constexpr ElementType element_type_of() {
  return {std::is_floating_point_v<T> ? ElementType::floating_point
          : std::is_integral_v<T>     ? ElementType::integer
                                      : ElementType::other,
          sizeof(T), alignof(T)};
}

/// A View without its address. Entries beyond the rank are zero.
struct FieldShape {
  int rank = 0;
  ElementType element;
  FieldIndices extents = {};
  FieldIndices strides = {};  // in elements

  /// Whether only the strides differ.
  bool is_like(const FieldShape& b) const {
    return rank == b.rank && element == b.element && extents == b.extents;
  }
};

}  // namespace Sundog::Impl
