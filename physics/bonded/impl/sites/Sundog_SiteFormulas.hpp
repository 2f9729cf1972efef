#pragma once

// Where a site lies, and how a force on it is shared. r(k) is the vector from the site's first atom
// to its atom k, and `p` are the values of its rule. Degenerate geometry adds nothing.

#include <impl/kernels/Sundog_BondedGeometry.hpp>
#include <impl/sites/Sundog_SiteTables.hpp>

namespace Sundog::Impl {

template <class Real>
class SiteFormulas {
  using V = Vec<Real>;

  /// A vector as its direction, and the inverse of its length.
  struct Direction {
    Real inverse;
    V unit;

    SUNDOG_IMPL_INLINE explicit Direction(const V& v)
        : inverse(Geometry<Real, Real>::inverse_length(v)), unit(inverse * v) {}

    SUNDOG_IMPL_INLINE V across(const V& v) const { return v - dot(unit, v) * unit; }

    /// From a force on the direction to that on the vector.
    SUNDOG_IMPL_INLINE V pulled(const V& force) const { return inverse * across(force); }
  };

  template <class R>
  SUNDOG_IMPL_INLINE static V weighted_sum(int count, const Real* p, const R& r) {
    if (count == 3) return p[1] * r(1) + p[2] * r(2);  // the usual, which GCC does not unroll
    V sum = {};
    for (int k = 1; k < count; ++k) sum += p[k] * r(k);
    return sum;
  }

 public:
  /// From the first atom to the site.
  template <class R>
  SUNDOG_IMPL_INLINE static V offset(const SiteRule& rule, const Real* p, const R& r) {
    if (rule.kind <= SiteRule::fixed_distance) {
      const V sum = weighted_sum(rule.atom_count, p, r);
      return rule.kind == SiteRule::weighted ? sum : p[0] * Direction(sum).unit;
    }
    const V j = r(1);
    const V k = r(2);
    if (rule.kind == SiteRule::out_of_plane) return p[0] * j + p[1] * k + p[2] * cross(j, k);
    if (rule.kind == SiteRule::normal)
      return p[2] * Direction(cross(p[0] * k - j, p[1] * r(3) - j)).unit;
    const Direction axis(j);
    return p[0] * axis.unit + p[1] * Direction(axis.across(k)).unit;
  }

  /// Calls push(k, its share of the force) for all atoms but the first, which takes the rest.
  template <class R, class Push>
  SUNDOG_IMPL_INLINE static void spread(const SiteRule& rule, const Real* p, const R& r,
                                        const V& force, const Push& push) {
    if (rule.kind <= SiteRule::fixed_distance) {
      const V on_sum = rule.kind == SiteRule::weighted
                           ? force
                           : Direction(weighted_sum(rule.atom_count, p, r)).pulled(p[0] * force);
      for (int k = 1; k < rule.atom_count; ++k) push(k, p[k] * on_sum);
      return;
    }
    const V j = r(1);
    const V k = r(2);
    V on_j = {};
    V on_k = {};
    if (rule.kind == SiteRule::out_of_plane) {
      on_j = p[0] * force + p[2] * cross(k, force);
      on_k = p[1] * force + p[2] * cross(force, j);
    } else if (rule.kind == SiteRule::normal) {
      const V first = p[0] * k - j;
      const V second = p[1] * r(3) - j;
      const V on_normal = Direction(cross(first, second)).pulled(p[2] * force);
      on_j = cross(first - second, on_normal);
      on_k = p[0] * cross(second, on_normal);
      push(3, p[1] * cross(on_normal, first));
    } else {
      const Direction axis(j);
      const V on_across = Direction(axis.across(k)).pulled(p[1] * force);
      on_j =
          axis.pulled(p[0] * force - dot(axis.unit, k) * on_across - dot(axis.unit, on_across) * k);
      on_k = axis.across(on_across);
    }
    push(1, on_j);
    push(2, on_k);
  }
};

}  // namespace Sundog::Impl
