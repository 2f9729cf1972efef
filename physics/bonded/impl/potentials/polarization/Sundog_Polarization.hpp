#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// k: k/2 r^2
template <>
struct Definition<Potential::polarization> : FunctionOfDistance<Term::polarization, 1> {
  static constexpr const char* name = "Polarization";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {-2};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    return {half_of(in.p[0] * r.length) * r.length, in.p[0] * r.length, T{}};
  }
};

}  // namespace Sundog::Impl
