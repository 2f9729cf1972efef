#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// b0, k2, k3, k4: the sum of kp (r - b0)^p
template <>
struct Definition<Potential::class2_bond> : FunctionOfDistance<Term::class2_bond, 4> {
  static constexpr const char* name = "Class2_Bond";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {1, -2, -3, -4};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    return anharmonic(r.length - in.p[0], in.p);
  }
};

}  // namespace Sundog::Impl
