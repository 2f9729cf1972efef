#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// kx, ky, kz: the sum of k/2 (x - X)^2. `in.r[0]` is x - X.
template <>
struct Definition<Potential::position_restraint>
    : FunctionOf<1, Coordinate::positions, Term::position_restraint, 3> {
  static constexpr const char* name = "Position_Rest";
  static constexpr bool is_restraint = true;
  static constexpr LengthPowers length_powers = {-2, -2, -2};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    const Vec<T> d = in.r[0];
    in.f[0] = {-in.p[0] * d.x, -in.p[1] * d.y, -in.p[2] * d.z};
    return {-half_of(dot(d, in.f[0])), T{},
            half_of(in.dp[0] * d.x * d.x + in.dp[1] * d.y * d.y + in.dp[2] * d.z * d.z)};
  }
};

}  // namespace Sundog::Impl
