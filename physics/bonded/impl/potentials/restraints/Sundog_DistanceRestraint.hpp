#pragma once

#include <impl/base/Sundog_Require.hpp>
#include <impl/kernels/Sundog_NearestImages.hpp>
#include <impl/potentials/restraints/Sundog_RestraintBond.hpp>

namespace Sundog::Impl {

/// low, up1, up2, k, pairs, place, is_conservative: a restraint bond on (sum of r^-6)^(-1/6). Each
/// pair works that out for itself, and so needs no launch before it and no sum over ranks.
template <>
struct Definition<Potential::distance_restraint> : FunctionOfDistance<Term::distance_restraint, 7> {
  static constexpr const char* name = "Dis_Rest";
  static constexpr bool is_restraint = true, has_state_b = false;
  static constexpr LengthPowers length_powers = {1, 1, 1, -2};

  static std::string fault_in(const double* a, const double* /*b*/,
                              const SharedTables& /*shared*/) {
    constexpr int most = BondedTopology::max_restraint_pairs;
    const double pairs = a[RestraintPairs::count];
    if (!is_whole_within(pairs, 1, most))
      return concatenate("it has ", pairs, " pairs, but must have 1 to ", most);
    if (!is_whole_within(a[RestraintPairs::place], 0, pairs - 1))
      return concatenate("its place is ", a[RestraintPairs::place], ", which is outside [0, ",
                         pairs, ')');
    return is_whole_within(a[6], 0, 1) ? ""
                                       : concatenate("is_conservative is ", a[6], ", not 0 or 1");
  }

  template <class In, class T = typename In::T>
  SUNDOG_IMPL_INLINE static Energy<T> evaluate(const In& in, const Distance<T>& r) {
    using Bond = Definition<Potential::restraint_bond>;
    T more[4];
    in.accessor.load_quad(1, more);
    const T pairs = more[0];
    const T ratio = In::G::by_lane([&](int lane) {
      return mean_over_own(in.accessor, lane, In::G::at(r.length, lane),
                           int(In::G::at(pairs, lane)), int(In::G::at(more[1], lane)));
    });
    const auto is_broken = ratio < 0;
    if (In::G::any(is_broken)) in.accessor.report_fault(BondedFault::pairs_outside_list, is_broken);
    const T excess = is_broken ? T{} : Bond::violation(ratio * r.length, in.p);
    const Energy<T> all = Bond::well(excess, in.p, in.dp);
    const T cube = ratio * ratio * ratio;
    return {all.value / pairs,
            more[2] > 0 ? all.slope * cube * cube * ratio
                        : in.p[Bond::k] * Bond::capped(excess / pairs, in.p),
            T{}};
  }

 private:
  /// The distance of the whole restraint over that of one pair. Negative if a pair is missing.
  template <class Accessor, class Real>
  SUNDOG_IMPL_INLINE static Real mean_over_own(const Accessor& accessor, int lane, Real own,
                                               int pairs, int place) {
    if (pairs == 1 || !(own > 0)) return 1;
    const BondedCall<Real>& call = accessor.call;
    const auto& x = call.positions;
    Real sum = 0;
    SUNDOG_IMPL_NO_UNROLL
    for (int pair = 0; pair < pairs; ++pair) {
      const int i = accessor.pair_row(lane, place, pair, 0);
      const int j = accessor.pair_row(lane, place, pair, 1);
      if (i < 0 || j < 0) return -1;
      const Vec<Real> d = NearestImages<Real, Real>::of(
          call.scale * Vec<Real>{x(i, 0) - x(j, 0), x(i, 1) - x(j, 1), x(i, 2) - x(j, 2)},
          call.box);
      if (dot(d, d) == 0) return 0;
      const Real square = own * own / dot(d, d);
      sum += square * square * square;
    }
    return 1 / Math::sqrt(Math::cbrt(sum));
  }
};

}  // namespace Sundog::Impl
