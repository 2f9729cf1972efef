#pragma once

#include <impl/base/Sundog_Inline.hpp>
#include <impl/field/Sundog_FieldShape.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The scalar types that can be added. Integers are added as unsigned, which gives the same bits.
struct Scalar {
  bool is_real = false, is_wide = false;

  static bool exists_for(const ElementType& element) {
    return element.kind != ElementType::other && (element.bytes == 4 || element.bytes == 8);
  }
  static Scalar of(const ElementType& element) {
    return {element.kind == ElementType::floating_point, element.bytes == 8};
  }

  /// Calls visit with a zero of the type.
  template <class Visit>
  SUNDOG_IMPL_INLINE void with_type(const Visit& visit) const {
    if (is_real) return is_wide ? visit(0.0) : visit(0.0F);
    return is_wide ? visit(std::uint64_t(0)) : visit(std::uint32_t(0));
  }
};

/// Values of any other type are copied as words.
inline int word_bytes_of(const ElementType& element) { return smaller(element.alignment, 8); }

/// Calls visit with an unsigned zero of that many bytes.
template <class Visit>
SUNDOG_IMPL_INLINE void with_word(int bytes, const Visit& visit) {
  switch (bytes) {
    case 8: return visit(std::uint64_t(0));
    case 4: return visit(std::uint32_t(0));
    case 2: return visit(std::uint16_t(0));
    default: return visit(std::uint8_t(0));
  }
}

}  // namespace Sundog::Impl
