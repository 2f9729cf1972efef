#pragma once

// Moves groups of four scalars, one group for each lane, between memory and four vectors.

#include <impl/simd/Sundog_Simd.hpp>

#include <utility>

namespace Sundog::Impl {

template <class Scalar>
using FourScalars = typename VectorOf<Scalar, 4>::type;

/// Within each group of four lanes, picks lanes A to D of (a, b), b's being numbered 4 to 7.
template <int A, int B, int C, int D, class Vector, int... Lane>
SUNDOG_IMPL_INLINE Vector shuffle_groups(Vector a, Vector b, std::integer_sequence<int, Lane...>) {
  constexpr int pick[] = {A, B, C, D};
  return shuffle<(Lane / 4 * 4 + pick[Lane % 4] % 4 + pick[Lane % 4] / 4 * lanes_of<Vector>)...>(a,
                                                                                                 b);
}

/// Transposes each 4 x 4 block that a group of four lanes forms across the four vectors.
template <class Vector>
SUNDOG_IMPL_INLINE void transpose_groups(Vector* v) {
  constexpr auto lanes = std::make_integer_sequence<int, lanes_of<Vector>>();
  const Vector low01 = shuffle_groups<0, 4, 1, 5>(v[0], v[1], lanes);
  const Vector high01 = shuffle_groups<2, 6, 3, 7>(v[0], v[1], lanes);
  const Vector low23 = shuffle_groups<0, 4, 1, 5>(v[2], v[3], lanes);
  const Vector high23 = shuffle_groups<2, 6, 3, 7>(v[2], v[3], lanes);
  v[0] = shuffle_groups<0, 1, 4, 5>(low01, low23, lanes);
  v[1] = shuffle_groups<2, 3, 6, 7>(low01, low23, lanes);
  v[2] = shuffle_groups<0, 1, 4, 5>(high01, high23, lanes);
  v[3] = shuffle_groups<2, 3, 6, 7>(high01, high23, lanes);
}

template <class Vector, int... Lane>
SUNDOG_IMPL_INLINE auto join_vectors(Vector a, Vector b, std::integer_sequence<int, Lane...>) {
  // GCC makes three shuffles of this, where an insertion from memory needs none.
#ifdef __AVX512F__
  using Wide = typename VectorOf<std::decay_t<decltype(a[0])>, sizeof...(Lane)>::type;
  if constexpr (sizeof(Vector) == 16)
    return Wide(_mm256_insertf128_pd(_mm256_castpd128_pd256(__m128d(a)), __m128d(b), 1));
  else if constexpr (sizeof(Vector) == 32)
    return Wide(_mm512_maskz_insertf64x4(0xff, _mm512_castpd256_pd512(__m256d(a)), __m256d(b), 1));
  else
#endif
    return shuffle<Lane...>(a, b);
}

/// The groups at address(first), address(first + 4), ... side by side in one vector.
template <class Scalar, int Lanes, class Address>
SUNDOG_IMPL_INLINE auto load_groups(const Address& address, int first) {
  if constexpr (Lanes == 4) {
    return load_unaligned<FourScalars<Scalar>>(address(first));
  } else {
    return join_vectors(load_groups<Scalar, Lanes / 2>(address, first),
                        load_groups<Scalar, Lanes / 2>(address, first + Lanes / 2),
                        std::make_integer_sequence<int, Lanes>());
  }
}

/// out[k][lane] = address(lane)[k]
template <class Scalar, class Address>
SUNDOG_IMPL_INLINE void gather_quads(const Address& address, Simd<Scalar>* out) {
  SUNDOG_IMPL_UNROLLED(k, 4) {
    out[k] = load_groups<Scalar, simd_lanes<Scalar>>(address, k);
  }
  transpose_groups(out);
}

template <class Scalar, class Value, int... Lane>
SUNDOG_IMPL_INLINE Simd<Scalar> vector_of(const Value& value, std::integer_sequence<int, Lane...>) {
  return Simd<Scalar>{value(Lane)...};
}

/// With value(lane) in each lane.
template <class Scalar, class Value>
SUNDOG_IMPL_INLINE Simd<Scalar> vector_of(const Value& value) {
  return vector_of<Scalar>(value, std::make_integer_sequence<int, simd_lanes<Scalar>>());
}

/// Takes from the vector `Part` of a run those lanes of `found` that lie in it.
template <int Step, int Part, class Scalar, int... Lane>
SUNDOG_IMPL_INLINE Simd<Scalar> take_every(const Scalar* run, Simd<Scalar> found,
                                           std::integer_sequence<int, Lane...> lanes) {
  if constexpr (Part == Step) {
    return found;
  } else {
    constexpr int n = sizeof...(Lane);
    const auto part = load_unaligned<Simd<Scalar>>(run + Part * n);
    found = shuffle<(Lane * Step / n == Part        ? n + Lane * Step % n
                     : Part == 1 && Lane * Step < n ? Lane * Step
                                                    : Lane)...>(found, part);
    return take_every<Step, Part + 1>(run, found, lanes);
  }
}

/// run[lane * Step] in each lane. It reads `Step` whole vectors.
template <int Step, class Scalar>
SUNDOG_IMPL_INLINE Simd<Scalar> load_every(const Scalar* run) {
  return take_every<Step, 1>(run, load_unaligned<Simd<Scalar>>(run),
                             std::make_integer_sequence<int, simd_lanes<Scalar>>());
}

template <class Scalar>
using TwoScalars = typename VectorOf<Scalar, 2>::type;

/// The pairs at address(first), address(first + 2), ... side by side in one vector.
template <class Scalar, int Lanes, class Address>
SUNDOG_IMPL_INLINE auto load_pairs(const Address& address, int first) {
  if constexpr (Lanes == 2) {
    return load_unaligned<TwoScalars<Scalar>>(address(first));
  } else {
    return join_vectors(load_pairs<Scalar, Lanes / 2>(address, first),
                        load_pairs<Scalar, Lanes / 2>(address, first + Lanes / 2),
                        std::make_integer_sequence<int, Lanes>());
  }
}

/// out[k][lane] = address(lane)[k], for k < 3. Nothing beyond those is read.
template <class Scalar, class Address>
SUNDOG_IMPL_INLINE void gather_triples(const Address& address, Simd<Scalar>* out) {
  constexpr int n = simd_lanes<Scalar>;
  constexpr auto lanes = std::make_integer_sequence<int, n>();
  const auto later = [&](int lane) { return address(lane) + 1; };
  const Simd<Scalar> even = load_pairs<Scalar, n>(address, 0);
  const Simd<Scalar> odd = load_pairs<Scalar, n>(address, 1);
  out[0] = shuffle_groups<0, 4, 2, 6>(even, odd, lanes);
  out[1] = shuffle_groups<1, 5, 3, 7>(even, odd, lanes);
  out[2] = shuffle_groups<1, 5, 3, 7>(load_pairs<Scalar, n>(later, 0),
                                      load_pairs<Scalar, n>(later, 1), lanes);
}

/// address(lane)[k] += in[k][lane]. Lanes may share an address.
template <class Scalar, class Address>
SUNDOG_IMPL_INLINE void scatter_add_quads(const Address& address, Simd<Scalar>* in) {
  transpose_groups(in);
  SUNDOG_IMPL_UNROLLED(lane, simd_lanes<Scalar>) {
    const char* group =
        reinterpret_cast<const char*>(&in[lane % 4]) + lane / 4 * 4 * sizeof(Scalar);
    void* target = address(lane);
    store_unaligned(target, load_unaligned<FourScalars<Scalar>>(target) +
                                load_unaligned<FourScalars<Scalar>>(group));
  }
}

}  // namespace Sundog::Impl
