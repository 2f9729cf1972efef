#pragma once

// What every bonded kernel is given, on either path.

#include <Sundog_BondedResults.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/call/Sundog_ExactSum.hpp>
#include <impl/call/Sundog_KernelBox.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The sums of a call are the virial's xx, yy, zz, xy, xz and yz, dV/dlambda, and the energies.
inline constexpr int virial_sums = 6;
inline constexpr int dvdl_sum = virial_sums;
SUNDOG_IMPL_INLINE constexpr int sum_of(Term term) { return dvdl_sum + 1 + int(term); }
inline constexpr int sum_count = dvdl_sum + 1 + term_count;

/// Those that clusters and torsions add to come first.
inline constexpr int common_sum_count = sum_of(Term::coulomb_14) + 1;

template <class Real>
struct alignas(4 * sizeof(Real)) Quad {
  Real at[4];
};

/// How far from the origin, in its own lengths, an interaction may lie in float.
inline constexpr int most_lengths_from_origin = 1 << 15;

/// The first thing that a kernel found wrong.
struct BondedFault {
  enum Kind : int {
    none,
    overstretched,
    far_from_origin,
    shift_out_of_range,
    atom_out_of_range,
    type_out_of_range
  };

  int kind;
  int list;
  std::int64_t values[3];  // two atoms; or the interaction, what it holds, and the bound
};

/// Atomics on one address take 9 ns each on an H200, so teams spread theirs over several copies.
/// A host uses only the first.
inline constexpr int sum_copies = 8;
using CallSums =
    ExactSum[sum_copies][sum_count];  // the virial's are still to be multiplied by -1/2

/// Calls take the two sets of sums in turn, so that a kernel can clear the next call's.
struct DeviceResults {
  BondedFault fault;
  int* fault_flag;  // in memory that the host reads without waiting
  CallSums sums[2];
  ExactSum shift_forces[shift_count][3];
};

template <class Real>
struct BondedCall {
  KernelBox<Real> box;
  Real scale;  // takes the caller's positions to the kernels' unit, and their forces back
  Strided<const Real, 2> positions, restraint_positions;
  Strided<const Real, 1> charges;
  RealTable forces;
  Span<const Quad<Real>> rows, map_cells;
  DeviceResults* results;
  int turn;           // of the sums
  int last_sum_copy;  // in use; one less than a power of two
  DeviceBoxUse device_box;
};

}  // namespace Sundog::Impl
