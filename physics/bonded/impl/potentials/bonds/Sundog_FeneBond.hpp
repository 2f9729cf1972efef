#pragma once

#include <impl/base/Sundog_Require.hpp>
#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// bm, k: -k/2 bm^2 ln(1 - r^2 / bm^2). From bm on it adds nothing, and reports a fault.
template <>
struct Definition<Potential::fene_bond> : FunctionOfDistance<Term::fene_bond, 2> {
  static constexpr const char* name = "FENE_Bonds";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {1, -2};

  static std::string fault_in(const double* a, const double* /*b*/,
                              const SharedTables& /*shared*/) {
    return a[0] > 0 ? "" : concatenate("the greatest length is ", a[0], ", but must be positive");
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    const T* p = in.p;
    const auto is_broken = r.length >= p[0];
    if (In::G::any(is_broken)) in.accessor.report_fault(BondedFault::overstretched, is_broken);
    const T held = is_broken ? T{} : r.length;
    const T slack = (p[0] - held) * (p[0] + held) / (p[0] * p[0]);
    return {-half_of(p[1]) * p[0] * p[0] * In::G::log(slack), p[1] * held / slack, T{}};
  }
};

}  // namespace Sundog::Impl
