#pragma once

#include <impl/call/Sundog_BondedOutput.hpp>
#include <impl/lists/Sundog_ListKernel_cpu.hpp>
#include <impl/simd/Sundog_Simd.hpp>

namespace Sundog::Impl {

/// Adjacent interactions of a chunk, one in each vector lane. It is the base of two Accessors.
template <class Scalar>
struct ChunkLanes {
  using Real = Scalar;
  using Value = Simd<Real>;
  using Columns = typename ListChunk<Real>::template Columns<Real>;
  static constexpr int lanes = simd_lanes<Real>;
  static constexpr bool searches = true;

  const BondedCall<Real>& call;
  ListChunk<Real>& chunk;
  int first;

  SUNDOG_IMPL_INLINE int row_of(int a, int lane) const { return chunk.rows[a][first + lane]; }

  SUNDOG_IMPL_INLINE Vec<Value> get(const Columns (&from)[3]) const {
    return {load_unaligned<Value>(from[0] + first), load_unaligned<Value>(from[1] + first),
            load_unaligned<Value>(from[2] + first)};
  }

  SUNDOG_IMPL_INLINE void set(Columns& to, Value value) const {
    *reinterpret_cast<Value*>(to + first) = value;
  }

  SUNDOG_IMPL_INLINE void set(Columns (&to)[3], const Vec<Value>& v) const {
    set(to[0], v.x);
    set(to[1], v.y);
    set(to[2], v.z);
  }

  SUNDOG_IMPL_INLINE void report_fault(BondedFault::Kind kind, SimdMask<Real> holds) const {
    int lane = 0;
    while (holds[lane] == 0) ++lane;
    const int second = BondedFault::names_two_atoms(kind) ? row_of(1, lane) : 0;
    report(*call.results, {kind, 0, {row_of(0, lane), second}});
  }
};

}  // namespace Sundog::Impl
