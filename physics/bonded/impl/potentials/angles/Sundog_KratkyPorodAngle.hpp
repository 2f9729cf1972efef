#pragma once

#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// k: k (1 + cos theta)
template <>
struct Definition<Potential::kratky_porod_angle> : FunctionOfAngle<Term::kratky_porod_angle, 1> {
  static constexpr const char* name = "Kratky-Porod";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const BondAngle<T>& angle) {
    return {in.p[0] * (1 + angle.cosine), in.p[0], in.dp[0] * (1 + angle.cosine)};
  }
};

}  // namespace Sundog::Impl
