#pragma once

#include <impl/base/Sundog_BoxFacts.hpp>

#include <cfloat>

namespace Sundog::Impl {

/// In the kernels' unit of length. A zero inverse makes an axis open. The names that end in 2 are
/// squares of lengths, and the greatest Real stands for no bound.
template <class Real>
struct KernelBox {
  Real ax, bx, by, cx, cy, cz;
  Real inverse_ax, inverse_by, inverse_cz;
  bool is_periodic;

  Real unique_below2;  // a shorter displacement is its own nearest image
  Real search_above2;  // rounding along each axis may miss the nearest image of a longer one
  Real far_above2;     // of a longer one, float cannot take off the box vectors without loss

  // What the rounding of positions is measured against: the bonds of the topology, or zero; and
  // the same, or else a part of the box, for an interaction whose own size says nothing.
  Real bond_length2, fallback_length2;

  Lattice lattice;

  /// `scale` and `bond_length` are those of the LengthUnit. An axis that is longer than a Real can
  /// be is open.
  SUNDOG_IMPL_INLINE static KernelBox of(const BoxFacts& facts, double scale, double bond_length) {
    constexpr double unbounded = sizeof(Real) == 4 ? FLT_MAX : DBL_MAX;
    Real v[3][3];
    Real inverses[3];
    double squares[3] = {};
    Lattice scaled = facts.lattice;
    bool is_periodic = false;
    for (int axis = 0; axis < 3; ++axis) {
      const bool wraps = facts.periodic[axis] && facts.vectors[axis][axis] * scale < unbounded;
      for (int c = 0; c < 3; ++c) {
        v[axis][c] = wraps ? Real(facts.vectors[axis][c] * scale) : 0;
        scaled.vectors[axis][c] *= scale;
        squares[axis] += scaled.vectors[axis][c] * scaled.vectors[axis][c];
      }
      inverses[axis] = wraps ? 1 / v[axis][axis] : 0;
      is_periodic = is_periodic || wraps;
    }
    const auto bound = [&](double square) {
      return Real(is_periodic ? smaller(square, +unbounded) : unbounded);
    };
    const Real unique_below2 = bound(0.249 * squares[0]);  // half of it, less a margin for rounding
    const auto bond_length2 = Real(smaller(bond_length * bond_length, +unbounded));
    return {v[0][0],
            v[1][0],
            v[1][1],
            v[2][0],
            v[2][1],
            v[2][2],
            inverses[0],
            inverses[1],
            inverses[2],
            is_periodic,
            unique_below2,
            facts.is_rectangular ? Real(unbounded) : unique_below2,
            sizeof(Real) == 4 ? bound(4 * (squares[0] + squares[1] + squares[2])) : Real(unbounded),
            bond_length2,
            bond_length2 > 0 ? bond_length2 : bound(squares[0] / 64),
            scaled};
  }
};

/// For a call that reads its box from device memory.
struct DeviceBoxUse {
  static constexpr int kernel_bytes = 4096;

  const BoxFacts* facts;  // or null
  double bond_length;
  char* kernel;  // room for one
};

}  // namespace Sundog::Impl
