#pragma once

#include <impl/base/Sundog_Require.hpp>
#include <impl/potentials/Sundog_Definition.hpp>

namespace Sundog::Impl {

/// What the tabulated potentials share. Their parameters are the index of a function, and a factor.
template <int Atoms, Coordinate Of, Term Sum>
struct Tabulated : FunctionOf<Atoms, Of, Sum, 2> {
  static constexpr int kernel_parameters = 4;
  enum { first_cell, factor, cells, cells_per_unit };

  static ParameterValues convert(const ParameterValues& p, const SharedParameters& shared) {
    const auto [first, count, width] = shared.functions[int(p[0])];
    return {first, p[1], count, 1 / (Atoms == 2 ? width * shared.length_scale : width)};
  }

  static std::string fault_in(const double* a, const double* b, const SharedTables& shared) {
    if (!is_whole_within(a[0], 0, double(shared.functions.size()) - 1))
      return concatenate("it asks for function ", a[0], ", and there are ",
                         shared.functions.size());
    if (a[0] != b[0]) return "the states A and B have different functions";
    const std::vector<double>& x = shared.functions[int(a[0])].coordinates;
    const auto is_near = [](double given, double wanted) {
      return std::abs(given - wanted) <= 1e-7 * std::abs(wanted);
    };
    if (is_near(x.front(), Atoms == 4 ? -pi : 0) && (Atoms == 2 || is_near(x.back(), pi)))
      return "";
    return concatenate("function ", a[0], " runs from ", x.front(), " to ", x.back(), ", but must ",
                       Atoms == 2   ? "start at 0"
                       : Atoms == 3 ? "run from 0 to pi"
                                    : "run from -pi to pi");
  }

  /// `x` counts from the function's first point. Beyond its last cell it adds nothing, and reports
  /// a fault.
  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> interpolate(const In& in, T x) {
    const T* p = in.p;
    const T place = x * p[cells_per_unit];
    const auto is_beyond = place >= p[cells];
    if (Atoms == 2 && In::G::any(is_beyond))
      in.accessor.report_fault(BondedFault::beyond_table, is_beyond);
    const T below = In::G::nearest_integer(place - ScalarOf<T>(0.5));
    const T cell = below > 0 ? (below < p[cells] ? below : p[cells] - 1) : T{};  // even for a NaN
    T coefficients[4];
    In::template load_cell<1>(in.accessor.call.table_cells, p[first_cell] + cell, 0, coefficients);
    const Energy<T> f = power_series<4>(is_beyond ? T{} : place - cell, coefficients, in.dp);
    const T k = is_beyond ? T{} : p[factor];
    return {k * f.value, k * p[cells_per_unit] * f.slope, in.dp[factor] * f.value};
  }
};

}  // namespace Sundog::Impl
