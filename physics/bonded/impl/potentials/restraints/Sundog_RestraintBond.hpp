#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// low, up1, up2, k: harmonic below low and from up1 to up2, and linear beyond
template <>
struct Definition<Potential::restraint_bond> : FunctionOfDistance<Term::restraint_bond, 4> {
  static constexpr const char* name = "Restraint_Pot";
  static constexpr bool is_restraint = true;
  static constexpr LengthPowers length_powers = {1, 1, 1, -2};
  enum { low, up1, up2, k };

  /// How far a distance lies above the flat part; negative below it.
  template <class T>
  SUNDOG_IMPL_INLINE static T violation(T r, const T* p) {
    return r < p[low] ? r - p[low] : larger(T{}, r - p[up1]);
  }

  /// The part of a violation that the force grows with.
  template <class T>
  SUNDOG_IMPL_INLINE static T capped(T excess, const T* p) {
    return excess > 0 ? smaller(excess, p[up2] - p[up1]) : excess;
  }

  template <class T>
  SUNDOG_IMPL_INLINE static Energy<T> well(T excess, const T* p, const T* dp) {
    const T held = capped(excess, p);
    const T shape = held * (excess - half_of(held));
    return {p[k] * shape, p[k] * held,
            dp[k] * shape + p[k] * ((excess - held) * (dp[up2] - dp[up1]) -
                                    held * (excess < 0 ? dp[low] : dp[up1]))};
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    return well(violation(r.length, in.p), in.p, in.dp);
  }
};

}  // namespace Sundog::Impl
