#pragma once

#include <Kokkos_Macros.hpp>

#include <cstdint>

namespace Sundog {

/// What a restriction or a prolongation is given to compute one value. Its axes are those of the
/// block that it reads.
struct LevelStencil {
  int field;      ///< its number within the block
  int component;  ///< its index in the last dimension that is not space, or 0

  /// The fine values for each coarse one: 2, or 1 along an axis that is absent. A restriction also
  /// has 1 along a staggered axis.
  int children[3];

  /// In a prolongation, which of the children is wanted: 0 or 1 along each axis.
  int child[3];

  /// A restriction reads the children, from (0, 0, 0) on. A prolongation finds the coarse value at
  /// (0, 0, 0), and may read as far around it as the coarse block has ghosts.
  KOKKOS_INLINE_FUNCTION double operator()(int x, int y, int z) const {
    const char* value =
        impl_start + x * impl_strides[0] + y * impl_strides[1] + z * impl_strides[2];
    return impl_is_wide ? *reinterpret_cast<const double*>(value)
                        : *reinterpret_cast<const float*>(value);
  }

  // The rest is for Sundog's own use.
  const char* impl_start;
  std::int64_t impl_strides[3];
  bool impl_is_wide;
};

/// The default restriction: the mean of the children.
struct AverageRestriction {
  KOKKOS_INLINE_FUNCTION double operator()(const LevelStencil& fine) const {
    double sum = 0;
    for (int z = 0; z < fine.children[2]; ++z) {
      for (int y = 0; y < fine.children[1]; ++y) {
        for (int x = 0; x < fine.children[0]; ++x) sum += fine(x, y, z);
      }
    }
    return sum / (fine.children[0] * fine.children[1] * fine.children[2]);
  }
};

/// The default prolongation: each child gets the coarse value.
struct ConstantProlongation {
  KOKKOS_INLINE_FUNCTION double operator()(const LevelStencil& coarse) const {
    return coarse(0, 0, 0);
  }
};

}  // namespace Sundog
