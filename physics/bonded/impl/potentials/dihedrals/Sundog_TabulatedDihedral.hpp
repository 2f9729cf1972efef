#pragma once

#include <impl/potentials/Sundog_Tabulated.hpp>

namespace Sundog::Impl {

/// f, k: k f(phi)
template <>
struct Definition<Potential::tabulated_dihedral>
    : Tabulated<4, Coordinate::dihedral, Term::tabulated_dihedral> {
  static constexpr const char* name = "Tab_Dih";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Torsion<T>& phi) {
    return interpolate(in, In::G::signed_angle_from(phi.sine, phi.cosine) + ScalarOf<T>(pi));
  }
};

}  // namespace Sundog::Impl
