#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// phi0, width, k: k/2 (|phi - phi0| - width)^2 beyond the width, with the difference in [-pi, pi)
template <>
struct Definition<Potential::dihedral_restraint> : FunctionOfDihedral<Term::dihedral_restraint, 3> {
  static constexpr const char* name = "Dih_Rest";
  static constexpr bool is_restraint = true, has_phase = true;

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Torsion<T>& phi) {
    const T* p = in.p;
    const T* dp = in.dp;
    const Rotation<T> phase = phi + Rotation<T>{p[0], -p[3]};
    const T d = In::G::signed_angle_from(phase.sine, phase.cosine);
    const T excess = d > p[1] ? d - p[1] : smaller(T{}, d + p[1]);
    const T slope = p[2] * excess;
    return {half_of(slope) * excess, slope,
            half_of(dp[2]) * excess * excess - slope * (dp[0] + (excess > 0 ? dp[1] : -dp[1]))};
  }
};

}  // namespace Sundog::Impl
