#pragma once

#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/tasks/Sundog_Pairs.hpp>

namespace Sundog::Impl {

struct ContractionArguments {
  Span<const SetPair> pairs;
  int pair_count;
  UnmanagedView<const double*> sphi;
  UnmanagedView<double*> cartesian, scratch;
  Strided<double, 1> matrix;  // pab or hab
};

/// Two small dense products for each pair of sets, by Kokkos Kernels.
template <class Exec>
class Contraction {
 public:
  /// cartesian = sphi_a' block sphi_b
  static void to_cartesian(const Exec& exec, const ContractionArguments& arguments);

  /// block += sphi_a cartesian sphi_b'
  static void add_to_blocks(const Exec& exec, const ContractionArguments& arguments);
};

}  // namespace Sundog::Impl
