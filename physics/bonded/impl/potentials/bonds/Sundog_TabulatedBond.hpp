#pragma once

#include <impl/potentials/Sundog_Tabulated.hpp>

namespace Sundog::Impl {

/// f, k: k f(r)
template <>
struct Definition<Potential::tabulated_bond>
    : Tabulated<2, Coordinate::distance, Term::tabulated_bond> {
  static constexpr const char* name = "Tab_Bonds";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    return interpolate(in, r.length);
  }
};

/// The same, with its energy summed apart.
template <>
struct Definition<Potential::tabulated_link>
    : SameFormulaAs<Potential::tabulated_bond, Term::tabulated_link> {
  static constexpr const char* name = "Tab_Bonds_NC";
};

}  // namespace Sundog::Impl
