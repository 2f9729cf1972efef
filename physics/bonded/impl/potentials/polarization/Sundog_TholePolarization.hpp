#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// c, a: the sum of +-c/r (1 - (1 + a r/2) exp(-a r)) over the distances between two dipoles
template <>
struct Definition<Potential::thole_polarization>
    : FunctionOf<4, Coordinate::positions, Term::thole_polarization, 2> {
  static constexpr const char* name = "Thole_Pol";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {1, -1};

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    T energy = {};
    SUNDOG_IMPL_UNROLLED(pair, 4) {
      const int first = pair % 2;
      const int second = 2 + pair / 2;
      const Vec<T> d = in.nearest_between(first, second);
      const Distance<T> r(d);
      const T coulomb = (first == pair / 2 ? in.p[0] : -in.p[0]) * r.inverse;
      const T u = in.p[1] * r.length;
      const T decay = In::G::each(-u, [](ScalarOf<T> x) { return Math::exp(x); });
      const T screened = coulomb * (1 - (1 + half_of(u)) * decay);
      const T slope = half_of(coulomb) * in.p[1] * (1 + u) * decay - screened * r.inverse;
      in.push_between(first, second, d, (-slope * r.inverse) * d);
      energy += screened;
    }
    return {energy, T{}, T{}};
  }
};

}  // namespace Sundog::Impl
