#pragma once

#include <impl/potentials/Sundog_Tabulated.hpp>

namespace Sundog::Impl {

/// f, k: k f(theta)
template <>
struct Definition<Potential::tabulated_angle>
    : Tabulated<3, Coordinate::cosine, Term::tabulated_angle> {
  static constexpr const char* name = "Tab_Angles";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const BondAngle<T>& angle) {
    return interpolate(in, angle.radians()).chained(-angle.inverse_sine);
  }
};

}  // namespace Sundog::Impl
