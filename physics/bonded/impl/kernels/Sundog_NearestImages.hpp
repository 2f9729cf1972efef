#pragma once

// The displacements within an interaction. Rounding along each axis in turn finds the nearest image
// of all that are usual. The others take a rare branch: a long one in a tilted box, and in float
// one that spans many boxes. T is Real, or a vector of Real.

#include <impl/kernels/Sundog_BondedGeometry.hpp>

#include <type_traits>

#define SUNDOG_IMPL_RARELY(condition) (__builtin_expect(long(condition), 0) != 0)

namespace Sundog::Impl {

/// It is static, so that the linker cannot swap it for a copy that was compiled with other flags.
/// It takes values, as a reference would move a GPU kernel's arguments to its stack.
template <class Real>
#ifndef SUNDOG_IMPL_WITHOUT_KOKKOS
KOKKOS_FUNCTION
#endif
    static __attribute__((noinline)) Vec<Real>
    search_image(Vec<Real> to, Vec<Real> from, Lattice lattice) {
  double d[3] = {double(to.x) - from.x, double(to.y) - from.y, double(to.z) - from.z};
  lattice.shorten(d);
  return {Real(d[0]), Real(d[1]), Real(d[2])};
}

template <class Real, class T>
class NearestImages {
  using G = Geometry<Real, T>;

 public:
  /// Of a difference of two displacements.
  SUNDOG_IMPL_INLINE static Vec<T> of(const Vec<T>& difference, const KernelBox<Real>& box) {
    if (!box.is_periodic) return difference;
    Vec<T> d = rounded(difference, box);
    search_where(dot(d, d) > box.search_above2, difference, Vec<T>{}, box, d);
    return d;
  }

  /// What rounding along each axis has found.
  struct Rounded {
    T longest2;      // the greatest square of a displacement
    T from_origin2;  // in float, the mean square of a position
    T excess;        // positive if that is not enough
  };

  /// Sets each d to an image of to - from. `from[0]` and `to` must be all atoms of the interaction.
  template <int N>
  SUNDOG_IMPL_INLINE static Rounded round_all(const Vec<T> (&to)[N], const Vec<T> (&from)[N],
                                              const KernelBox<Real>& box, bool may_be_periodic,
                                              Vec<T> (&d)[N]) {
    SUNDOG_IMPL_UNROLLED(n, N) {
      d[n] = may_be_periodic ? rounded(to[n] - from[n], box) : to[n] - from[n];
    }
    const T longest2 = greatest_square(d);
    if constexpr (!G::is_float) return {longest2, T{}, longest2 - box.search_above2};
    T from_origin2 = dot(from[0], from[0]);
    SUNDOG_IMPL_UNROLLED(n, N) {
      from_origin2 += dot(to[n], to[n]);
    }
    from_origin2 *= Real(1) / (N + 1);
    return {longest2, from_origin2,
            larger(longest2 - box.search_above2,
                   larger(from_origin2 - box.far_above2, loss<N>(from_origin2, longest2, box)))};
  }

  /// Makes those images the nearest, and returns the greatest of their squares. `report_lost(mask)`
  /// is called if the atoms are so far from the origin that rounding has moved them by about 0.3%
  /// of their distances.
  template <int N, class Report>
  SUNDOG_IMPL_INLINE static T correct(const Vec<T> (&to)[N], const Vec<T> (&from)[N],
                                      const KernelBox<Real>& box, const Rounded& found,
                                      Vec<T> (&d)[N], const Report& report_lost) {
    if (!SUNDOG_IMPL_RARELY(G::any(found.excess > 0))) return found.longest2;
    SUNDOG_IMPL_UNROLLED(n, N) {
      const Vec<T> whole = to[n] - from[n];
      search_where(
          larger(dot(d[n], d[n]) - box.search_above2, dot(whole, whole) - box.far_above2) > 0,
          to[n], from[n], box, d[n]);
    }
    const T nearest2 = greatest_square(d);
    const auto is_lost = loss<N>(found.from_origin2, nearest2, box) > 0;
    if (G::any(is_lost)) report_lost(is_lost);
    return nearest2;
  }

 private:
  SUNDOG_IMPL_INLINE static Vec<T> rounded(Vec<T> d, const KernelBox<Real>& box) {
    const T c = G::nearest_integer(d.z * box.inverse_cz);
    d = {d.x - c * box.cx, d.y - c * box.cy, d.z - c * box.cz};
    const T b = G::nearest_integer(d.y * box.inverse_by);
    d.x -= b * box.bx;
    d.y -= b * box.by;
    d.x -= G::nearest_integer(d.x * box.inverse_ax) * box.ax;
    return d;
  }

  template <int N>
  SUNDOG_IMPL_INLINE static T greatest_square(const Vec<T> (&d)[N]) {
    T greatest = dot(d[0], d[0]);
    SUNDOG_IMPL_UNROLLED(n, N - 1) {
      greatest = larger(greatest, dot(d[1 + n], d[1 + n]));
    }
    return greatest;
  }

  /// Positive beyond `most_lengths_from_origin`. A lone distance may rightly be near zero, as in a
  /// restraint or a Drude oscillator, so it is never the only measure.
  template <int N>
  SUNDOG_IMPL_INLINE static T loss(T from_origin2, T longest2, const KernelBox<Real>& box) {
    constexpr Real ratio2 = Real(1) / most_lengths_from_origin / most_lengths_from_origin;
    T least2 = G::constant(box.fallback_length2);
    if constexpr (N > 1) least2 = longest2 > 0 ? G::constant(box.bond_length2) : least2;
    return ratio2 * from_origin2 - larger(longest2, least2);
  }

  template <class Mask>
  SUNDOG_IMPL_INLINE static void search_where(Mask holds, const Vec<T>& to, const Vec<T>& from,
                                              const KernelBox<Real>& box, Vec<T>& d) {
    if (!SUNDOG_IMPL_RARELY(G::any(holds))) return;
    if constexpr (std::is_same_v<T, Real>) {
      d = search_image(to, from, box.lattice);
    } else {
      d = search_lanes(holds, to, from, box.lattice, d);
    }
  }

  template <class Mask>
  __attribute__((noinline)) static Vec<T> search_lanes(Mask holds, Vec<T> to, Vec<T> from,
                                                       const Lattice& lattice, Vec<T> d) {
    for (int lane = 0; lane < int(sizeof(T) / sizeof(Real)); ++lane) {
      if (holds[lane] == 0) continue;
      const Vec<Real> found =
          search_image<Real>({to.x[lane], to.y[lane], to.z[lane]},
                             {from.x[lane], from.y[lane], from.z[lane]}, lattice);
      d.x[lane] = found.x;
      d.y[lane] = found.y;
      d.z[lane] = found.z;
    }
    return d;
  }
};

}  // namespace Sundog::Impl
