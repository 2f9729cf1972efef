#pragma once

#include <Sundog_BondedTopology.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// phase, k, n: k (1 + cos(n phi - phase))
template <>
struct Definition<Potential::proper_dihedral>
    : FunctionOf<4, Coordinate::phase, Term::proper_dihedral, 3> {
  static constexpr const char* name = "Proper_Dih";

  static ParameterValues convert(const ParameterValues& p, const SharedParameters& /*shared*/) {
    return {p[2] < 0 ? -p[0] : p[0], p[1], std::abs(p[2])};
  }

  static std::string fault_in(const double* a, const double* b, const SharedTables& /*shared*/) {
    constexpr int most = BondedTopology::max_multiplicity;
    if (!is_whole_within(a[2], -most, most))
      return concatenate("the multiplicity ", a[2], " is not a whole number within +-", most);
    return a[2] == b[2] ? ""
                        : concatenate("the multiplicity is ", a[2], " in state A, but ", b[2],
                                      " in state B");
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Rotation<T>& phase) {
    const T* p = in.p;
    return {p[1] * (1 + phase.cosine), -p[1] * p[2] * phase.sine,
            in.dp[1] * (1 + phase.cosine) + p[1] * phase.sine * in.dp[0]};
  }
};

}  // namespace Sundog::Impl
