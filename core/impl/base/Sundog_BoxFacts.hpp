#pragma once

#include <impl/base/Sundog_Lattice.hpp>

namespace Sundog::Impl {

/// All that kernels need to know of a box, in a form that may lie in device memory.
struct BoxFacts {
  double vectors[3][3];
  bool periodic[3];
  bool is_rectangular;
  Lattice lattice;

  /// The box must be valid.
  static BoxFacts of(const Box& box) {
    BoxFacts facts = {{}, {}, Impl::is_rectangular(box), Lattice::of(box)};
    for (int axis = 0; axis < 3; ++axis) {
      facts.periodic[axis] = box.periodic[axis];
      for (int c = 0; c < 3; ++c) facts.vectors[axis][c] = box.vectors[axis][c];
    }
    return facts;
  }
};

}  // namespace Sundog::Impl
