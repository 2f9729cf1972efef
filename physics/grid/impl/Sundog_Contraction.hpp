#pragma once

#include <impl/Sundog_Pairs.hpp>

#include <cstdint>

namespace Sundog::Impl {

struct ContractionArguments {
  const SetPair* pairs;
  int pair_count;
  const double* sphi;
  double* cartesian;
  double* scratch;
  double* matrix;  // pab or hab
  std::int64_t matrix_stride;
};

/// Two small dense products for each pair of sets, by Kokkos Kernels.
template <class Exec>
struct Contraction {
  /// cartesian = sphi_a' block sphi_b
  static void to_cartesian(const Exec& exec, const ContractionArguments& arguments);

  /// block += sphi_a cartesian sphi_b'
  static void add_to_blocks(const Exec& exec, const ContractionArguments& arguments);
};

}  // namespace Sundog::Impl
