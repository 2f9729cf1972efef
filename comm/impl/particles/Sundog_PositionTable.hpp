#pragma once

#include <impl/base/Sundog_Inline.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>

#include <cstdint>
#include <limits>
#include <string>

namespace Sundog::Impl {

inline bool holds_floats(const Field& positions) {
  return positions.impl_shape().element == element_type_of<float>();
}

/// The relative precision of positions.
inline double rounding_of(bool are_floats) {
  return are_floats ? std::numeric_limits<float>::epsilon()
                    : std::numeric_limits<double>::epsilon();
}

inline void require_home_count(std::int64_t count) {
  SUNDOG_IMPL_REQUIRE(count >= 0 && count <= std::numeric_limits<int>::max(), count,
                      " home particles are outside [0, 2^31)");
}

/// A caller's positions, in float or double.
struct PositionTable : RealTable {
  template <class Exec>
  static PositionTable of(const Field& positions, std::int64_t rows, Access access) {
    require_home_count(rows);
    const FieldShape& shape = positions.impl_shape();
    const int along = shape.row_dimension;
    SUNDOG_IMPL_REQUIRE((holds_floats(positions) || shape.element == element_type_of<double>()) &&
                            shape.rank == 2 && (along == 0 || along == 1) &&
                            shape.extents[along] >= rows && shape.extents[1 - along] >= 3,
                        named(positions, "the positions"), " are ", describe(shape),
                        ", but must be ", rows, " or more rows of 3 or more floats or doubles");
    require_access<Exec>(positions, access, "positions");
    const RealTable table = real_table_of(positions);
    return {along == 0 ? table : RealTable{table.floats.transposed(), table.doubles.transposed()}};
  }

  /// As it would be stored.
  SUNDOG_IMPL_INLINE double rounded(double value) const {
    return floats ? double(float(value)) : value;
  }

  SUNDOG_IMPL_INLINE void set(int row, int column, double value) const {
    floats ? void(floats(row, column) = float(value)) : void(doubles(row, column) = value);
  }

  /// Such as "(1, 2, 3)", for an error message.
  template <class Exec>
  std::string text_of(const Exec& exec, int row) const {
    float narrow[3] = {};
    double wide[3] = {};
    for (int c = 0; c < 3; ++c)
      floats ? start_to_fetch(exec, floats(row, c), narrow[c])
             : start_to_fetch(exec, doubles(row, c), wide[c]);
    fence(exec, "Sundog::PositionTable (the host reads a position)");
    return concatenate('(', narrow[0] + wide[0], ", ", narrow[1] + wide[1], ", ",
                       narrow[2] + wide[2], ')');
  }
};

}  // namespace Sundog::Impl
