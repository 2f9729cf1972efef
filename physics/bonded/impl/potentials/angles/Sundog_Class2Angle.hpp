#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// theta0, k2, k3, k4, m, a1, a2, n1, n2, b1, b2. With d = theta - theta0: the sum of kp d^p, plus
/// m (r1 - a1) (r2 - a2), plus (n1 (r1 - b1) + n2 (r2 - b2)) d
template <>
struct Definition<Potential::class2_angle> : FunctionOfAngle<Term::class2_angle, 11> {
  static constexpr const char* name = "Class2_Angle";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {0, 0, 0, 0, -2, 1, 1, -1, -1, 1, 1};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const BondAngle<T>& angle) {
    enum { m, a1, a2, n1, n2, b1, b2 };
    T p[8];
    in.accessor.load_quad(1, p);
    in.accessor.load_quad(2, p + 4);
    const Distance<T> r1(in.r[0]);
    const Distance<T> r2(in.r[2]);
    const T d = angle.radians() - in.p[0];
    in.f[0] -= ((p[m] * (r2.length - p[a2]) + p[n1] * d) * r1.inverse) * in.r[0];
    in.f[2] -= ((p[m] * (r1.length - p[a1]) + p[n2] * d) * r2.inverse) * in.r[2];
    const Energy<T> bend = anharmonic(d, in.p);
    const T bond_bond = p[m] * (r1.length - p[a1]) * (r2.length - p[a2]);
    const T bond_angle = p[n1] * (r1.length - p[b1]) + p[n2] * (r2.length - p[b2]);
    return {bend.value + bond_bond + bond_angle * d,
            -(bend.slope + bond_angle) * angle.inverse_sine, T{}};
  }
};

}  // namespace Sundog::Impl
