#pragma once

#include <impl/transform/Sundog_TaskFrame.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// In place: a Cartesian polynomial into grid steps (collocate), or moments in grid steps into
/// Cartesian ones (integrate).
template <int MaxL>
SUNDOG_IMPL_INLINE void change_axes(const TransformArguments& in, GridOperation operation,
                                    int slot) {
  if (!in.has_level(in.cutoffs[slot].level)) return;
  const int own_degree = in.coefficients.degree_of(slot);
  const Coefficients coefficients = in.coefficients.of_degree[own_degree];
  std::int64_t next = std::int64_t(in.cutoffs[slot].level) * in.axes_table_size + 1;
  for (int degree = 1; degree <= own_degree + in.coefficients.extra_degree; ++degree) {
    const int first = monomials_up_to(degree - 1);
    const int count = (degree + 1) * (degree + 2) / 2;
    const auto block = in.axes_tables.subspan(next, count * count);
    if (in.orthorhombic) {
      for (int i = 0; i < count; ++i) coefficients(slot, first + i) *= block[i * (count + 1)];
    } else {
      const int out_stride = operation == GridOperation::integrate ? count : 1;
      const int in_stride = operation == GridOperation::integrate ? 1 : count;
      constexpr int highest = 2 * MaxL + max_extra_degree;
      double before[(highest + 1) * (highest + 2) / 2];
      for (int j = 0; j < count; ++j) before[j] = coefficients(slot, first + j);
      for (int i = 0; i < count; ++i) {
        double sum = 0;
        for (int j = 0; j < count; ++j) sum += block[i * out_stride + j * in_stride] * before[j];
        coefficients(slot, first + i) = sum;
      }
    }
    next += std::int64_t(count) * count;
  }
}

/// For a range of slots, on the calling thread, compiled for its vector unit.
void change_axes_on_host(const TransformArguments& in, GridOperation operation, int first, int end);

}  // namespace Sundog::Impl
