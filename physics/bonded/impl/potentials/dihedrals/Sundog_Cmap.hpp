#pragma once

#include <impl/base/Sundog_Require.hpp>
#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// The index of a CorrectionMap, which gives the energy of two consecutive dihedrals.
template <>
struct Definition<Potential::cmap> : FunctionOf<5, Coordinate::positions, Term::cmap, 1> {
  static constexpr const char* name = "CMAP_Dih";
  static constexpr bool has_state_b = false;

  static ParameterValues convert(const ParameterValues& p, const SharedParameters& shared) {
    return {shared.maps[int(p[0])][0], shared.maps[int(p[0])][1]};
  }

  static std::string fault_in(const double* a, const double* /*b*/, const SharedTables& shared) {
    const auto maps = double(shared.map_count);
    const bool exists = is_whole_within(a[0], 0, maps - 1);
    return exists ? "" : concatenate("it asks for map ", a[0], ", and there are ", maps);
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in) {
    using Real = ScalarOf<T>;
    const T points = in.p[1];
    const T per_radian = points * Real(0.5 / pi);
    const Torsion<T> phi[2] = {Torsion<T>(in.r), Torsion<T>(in.r + 1)};
    T cell[2];
    T fraction[2];
    SUNDOG_IMPL_UNROLLED(d, 2) {
      const T place =
          (In::G::signed_angle_from(phi[d].sine, phi[d].cosine) + Real(pi)) * per_radian;
      const T below = In::G::nearest_integer(place - Real(0.5));
      cell[d] = below > 0 ? (below < points ? below : points - 1) : T{};  // even for a NaN
      fraction[d] = place - cell[d];
    }
    T energies[4];  // by power of the first fraction
    T slopes[4];
    SUNDOG_IMPL_UNROLLED(power, 4) {
      T coefficients[4];
      In::template load_cell<4>(in.accessor.call.map_cells, in.p[0] + cell[0] * points + cell[1],
                                power, coefficients);
      const Energy<T> along_second = power_series<4>(fraction[1], coefficients, in.dp);
      energies[power] = along_second.value;
      slopes[power] = along_second.slope;
    }
    const Energy<T> energy = power_series<4>(fraction[0], energies, in.dp);
    phi[0].push(per_radian * energy.slope, in.f);
    phi[1].push(per_radian * power_series<4>(fraction[0], slopes, in.dp).value, in.f + 1);
    return {energy.value, T{}, T{}};
  }
};

}  // namespace Sundog::Impl
