#pragma once

// Vector types for the CPU kernels, on the vector extensions of GCC and Clang. Only files that are
// compiled without Kokkos include this, so no vector type crosses into code with other flags.

#include <impl/base/Sundog_Inline.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace Sundog::Impl {

#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

template <class Scalar, int Lanes>
struct VectorOf {
  using type __attribute__((vector_size(Lanes * sizeof(Scalar)))) = Scalar;
};

/// At least four, so that a vector can hold x, y and z.
template <class Scalar>
inline constexpr int simd_lanes = larger(4, simd_bytes / int(sizeof(Scalar)));

template <class Scalar>
using Simd = typename VectorOf<Scalar, simd_lanes<Scalar>>::type;

/// What comparing two Simd<Scalar> gives: integers of the same width.
template <class Scalar>
using SimdMask = decltype(Simd<Scalar>{} < Simd<Scalar>{});

template <class Vector>
inline constexpr int lanes_of = sizeof(Vector) / sizeof(Vector{}[0]);

template <class Vector>
SUNDOG_IMPL_INLINE Vector load_unaligned(const void* from) {
  Vector v;
  std::memcpy(&v, from, sizeof v);
  return v;
}

template <class Vector>
SUNDOG_IMPL_INLINE void store_unaligned(void* to, Vector v) {
  std::memcpy(to, &v, sizeof v);
}

/// The lanes `Index...` of a followed by b.
template <int... Index, class Vector>
SUNDOG_IMPL_INLINE auto shuffle(Vector a, Vector b) {
#if defined(__clang__) || __GNUC__ >= 12
  return __builtin_shufflevector(a, b, Index...);
#else
  constexpr int n = lanes_of<Vector>;
  using Result = typename VectorOf<std::decay_t<decltype(a[0])>, sizeof...(Index)>::type;
  return Result{(Index < n ? a[Index % n] : b[Index % n])...};
#endif
}

template <class Vector>
SUNDOG_IMPL_INLINE double sum_of_lanes(Vector v) {
  double sum = 0;
  SUNDOG_IMPL_UNROLLED(lane, lanes_of<Vector>) {
    sum += v[lane];
  }
  return sum;
}

/// Whether a comparison of two Simd holds in any lane.
template <class Mask>
SUNDOG_IMPL_INLINE bool any_lane(Mask holds) {
#ifdef __AVX512F__
  if constexpr (sizeof(Mask) == 64)
    return _mm512_test_epi64_mask(__m512i(holds), __m512i(holds)) != 0;
#endif
  if constexpr (sizeof(Mask) > 16) {
    using Half = typename VectorOf<std::int64_t, sizeof(Mask) / 16>::type;
    Half halves[2];
    std::memcpy(halves, &holds, sizeof holds);
    return any_lane(halves[0] | halves[1]);
  } else {
    const auto words = VectorOf<std::int64_t, 2>::type(holds);
    return (words[0] | words[1]) != 0;
  }
}

template <class Vector>
SUNDOG_IMPL_INLINE Vector reciprocal_sqrt(Vector x) {
  SUNDOG_IMPL_UNROLLED(lane, lanes_of<Vector>) {
    x[lane] = 1 / std::sqrt(x[lane]);
  }
  return x;
}

#ifdef __AVX512F__
// A root and a division take 30 to 50 cycles here. A 14-bit estimate and one step of Newton's
// method (float), or one of fourth order (double), reach the last place in a few.
SUNDOG_IMPL_INLINE Simd<float> reciprocal_sqrt(Simd<float> x) {
  const Simd<float> y = _mm512_maskz_rsqrt14_ps(0xffff, x);
  return y + (0.5F * y) * (1 - x * y * y);
}

SUNDOG_IMPL_INLINE Simd<double> reciprocal_sqrt(Simd<double> x) {
  const Simd<double> y = _mm512_maskz_rsqrt14_pd(0xff, x);
  const Simd<double> e = 1 - x * y * y;
  return y + (y * e) * (0.5 + e * (0.375 + e * 0.3125));
}
#endif

/// Good to about one unit in the last place. Arguments are clamped to [-700, 700].
SUNDOG_IMPL_INLINE Simd<double> simd_exp(Simd<double> x) {
  constexpr double rounder = 0x1.8p52;
  constexpr double log2_e = 1.4426950408889634;
  constexpr double ln2_high = 0x1.62e42feep-1;
  constexpr double ln2_low = 0x1.a39ef35793c76p-33;
  x = x < -700 ? Simd<double>{} - 700 : x;
  x = x > 700 ? Simd<double>{} + 700 : x;
  const Simd<double> shifted = x * log2_e + rounder;
  const Simd<double> n = shifted - rounder;
  const Simd<double> r = (x - n * ln2_high) - n * ln2_low;

  constexpr int degree = 13;
  double inverse_factorial = 1.0 / 6227020800;
  Simd<double> series = Simd<double>{} + inverse_factorial;
  SUNDOG_IMPL_UNROLLED(step, degree) {
    inverse_factorial *= degree - step;
    series = series * r + (step >= degree - 2 ? 1.0 : inverse_factorial);
  }
  using Bits = VectorOf<std::uint64_t, simd_lanes<double>>::type;
  return Simd<double>(Bits(series) + (Bits(shifted) << 52));
}

/// Of positive normal numbers, to about two units in the last place. A NaN stays one.
template <class Scalar>
SUNDOG_IMPL_INLINE Simd<Scalar> simd_log(Simd<Scalar> x) {
  using Bits = SimdMask<Scalar>;
  constexpr int fraction_bits = std::numeric_limits<Scalar>::digits - 1;
  constexpr int terms = sizeof(Scalar) == 4 ? 5 : 11;
  // x = 2^exponent m, with m within a factor of sqrt(2) of 1
  const Bits exponent = (Bits(x) - Bits(Simd<Scalar>{} + Scalar(M_SQRT1_2))) >> fraction_bits;
  const auto m =
      Simd<Scalar>(Bits(x) - exponent * (std::decay_t<decltype(exponent[0])>(1) << fraction_bits));
  const Simd<Scalar> s = (m - 1) / (m + 1);
  Simd<Scalar> series = 0 * x;
  SUNDOG_IMPL_UNROLLED(step, terms) {
    series = series * (s * s) + Scalar(2) / Scalar(2 * (terms - step) - 1);
  }
  return s * series + Scalar(M_LN2) * __builtin_convertvector(exponent, Simd<Scalar>);
}

}  // namespace Sundog::Impl
