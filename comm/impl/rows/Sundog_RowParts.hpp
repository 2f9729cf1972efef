#pragma once

#include <impl/field/Sundog_FieldShape.hpp>
#include <impl/rows/Sundog_RowTables.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

std::int64_t bytes_per_row(const FieldShape& field);

/// Appends the parts of a call's fields, and returns the bytes of one row of them all.
std::int64_t split_rows(const std::vector<FieldShape>& fields, bool applies_shifts,
                        std::vector<RowPart>& parts);

}  // namespace Sundog::Impl
