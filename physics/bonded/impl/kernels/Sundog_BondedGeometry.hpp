#pragma once

// Geometry without branches or trigonometric calls. T is Real, or a vector of Real.

#include <Sundog_Vec.hpp>
#include <impl/base/Sundog_Math.hpp>
#include <impl/call/Sundog_BondedCall.hpp>

#include <type_traits>
#include <utility>

#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
#include <impl/simd/Sundog_Simd.hpp>
#else
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#endif

namespace Sundog::Impl {

/// T itself, or the type of its lanes.
template <class T, class = void>
struct LaneOf {
  using type = T;
};
template <class T>
struct LaneOf<T, std::enable_if_t<!std::is_arithmetic_v<T>>> {
  using type = std::decay_t<decltype(std::declval<T>()[0])>;
};
template <class T>
using ScalarOf = typename LaneOf<T>::type;

template <class Real, class T>
struct Geometry {
  static constexpr bool is_float = sizeof(Real) == 4;
  static constexpr Real epsilon = is_float ? 0x1p-23 : 0x1p-52;
  static constexpr Real least_length2 = is_float ? 1e-36 : 1e-300;  // the end of the type's range
  static constexpr Real least_sine2 = is_float ? 1e-12 : epsilon;

  SUNDOG_IMPL_INLINE static T constant(Real value) { return T{} + value; }

  template <class Mask>
  SUNDOG_IMPL_INLINE static bool any(Mask holds) {
    if constexpr (std::is_same_v<T, Real>) {
      return holds;
    } else {
#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
      return any_lane(holds);
#endif
    }
  }

  static constexpr int lanes = sizeof(T) / sizeof(Real);

  SUNDOG_IMPL_INLINE static Real at(const T& x, [[maybe_unused]] int lane) {
    if constexpr (lanes == 1) {
      return x;
    } else {
      return x[lane];
    }
  }

  /// With value(lane) in each lane.
  template <class Value>
  SUNDOG_IMPL_INLINE static T by_lane(const Value& value) {
    if constexpr (lanes == 1) {
      return value(0);
    } else {
      T x = {};
      for (int lane = 0; lane < lanes; ++lane) x[lane] = value(lane);
      return x;
    }
  }

  /// For the rare potentials that need a library call.
  template <class Function>
  SUNDOG_IMPL_INLINE static T each(T x, const Function& function) {
    return by_lane([&](int lane) { return function(at(x, lane)); });
  }

  SUNDOG_IMPL_INLINE static T log(T x) {
    if constexpr (std::is_same_v<T, Real>) {
      return Math::log(x);
    } else {
#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
      return simd_log<Real>(x);
#endif
    }
  }

  /// 1/sqrt(square), or 0 if that is at most `least`. This silences empty slots and degenerate
  /// geometry alike.
  template <class Least>
  SUNDOG_IMPL_INLINE static T inverse_root(T square, Least least) {
    const T inverse = reciprocal_sqrt(square);
    return square > least ? inverse : T{};
  }

  SUNDOG_IMPL_INLINE static T inverse_length(const Vec<T>& v) {
    return inverse_root(dot(v, v), least_length2);
  }

  /// For the normal of a dihedral: the cross product of a bond and the unit axis, whose dot product
  /// is `along`. It is 0 if the angle between the two is lost in rounding.
  SUNDOG_IMPL_INLINE static T inverse_normal(const Vec<T>& n, T along) {
    return inverse_root(dot(n, n), epsilon * along * along + least_length2);
  }

  /// It stays finite, so that a pair with no Lennard-Jones part may have any length.
  SUNDOG_IMPL_INLINE static T sixth_power(T inverse) {
    const T square = inverse * inverse;
    return smaller(constant(Real(is_float ? 1e37 : 1e300)), square * square * square);
  }

  /// Two additions are cheaper than a rounding instruction, but -ffast-math cancels them. They are
  /// therefore left to the CPU kernels, whose flags are Sundog's, and to nvcc, which never does.
  SUNDOG_IMPL_INLINE static T nearest_integer(T x) {
#if defined(SUNDOG_IMPL_WITHOUT_KOKKOS) || (defined(__NVCC__) && defined(__CUDA_ARCH__))
    constexpr Real rounder = is_float ? 0x1.8p23 : 0x1.8p52;
    return (x + rounder) - rounder;
#else
    return round_to_integer(x);
#endif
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
    if constexpr (is_float) {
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

  /// The same in [-pi, pi).
  SUNDOG_IMPL_INLINE static T signed_angle_from(T sine, T cosine) {
    const T size = angle_from(sine < 0 ? -sine : sine, cosine);
    return sine > 0 ? size : -size;
  }
};

/// For a force on an atom at `r` from the atom that takes the reaction.
template <class T>
SUNDOG_IMPL_INLINE void add_virial(T* virial, const Vec<T>& r, const Vec<T>& f) {
  virial[0] += r.x * f.x;
  virial[1] += r.y * f.y;
  virial[2] += r.z * f.z;
  virial[3] += r.x * f.y;
  virial[4] += r.x * f.z;
  virial[5] += r.y * f.z;
}

/// If it is zero, so is its inverse.
template <class T>
struct Distance {
  T inverse, length;

  SUNDOG_IMPL_INLINE explicit Distance(const Vec<T>& r)
      : inverse(Geometry<ScalarOf<T>, T>::inverse_length(r)), length(dot(r, r) * inverse) {}
};

/// An angle as its cosine and sine.
template <class T>
struct Rotation {
  T cosine, sine;

  SUNDOG_IMPL_INLINE Rotation operator+(const Rotation& b) const {
    return {cosine * b.cosine - sine * b.sine, sine * b.cosine + cosine * b.sine};
  }

  /// `start` plus `count` times this angle, by repeated doubling.
  SUNDOG_IMPL_INLINE Rotation multiple(T count, Rotation start) const {
    using G = Geometry<ScalarOf<T>, T>;
    Rotation doubled = *this;
    // In vector lanes, steps to spare cost less than a branch that the CPU cannot foresee.
    constexpr int least_steps = std::is_arithmetic_v<T> ? 0 : 3;
    SUNDOG_IMPL_NO_UNROLL
    for (int n = 0; n < least_steps || G::any(count > 0); ++n, doubled = doubled + doubled) {
      const T halved = G::nearest_integer(ScalarOf<T>(0.5) * count - ScalarOf<T>(0.25));
      const Rotation more = start + doubled;
      const auto is_odd = count > 2 * halved;
      start = {is_odd ? more.cosine : start.cosine, is_odd ? more.sine : start.sine};
      count = halved;
    }
    return start;
  }
};

/// The angle between two bonds from one atom. If one has no length, it is zero.
template <class T>
struct BondAngle {
  using G = Geometry<ScalarOf<T>, T>;

  T cosine, sine, inverse_sine;
  Vec<T> by_first, by_second;  // the gradients of the cosine

  SUNDOG_IMPL_INLINE BondAngle(const Vec<T>& first, const Vec<T>& second) {
    const T inverse_first = G::inverse_length(first);
    const T inverse_second = G::inverse_length(second);
    const Vec<T> u = inverse_first * first;
    const Vec<T> v = inverse_second * second;
    const T product = dot(u, v);
    const Vec<T> across = v - product * u;
    const auto has_bonds = inverse_first * inverse_second > 0;
    const T sine2 = has_bonds ? dot(across, across) : T{};
    inverse_sine = G::inverse_root(sine2, G::least_sine2);
    sine = sine2 * inverse_sine;
    cosine = has_bonds ? product : product + 1;
    by_first = (inverse_sine > 0 ? inverse_first : T{}) * across;
    by_second = (inverse_sine > 0 ? inverse_second : T{}) * (u - product * v);
  }

  SUNDOG_IMPL_INLINE T radians() const { return G::angle_from(sine, cosine); }
};

/// The dihedral of four atoms. With three of them in line it is zero.
template <class T>
class Torsion : public Rotation<T> {
  using G = Geometry<ScalarOf<T>, T>;

 public:
  using Rotation<T>::cosine, Rotation<T>::sine;

  SUNDOG_IMPL_INLINE explicit Torsion(const Vec<T>* r) {
    const Vec<T> near = r[0] - r[1];
    const Vec<T> central = r[2] - r[1];
    const Vec<T> far = r[3] - r[2];
    const T inverse_central = G::inverse_length(central);
    const Vec<T> axis = inverse_central * central;
    const Vec<T> m = cross(near, axis);
    const Vec<T> n = cross(far, axis);
    const T inverse_m = G::inverse_normal(m, dot(near, axis));
    const T inverse_n = G::inverse_normal(n, dot(far, axis));
    const T inverse_mn = inverse_m * inverse_n;
    cosine = dot(m, n) * inverse_mn + (inverse_mn > 0 ? T{} : G::constant(1));
    sine = dot(near, n) * inverse_mn;
    by_first_ = (inverse_mn > 0 ? inverse_m * inverse_m : T{}) * m;
    by_last_ = (inverse_mn > 0 ? -inverse_n * inverse_n : T{}) * n;
    near_along_ = dot(near, axis) * inverse_central;
    far_along_ = dot(far, axis) * inverse_central;
  }

  /// Adds the forces of an energy that has this slope by the dihedral.
  SUNDOG_IMPL_INLINE void push(T slope, Vec<T>* f) const {
    const Vec<T> first = -slope * by_first_;
    const Vec<T> last = -slope * by_last_;
    const Vec<T> shear = near_along_ * first + far_along_ * last;
    f[0] += first;
    f[1] += shear - first;
    f[2] -= shear + last;
    f[3] += last;
  }

 private:
  Vec<T> by_first_, by_last_;
  T near_along_, far_along_;
};

}  // namespace Sundog::Impl
