#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// a1, a2, a13, k: k (r13 - a13) (r1 - a1 + r2 - a2)
template <>
struct Definition<Potential::cross_bond_angle>
    : FunctionOf<3, Coordinate::positions, Term::cross_bond_angle, 4> {
  static constexpr const char* name = "BA-Cross";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {1, 1, 1, -2};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    const T* p = in.p;
    const Distance<T> r1(in.r[0]);
    const Distance<T> r2(in.r[2]);
    const Vec<T> across = in.nearest_between(0, 2);
    const Distance<T> r13(across);
    const T by_bonds = p[3] * (r13.length - p[2]);
    const T stretches = (r1.length - p[0]) + (r2.length - p[1]);
    in.f[0] -= (by_bonds * r1.inverse) * in.r[0];
    in.f[2] -= (by_bonds * r2.inverse) * in.r[2];
    in.push_between(0, 2, across, (-p[3] * stretches * r13.inverse) * across);
    return {by_bonds * stretches, T{}, T{}};
  }
};

}  // namespace Sundog::Impl
