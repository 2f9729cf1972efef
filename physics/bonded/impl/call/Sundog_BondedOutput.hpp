#pragma once

// What threads write beside each other, from Kokkos kernels and from the CPU kernels.

#include <impl/call/Sundog_BondedCall.hpp>

#ifndef SUNDOG_IMPL_WITHOUT_KOKKOS
#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#endif

namespace Sundog::Impl {

#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
inline namespace WithoutKokkos {

template <class Scalar>
SUNDOG_IMPL_INLINE void add_atomically(Scalar& target, Scalar value) {
  Scalar old;
  __atomic_load(&target, &old, __ATOMIC_RELAXED);
  for (Scalar sum = old + value;
       !__atomic_compare_exchange(&target, &old, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
    sum = old + value;
}

SUNDOG_IMPL_INLINE bool claim(int& word, int value) {
  return __sync_bool_compare_and_swap(&word, 0, value);
}
#else
inline namespace WithKokkos {

template <class Scalar>
SUNDOG_IMPL_INLINE void add_atomically(Scalar& target, Scalar value) {
  Impl::atomic_add(target, value);
}

SUNDOG_IMPL_INLINE bool claim(int& word, int value) {
  return Kokkos::atomic_compare_exchange(&word, 0, value) == 0;
}
#endif

template <class Real>
SUNDOG_IMPL_INLINE void add_atomically(const RealTable& table, int row, int column, Real value) {
  if (table.floats) {
    add_atomically(table.floats(row, column), float(value));
  } else {
    add_atomically(table.doubles(row, column), double(value));
  }
}

SUNDOG_IMPL_INLINE void add_atomically(ExactSum& sum, double term) {
  sum.add(term, [](std::int64_t& word, std::int64_t part) { add_atomically(word, part); });
}

template <class Real>
SUNDOG_IMPL_INLINE void add_to_sum(const BondedCall<Real>& call, int team, int sum, double term) {
  add_atomically(call.results->sums[call.turn][team & call.last_sum_copy][sum], term);
}

SUNDOG_IMPL_INLINE void report(DeviceResults& results, const BondedFault& fault) {
  if (!claim(results.fault.kind, fault.kind)) return;
  results.fault.list = fault.list;
  for (int v = 0; v < 3; ++v) results.fault.values[v] = fault.values[v];
  *static_cast<volatile int*>(results.fault_flag) = 1;
}
}
}  // namespace Sundog::Impl
