#pragma once

#include <impl/base/Sundog_Inline.hpp>

namespace Sundog::Impl {

/// The arrays of a launch are a buffer, the values that cross levels of refinement, and the fields.
inline constexpr int buffer_array = 0;
inline constexpr int transfer_array = 1;
inline constexpr int first_field = 2;

/// The addresses of a call. They travel in the launch's arguments, so other Views cost no upload
/// unless there are many.
struct Arrays {
  static constexpr int near_count = 10;

  char* near[near_count] = {};
  char* const* far = nullptr;  // the rest

  SUNDOG_IMPL_INLINE char* operator[](int array) const {
    return array < near_count ? near[array] : far[array - near_count];
  }
};

}  // namespace Sundog::Impl
