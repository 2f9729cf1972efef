#pragma once

#include <Sundog_Field.hpp>
#include <impl/base/Sundog_Hash.hpp>

#include <cstddef>
#include <cstdint>

namespace Sundog::Impl {

/// All that a warm call needs to know of its fields, found in one pass over them.
struct FieldsHash {
  std::uint64_t layouts = 0;  // all that the checks and the tables of a call depend on
  std::uint64_t addresses = 0;

  /// A plan of rows takes any number of them, so that extent is left out.
  FieldsHash(Fields fields, bool are_rows) {
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const Field& field = fields[f];
      const FieldShape& shape = field.impl_shape();
      const auto bit = [](bool holds, int place) { return std::uint64_t(holds ? 1 : 0) << place; };
      const std::uint64_t flags = bit(shape.is_shifted, 0) | bit(field.impl_writable(), 1) |
                                  bit(field.impl_reachable(true), 2) |
                                  bit(field.impl_reachable(false), 3) | shape.element.kind << 4 |
                                  shape.rank << 6 | std::uint64_t(shape.row_dimension) << 10;
      std::uint64_t layout =
          mixed(flags, std::uint64_t(shape.element.bytes) << 32 | shape.element.alignment);
      for (int d = 0; d < shape.rank; ++d) {
        const std::uint64_t extent = are_rows && d == shape.row_dimension ? 0 : shape.extents[d];
        layout = mixed(layout, mixed(extent, shape.strides[d]));
      }
      layouts = mixed(layouts, layout);
      addresses = mixed(addresses, reinterpret_cast<std::uintptr_t>(field.impl_data()));
    }
  }
};

}  // namespace Sundog::Impl
