#pragma once

#include <impl/potentials/dihedrals/Sundog_ProperDihedral.hpp>

namespace Sundog::Impl {

/// theta0, k, n: k (1 - cos(n (theta - theta0))), which is a proper dihedral's formula
template <int Atoms, Term Sum>
struct AngleRestraint : FunctionOf<Atoms, Coordinate::positions, Sum, 3> {
  using Periodic = Definition<Potential::proper_dihedral>;
  static constexpr bool is_restraint = true, has_phase = true, may_repeat_atoms = Atoms == 4;

  static ParameterValues convert(const ParameterValues& p, const SharedParameters& /*shared*/) {
    return {std::abs(p[2]) * p[0] + pi, p[1], std::abs(p[2])};
  }

  static constexpr auto fault_in = Periodic::fault_in;

  /// With the slope by the cosine.
  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> energy_of(const In& in, const BondAngle<T>& angle) {
    const Rotation<T> theta = {angle.cosine, angle.sine};
    return Periodic::evaluate(in, theta.multiple(in.p[2], {in.p[0], -in.p[3]}))
        .chained(-angle.inverse_sine);
  }
};

/// Of the angle between r_ji and r_lk.
template <>
struct Definition<Potential::angle_restraint> : AngleRestraint<4, Term::angle_restraint> {
  static constexpr const char* name = "Angle_Rest";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    const BondAngle<T> angle(in.r[1] - in.r[0], in.r[3] - in.r[2]);
    const Energy<T> energy = energy_of(in, angle);
    in.f[0] += energy.slope * angle.by_first;
    in.f[2] += energy.slope * angle.by_second;
    in.f[3] -= energy.slope * angle.by_second;
    return energy;
  }
};

/// Of the angle between r_ji and the z axis.
template <>
struct Definition<Potential::angle_restraint_z> : AngleRestraint<2, Term::angle_restraint_z> {
  static constexpr const char* name = "Angle_Rest_Z";

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    const BondAngle<T> angle(in.r[1] - in.r[0], {T{}, T{}, In::G::constant(1)});
    const Energy<T> energy = energy_of(in, angle);
    in.f[0] = energy.slope * angle.by_first;
    in.add_torque(cross(in.r[0], in.f[0]));
    return energy;
  }
};

}  // namespace Sundog::Impl
