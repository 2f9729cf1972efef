#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// a1, a2, k: k (r1 - a1) (r2 - a2)
template <>
struct Definition<Potential::cross_bond_bond>
    : FunctionOf<3, Coordinate::positions, Term::cross_bond_bond, 3> {
  static constexpr const char* name = "Bond-Cross";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {1, 1, -2};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    const Distance<T> r1(in.r[0]);
    const Distance<T> r2(in.r[2]);
    const T by_first = in.p[2] * (r2.length - in.p[1]);
    const T first = r1.length - in.p[0];
    in.f[0] -= (by_first * r1.inverse) * in.r[0];
    in.f[2] -= (in.p[2] * first * r2.inverse) * in.r[2];
    return {by_first * first, T{}, T{}};
  }
};

}  // namespace Sundog::Impl
