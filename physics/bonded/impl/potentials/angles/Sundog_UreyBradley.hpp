#pragma once

#include <impl/potentials/angles/Sundog_HarmonicAngle.hpp>

namespace Sundog::Impl {

/// theta0, k, r0, k13: a harmonic angle, plus k13/2 (r13 - r0)^2
template <>
struct Definition<Potential::urey_bradley> : FunctionOfAngle<Term::urey_bradley, 4> {
  static constexpr const char* name = "U-B";
  static constexpr LengthPowers length_powers = {0, 0, 1, -2};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const BondAngle<T>& angle) {
    const Vec<T> d = in.nearest_between(0, 2);
    const Distance<T> r13(d);
    const Energy<T> bond =
        harmonic(r13.inverse > 0 ? r13.length - in.p[2] : T{}, in.p + 2, in.dp + 2);
    in.push_between(0, 2, d, (-bond.slope * r13.inverse) * d);
    in.sums.add(bond.value, bond.dvdl);
    return Definition<Potential::harmonic_angle>::evaluate(in, angle);
  }
};

}  // namespace Sundog::Impl
