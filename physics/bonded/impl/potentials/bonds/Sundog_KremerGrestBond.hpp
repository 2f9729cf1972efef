#pragma once

#include <impl/model/Sundog_Interactions.hpp>
#include <impl/potentials/bonds/Sundog_FeneBond.hpp>

namespace Sundog::Impl {

/// bm, k, epsilon, sigma: a FENE bond, plus the repulsive part of a Lennard-Jones potential, raised
/// by epsilon. As in LAMMPS, 1 - r^2 / bm^2 is kept from falling below 0.1, which is a fault.
template <>
struct Definition<Potential::kremer_grest_bond> : FunctionOfDistance<Term::kremer_grest_bond, 4> {
  static constexpr const char* name = "Kremer-Grest";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {1, -2, 0, 1};

  static ParameterValues convert(const ParameterValues& p, const SharedParameters& /*shared*/) {
    return {1 / (p[0] * p[0]), p[1], p[2], p[3] * p[3]};
  }

  static std::string fault_in(const double* a, const double* b, const SharedTables& shared) {
    return Definition<Potential::fene_bond>::fault_in(a, b, shared);
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    constexpr auto least = ScalarOf<T>(least_kremer_grest_slack);
    const T* p = in.p;
    T slack = 1 - dot(in.r[0], in.r[0]) * p[0];
    const auto is_too_long = slack < least;
    if (In::G::any(is_too_long)) in.accessor.report_fault(BondedFault::overstretched, is_too_long);
    slack = is_too_long ? In::G::constant(least) : slack;
    const T square = p[3] * r.inverse * r.inverse;
    const T sixth = square * square * square;
    const T excess = 2 * sixth > 1 ? 2 * sixth - 1 : T{};
    return {p[2] * excess * excess - half_of(p[1]) / p[0] * In::G::log(slack),
            p[1] * r.length / slack - 24 * p[2] * excess * sixth * r.inverse, T{}};
  }
};

}  // namespace Sundog::Impl
