#pragma once

#include <impl/base/Sundog_Require.hpp>
#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// geometry, radius, k: k/2 (d - |radius|)^2 outside, or inside if the radius is negative. d is the
/// length of `in.r[0]`, x - X, along the geometry's axes.
template <>
struct Definition<Potential::flat_bottomed_restraint>
    : FunctionOf<1, Coordinate::positions, Term::flat_bottomed_restraint, 3> {
  static constexpr const char* name = "Flat-b_P-R";
  static constexpr bool is_restraint = true, has_state_b = false;
  static constexpr LengthPowers length_powers = {0, 1, -2};
  static constexpr int kernel_parameters = 7;

  static ParameterValues convert(const ParameterValues& p, const SharedParameters& /*shared*/) {
    // A sphere, a cylinder along z, layers across x, y and z, and cylinders along x, y and z.
    constexpr double axes[8][3] = {{1, 1, 1}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0},
                                   {0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
    const auto [x, y, z] = axes[int(p[0]) - 1];
    return {std::abs(p[1]), p[2], p[1] < 0 ? -1.0 : 1.0, 0, x, y, z};
  }

  static std::string fault_in(const double* a, const double* /*b*/,
                              const SharedTables& /*shared*/) {
    const bool exists = is_whole_within(a[0], 1, 8);
    return exists ? "" : concatenate("the geometry is ", a[0], ", but must be from 1 to 8");
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    enum { radius, k, side };
    T axes[4];
    in.accessor.load_quad(1, axes);
    const Vec<T> d = {axes[0] * in.r[0].x, axes[1] * in.r[0].y, axes[2] * in.r[0].z};
    const Distance<T> r(d);
    const T outside = r.inverse > 0 ? r.length - in.p[radius] : T{};
    const T excess = in.p[side] * outside > 0 ? outside : T{};
    in.f[0] = (-in.p[k] * excess * r.inverse) * d;
    return {half_of(in.p[k]) * excess * excess, T{}, T{}};
  }
};

}  // namespace Sundog::Impl
