#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// phi0, k: k/2 (|phi| - phi0)^2
template <>
struct Definition<Potential::unsigned_improper> : FunctionOfDihedral<Term::unsigned_improper, 2> {
  static constexpr const char* name = "Unsigned_Imp";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Torsion<T>& phi) {
    const T sign = phi.sine > 0 ? In::G::constant(1) : phi.sine < 0 ? In::G::constant(-1) : T{};
    const T size = In::G::angle_from(sign * phi.sine, phi.cosine);
    return harmonic(size - in.p[0], in.p, in.dp).chained(sign);
  }
};

}  // namespace Sundog::Impl
