#pragma once

// What every bonded kernel is given, on either path.

#include <Sundog_BondedResults.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/call/Sundog_ExactSum.hpp>
#include <impl/call/Sundog_KernelBox.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The sums of a call are the virial's xx, yy, zz, xy, xz and yz, dV/dlambda, the energies, and
/// the torque of the few potentials that make the virial unsymmetric.
inline constexpr int virial_sums = 6;
inline constexpr int dvdl_sum = virial_sums;
SUNDOG_IMPL_INLINE constexpr int sum_of(Term term) { return dvdl_sum + 1 + int(term); }
inline constexpr int torque_sum = dvdl_sum + 1 + term_count;
inline constexpr int sum_count = torque_sum + 3;

/// Those that clusters and torsions add to come first.
inline constexpr int common_sum_count = sum_of(Term::coulomb_14) + 1;

template <class Real>
struct alignas(4 * sizeof(Real)) Quad {
  Real at[4];
};

template <class Real>
SUNDOG_IMPL_INLINE void unpack(const Quad<Real>& stored, Real* values) {
  const Quad<Real> quad = stored;  // one wide load
  SUNDOG_IMPL_UNROLLED(k, 4) {
    values[k] = quad.at[k];
  }
}

/// How far from the origin, in its own lengths, an interaction may lie in float.
inline constexpr int most_lengths_from_origin = 1 << 15;

/// The first thing that a kernel found wrong.
struct BondedFault {
  enum Kind : int {
    none,
    overstretched,
    beyond_table,
    pairs_outside_list,
    far_from_origin,
    shift_out_of_range,
    atom_out_of_range,
    type_out_of_range
  };

  /// Of those that a formula finds.
  SUNDOG_IMPL_INLINE static bool names_two_atoms(Kind kind) { return kind != far_from_origin; }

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

/// What position restraints pull towards.
template <class Real>
struct RestraintPositions {
  Strided<const Real, 2> state_a, state_b;  // the second may be null
  Real lambda;

  // The virial counts from `unscaled` times the way from a centre to such a position. The second
  // centre is that at lambda.
  Real unscaled, centre[3], mixed_centre[3];
};

template <class Real>
struct BondedCall {
  KernelBox<Real> box;
  Real scale;  // takes the caller's positions to the kernels' unit, and their forces back
  Strided<const Real, 2> positions;
  Strided<const Real, 1> charges;
  RealTable forces;
  Span<const Quad<Real>> rows, map_cells, table_cells;
  DeviceResults* results;
  int turn;           // of the sums
  int last_sum_copy;  // in use; one less than a power of two
  DeviceBoxUse device_box;
  RestraintPositions<Real> restraints;
  Span<const int> pair_rows;  // of the atoms of list_restraint_pairs
  std::uint64_t sums_in_use;  // a bit for each that tiles may add to
};

}  // namespace Sundog::Impl
