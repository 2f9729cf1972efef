#pragma once

#include <impl/field/Sundog_FieldChecks.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace Sundog::Impl {

/// The values of one column of a View that a call uses, in bytes.
struct Column {
  std::int64_t first, stride, count, size;

  std::int64_t end() const { return first + (count - 1) * stride + size; }

  /// Views may interleave, as positions and forces in one table do.
  bool overlaps(const Column& other) const {
    if (first >= other.end() || other.first >= end()) return false;
    const std::int64_t period = std::max<std::int64_t>(1, std::gcd(stride, other.stride));
    const std::int64_t offset = ((other.first - first) % period + period) % period;
    return offset < size || period - offset < other.size;
  }
};

/// Checks the Views of one call, inputs first. No columns stands for a rank of 1.
template <class Exec>
class ArgumentChecks {
 public:
  template <class T, int Rank>
  Strided<const T, Rank> input(const char* name, const Field& field, std::int64_t rows,
                               int columns = 0) {
    SUNDOG_IMPL_REQUIRE(fits<T>(field, rows, columns), named(field, name), " is ",
                        describe(field.impl_shape()), ", but must be at least ",
                        describe({Rank, element_type_of<T>(), {rows, columns}, {}}));
    require_access<Exec>(field, Access::read, name);
    used_.at(count_++) = {name, &field, rows, columns};
    return strided_of<const T, Rank>(field);
  }

  RealTable output(const char* name, const Field& field, std::int64_t rows, int columns) {
    SUNDOG_IMPL_REQUIRE(
        fits<float>(field, rows, columns) || fits<double>(field, rows, columns), named(field, name),
        " is ", describe(field.impl_shape()), ", but must be at least ",
        format_extents(FieldIndices{rows, columns}, columns == 0 ? 1 : 2), " of float or double");
    require_access<Exec>(field, Access::write, name);
    const Used written = {name, &field, rows, columns};
    for (int u = 0; u < count_; ++u) {
      SUNDOG_IMPL_REQUIRE(!written.overlaps(used_[u]), named(field, name),
                          " is added to, but shares memory with ",
                          named(*used_[u].field, used_[u].name));
    }
    used_.at(count_++) = written;
    return real_table_of(field);
  }

 private:
  struct Used {
    const char* name;
    const Field* field;
    std::int64_t rows;
    int columns;

    Column column(int c) const {
      const FieldShape& shape = field->impl_shape();
      const std::int64_t size = shape.element.bytes;
      return {reinterpret_cast<std::intptr_t>(field->impl_data()) + c * shape.strides[1] * size,
              shape.strides[0] * size, rows, size};
    }

    bool overlaps(const Used& other) const {
      for (int c = 0; rows > 0 && other.rows > 0 && c < std::max(1, columns); ++c) {
        for (int d = 0; d < std::max(1, other.columns); ++d) {
          if (column(c).overlaps(other.column(d))) return true;
        }
      }
      return false;
    }
  };

  template <class T>
  static bool fits(const Field& field, std::int64_t rows, int columns) {
    return columns == 0 ? is_list_of<T>(field, rows) : is_table_of<T>(field, rows, columns);
  }

  std::array<Used, 7> used_ = {};
  int count_ = 0;
};

}  // namespace Sundog::Impl
