#pragma once

// What the two shapes of the bonded kernel are given.

#include <impl/Sundog_BondedTiles.hpp>
#include <impl/Sundog_Inline.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// A tile's sums are the energies by Term, then the virial's xx, yy, zz, xy, xz and yz.
inline constexpr int first_virial_sum = term_count;
inline constexpr int sum_count = first_virial_sum + 6;

template <class Real>
struct alignas(4 * sizeof(Real)) Quad {
  Real at[4];
};

/// A zero inverse makes an axis open.
template <class Real>
struct KernelBox {
  Real ax, bx, by, cx, cy, cz;
  Real inverse_ax, inverse_by, inverse_cz;
};

/// A caller's (atom, xyz) View.
template <class Scalar>
struct AtomTable {
  Scalar* data;
  std::int64_t atom_stride, axis_stride;

  SUNDOG_IMPL_INLINE Scalar& operator()(int atom, int axis) const {
    return data[atom * atom_stride + axis * axis_stride];
  }
};

template <class Real>
struct BondedArguments {
  template <class Kind>
  struct RecordArrays {
    const Shorts<Kind::atoms>* atoms;
    const Shorts<Kind::atoms>* force_slots;
    const RecordTag* tags;
    const Quad<Real>* rows;
    int row_count;
  };

  RecordArrays<Node> nodes;
  RecordArrays<Torsion> torsions;
  const TileCounts* counts;
  const int* atoms;
  const std::uint16_t* slot_ends;
  int tile_count;
  int multiplicity_bits;
  bool has_urey_bradley;

  KernelBox<Real> box;
  AtomTable<const Real> positions;
  AtomTable<float> float_forces;  // one of the two has data
  AtomTable<double> double_forces;
  bool with_sums;
  Real* tile_sums;  // [sum][tile]
};

/// The CPU shape: one tile on the calling thread, with a record in each vector lane.
template <class Real>
void evaluate_tile_on_host(const BondedArguments<Real>& arguments, int tile);

}  // namespace Sundog::Impl
