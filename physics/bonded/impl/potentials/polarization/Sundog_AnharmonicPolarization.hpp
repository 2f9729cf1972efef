#pragma once

#include <impl/potentials/polarization/Sundog_Polarization.hpp>

namespace Sundog::Impl {

/// k, cut, k4: k/2 r^2, plus k4 (r - cut)^4 beyond the cut
template <>
struct Definition<Potential::anharmonic_polarization>
    : FunctionOfDistance<Term::anharmonic_polarization, 3> {
  static constexpr const char* name = "Anharm_Pol";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {-2, 1, -4};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    const Energy<T> spring = Definition<Potential::polarization>::evaluate(in, r);
    const T excess = larger(T{}, r.length - in.p[1]);
    const T cubic = in.p[2] * excess * excess * excess;
    return {spring.value + cubic * excess, spring.slope + 4 * cubic, T{}};
  }
};

}  // namespace Sundog::Impl
