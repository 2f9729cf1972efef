#pragma once

// What each potential's file states, and what its formula may use. The formulas serve every kernel,
// so T is float, double, or in the CPU kernels a vector of them.

#include <impl/kernels/Sundog_BondedGeometry.hpp>
#include <impl/model/Sundog_PotentialFacts.hpp>

#include <cmath>
#include <string>

namespace Sundog::Impl {

/// For a parameter that stands for an index or a count.
inline bool is_whole_within(double value, double least, double most) {
  return value == std::trunc(value) && value >= least && value <= most;
}

/// An energy, with its slopes by the potential's coordinate and by lambda.
template <class T>
struct Energy {
  T value, slope, dvdl;

  /// For another coordinate, of which the present one is a function with this slope.
  SUNDOG_IMPL_INLINE Energy chained(T factor) const { return {value, slope * factor, dvdl}; }
};

/// Each potential specialises this. Its base, from below, says which Term it adds to and how many
/// parameters the user gives. It must have the `name` of that Term, and a function `evaluate`,
/// which gives its Energy from the Operands `in` and its coordinate.
template <Potential>
struct Definition;

/// The members that a definition may leave out.
template <int Atoms, Coordinate Of, Term Sum, int Parameters>
struct FunctionOf {
  static constexpr int atoms = Atoms, parameters = Parameters;
  static constexpr Term term = Sum;
  static constexpr Coordinate coordinate = Of;
  static constexpr bool has_state_b = true, is_alias = false;
  static constexpr bool is_restraint = false, may_repeat_atoms = false;

  /// Whether the first of the kernels' parameters is an angle. They get its cosine there, and its
  /// sine as the fourth.
  static constexpr bool has_phase = Of == Coordinate::phase;

  static constexpr LengthPowers length_powers = {};

  /// From the user's parameters to the kernels', which lambda mixes linearly. If that makes more of
  /// them, `kernel_parameters` says how many.
  static ParameterValues convert(const ParameterValues& p, const SharedParameters& /*shared*/) {
    return p;
  }
  static constexpr int kernel_parameters = 0;

  /// What is wrong with finite parameters of the states A and B, or nothing.
  static std::string fault_in(const double* /*a*/, const double* /*b*/,
                              const SharedTables& /*shared*/) {
    return {};
  }
};

template <Term Sum, int Parameters>
using FunctionOfDistance = FunctionOf<2, Coordinate::distance, Sum, Parameters>;
template <Term Sum, int Parameters>
using FunctionOfAngle = FunctionOf<3, Coordinate::cosine, Sum, Parameters>;
template <Term Sum, int Parameters>
using FunctionOfDihedral = FunctionOf<4, Coordinate::dihedral, Sum, Parameters>;

/// The base of a potential that runs the formula of another.
template <Potential Other, Term Sum>
struct SameFormulaAs : Definition<Other> {
  static constexpr bool is_alias = true;
  static constexpr Term term = Sum;
};

template <class T>
SUNDOG_IMPL_INLINE T half_of(T x) {
  return ScalarOf<T>(0.5) * x;
}

/// k/2 deviation^2, where p[1] is k and the deviation is from p[0].
template <class T>
SUNDOG_IMPL_INLINE Energy<T> harmonic(T deviation, const T* p, const T* dp) {
  const T slope = p[1] * deviation;
  return {half_of(slope) * deviation, slope,
          half_of(dp[1]) * deviation * deviation - slope * dp[0]};
}

/// The sum of k deviation^n for n = 2 to 4, where p[n - 1] is k.
template <class T>
SUNDOG_IMPL_INLINE Energy<T> anharmonic(T deviation, const T* p) {
  return {deviation * deviation * (p[1] + deviation * (p[2] + deviation * p[3])),
          deviation * (2 * p[1] + deviation * (3 * p[2] + deviation * 4 * p[3])), T{}};
}

template <int Count, class T>
SUNDOG_IMPL_INLINE Energy<T> power_series(T x, const T* p, const T* dp) {
  Energy<T> sum = {p[Count - 1], T{}, dp[Count - 1]};
  SUNDOG_IMPL_UNROLLED(step, Count - 1) {
    const int n = Count - 2 - step;
    sum = {sum.value * x + p[n], sum.slope * x + sum.value, sum.dvdl * x + dp[n]};
  }
  return sum;
}

}  // namespace Sundog::Impl
