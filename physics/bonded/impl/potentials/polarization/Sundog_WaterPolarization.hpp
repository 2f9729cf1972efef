#pragma once

#include <impl/base/Sundog_Require.hpp>
#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// kx, ky, kz, the H-H distance: a spring from a site to its shell. z points from O to the site, x
/// out of the water's plane, and y from H to H. Those axes are taken as fixed, as GROMACS does.
template <>
struct Definition<Potential::water_polarization>
    : FunctionOf<5, Coordinate::positions, Term::water_polarization, 4> {
  static constexpr const char* name = "Water_Pol";
  static constexpr bool has_state_b = false;
  static constexpr LengthPowers length_powers = {-2, -2, -2, 1};

  static std::string fault_in(const double* a, const double* /*b*/,
                              const SharedTables& /*shared*/) {
    return a[3] > 0 ? "" : concatenate("the H-H distance is ", a[3], ", but must be positive");
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    const auto unit = [](const Vec<T>& v) { return In::G::inverse_length(v) * v; };
    const Vec<T>* r = in.r;
    const Vec<T> along_x = unit(cross(unit(r[1] - r[0]), unit(r[2] - r[0])));
    const Vec<T> along_y = (1 / in.p[3]) * (r[2] - r[1]);
    const Vec<T> along_z = unit(r[3] - r[0]);
    const Vec<T> d = r[4] - r[3];
    const T z = dot(d, along_z);
    const T x = dot(d - z * along_z, along_x);
    const T y = dot(d - z * along_z - x * along_x, along_y);
    const Vec<T> pull = (in.p[0] * x) * along_x + (in.p[1] * y) * along_y + (in.p[2] * z) * along_z;
    in.f[3] += pull;
    in.f[4] -= pull;
    in.add_torque(cross(pull, d));
    return {half_of(in.p[0] * x * x + in.p[1] * y * y + in.p[2] * z * z), T{}, T{}};
  }
};

}  // namespace Sundog::Impl
