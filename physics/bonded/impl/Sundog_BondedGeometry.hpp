#pragma once

// Geometry without branches or trigonometric calls. T is Real, or a vector of Real.

#include <impl/Sundog_BondedArguments.hpp>
#include <impl/Sundog_Vec.hpp>

#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
#include <impl/Sundog_Simd.hpp>
#else
#include <impl/Sundog_KokkosCompat.hpp>
#endif

namespace Sundog::Impl {

template <class Real, class T>
struct Geometry {
  static constexpr bool single = sizeof(Real) == 4;
  static constexpr Real epsilon = single ? 0x1p-23 : 0x1p-52;
  static constexpr Real least_length2 = single ? 1e-12 : 1e-100;  // its inverse cube is finite
  static constexpr Real least_sine2 = single ? 1e-12 : epsilon;

  SUNDOG_IMPL_INLINE static T constant(Real value) { return T{} + value; }

  /// 1/sqrt(square), or 0 if that is at most `least`. This silences empty slots and degenerate
  /// geometry alike.
  SUNDOG_IMPL_INLINE static T inverse_root(T square, Real least) {
    const T inverse = reciprocal_sqrt(square);
    return square > least ? inverse : T{};
  }

  SUNDOG_IMPL_INLINE static T inverse_length(const Vec<T>& v) {
    return inverse_root(dot(v, v), least_length2);
  }

  /// For the normal of a dihedral about a unit axis, with GROMACS's threshold.
  SUNDOG_IMPL_INLINE static T inverse_normal(const Vec<T>& n) {
    return inverse_root(dot(n, n), epsilon);
  }

  /// Two additions are cheaper than a rounding instruction, most of all on a GPU.
  SUNDOG_IMPL_INLINE static T nearest_integer(T x) {
    constexpr Real rounder = single ? 0x1.8p23 : 0x1.8p52;
    return (x + rounder) - rounder;
  }

  SUNDOG_IMPL_INLINE static Vec<T> nearest_image(Vec<T> d, const KernelBox<Real>& box) {
    const T c = nearest_integer(d.z * box.inverse_cz);
    d = {d.x - c * box.cx, d.y - c * box.cy, d.z - c * box.cz};
    const T b = nearest_integer(d.y * box.inverse_by);
    d.x -= b * box.bx;
    d.y -= b * box.by;
    d.x -= nearest_integer(d.x * box.inverse_ax) * box.ax;
    return d;
  }

  template <int N>
  SUNDOG_IMPL_INLINE static T polynomial(const Real (&coefficients)[N], T x) {
    T value = x * coefficients[N - 1] + coefficients[N - 2];
    SUNDOG_IMPL_UNROLL
    for (int n = N - 3; n >= 0; --n) value = value * x + coefficients[n];
    return value;
  }

  /// The angle in [0, pi] with this sine and cosine. Unlike acos, it keeps its digits near 0 and
  /// pi. The tables interpolate acos(t) / sqrt(1 - t^2) at Chebyshev points of [0, 1], about t =
  /// 1/2.
  SUNDOG_IMPL_INLINE static T angle_from(T sine, T cosine) {
    const T u = (cosine < 0 ? -cosine : cosine) - Real(0.5);
    T acute;
    if constexpr (single) {
      constexpr float table[] = {1.20919958F,   -0.52719879F,  0.278931819F,
                                 -0.158776197F, 0.0938363028F, -0.0556191469F,
                                 0.0341570468F, -0.027334828F, 0.0171853692F};
      acute = sine * polynomial(table, u);
    } else {
      constexpr double table[] = {
          1.2091995761561452,     -0.5272002825625683,     0.2789327682081927,
          -0.1586971753802888,    0.09378606359866055,     -0.056733710715744776,
          0.034865535274291135,   -0.02167167484685037,    0.013586867141375919,
          -0.008575526819773298,  0.005441843341071648,    -0.003469025943304075,
          0.0022193303562364495,  -0.0014207449636114548,  0.0009142102212697623,
          -0.0006080051604331022, 0.00039306909718902605,  -0.00019625532058336833,
          0.00012708400889953496, -0.00018609092229782462, 0.00012117305831116534};
      acute = sine * polynomial(table, u);
    }
    return cosine < 0 ? Real(pi) - acute : acute;
  }
};

/// The energies and the virial of one record.
template <class Real, class T>
struct RecordSums {
  T at[sum_count] = {};

  SUNDOG_IMPL_INLINE T& operator[](Term term) { return at[int(term)]; }

  /// For a force on an atom at `r` from the atom that takes the reaction.
  SUNDOG_IMPL_INLINE void add_virial(const Vec<T>& r, const Vec<T>& f) {
    T* virial = at + first_virial_sum;  // times -1/2 when the tiles are added up
    virial[0] += r.x * f.x;
    virial[1] += r.y * f.y;
    virial[2] += r.z * f.z;
    virial[3] += r.x * f.y;
    virial[4] += r.x * f.z;
    virial[5] += r.y * f.z;
  }
};

}  // namespace Sundog::Impl
