#pragma once

#include <impl/call/Sundog_BondedOutput.hpp>
#include <impl/kernels/Sundog_InteractionAtoms.hpp>

namespace Sundog::Impl {

/// For the force on an atom that was moved by `shift`, a sum of box vectors, to lie beside
/// `origin`.
template <class Real>
SUNDOG_IMPL_INLINE void add_shift_force(const BondedCall<Real>& call, const Vec<Real>& shift,
                                        const Vec<Real>& force, int atom, int origin) {
  using G = Geometry<Real, Real>;
  const KernelBox<Real>& box = call.box;
  const Real c = G::nearest_integer(shift.z * box.inverse_cz);
  const Real b = G::nearest_integer((shift.y - c * box.cy) * box.inverse_by);
  const Real a = G::nearest_integer((shift.x - c * box.cx - b * box.bx) * box.inverse_ax);
  if (a == 0 && b == 0 && c == 0) return;
  const bool fits = Math::fabs(a) <= 2 && Math::fabs(b) <= 1 && Math::fabs(c) <= 1;
  if (!fits) return report(*call.results, {BondedFault::shift_out_of_range, 0, {atom, origin}});
  ExactSum* sums = call.results->shift_forces[shift_index(int(a), int(b), int(c))];
  SUNDOG_IMPL_NO_UNROLL
  for (int axis = 0; axis < 3; ++axis)
    add_atomically(sums[axis], axis == 0 ? force.x : axis == 1 ? force.y : force.z);
}

/// What the Accessors of Kokkos kernels share. `Derived::row_of(a)` is atom a's row in the caller's
/// Views.
template <class Derived, class Scalar>
struct ScalarAccessor {
  using Real = Scalar;
  using Value = Scalar;
  static constexpr bool loads_whole = false, searches = true;

  const BondedCall<Real>& call;
  int row;  // the first quad of its parameters

  SUNDOG_IMPL_INLINE void load_quad(int q, Real* values) const {
    unpack(call.rows[row + q], values);
  }

  SUNDOG_IMPL_INLINE int pair_row(int /*lane*/, int place, int pair, int side) const {
    return call.pair_rows[2 * (place + pair) + side];
  }

  SUNDOG_IMPL_INLINE Real charge_product() const {
    return call.charges ? call.charges(row_of_atom(0)) * call.charges(row_of_atom(1)) : 1;
  }

  SUNDOG_IMPL_INLINE void report_fault(BondedFault::Kind kind, bool /*lanes*/) const {
    const int second = BondedFault::names_two_atoms(kind) ? row_of_atom(1) : 0;
    report(*call.results, {kind, 0, {row_of_atom(0), second}});
  }

  SUNDOG_IMPL_INLINE Vec<Real> vector_in(const Strided<const Real, 2>& table, int atom) const {
    const int index = row_of_atom(atom);
    return call.scale * Vec<Real>{table(index, 0), table(index, 1), table(index, 2)};
  }

  template <int N>
  SUNDOG_IMPL_INLINE void add_shift_forces(const Vec<Real> (&x)[N], const Vec<Real> (&r)[N],
                                           const Vec<Real> (&f)[N]) const {
    if constexpr (N > 1) {
      SUNDOG_IMPL_UNROLLED(a, N) {
        if (a != 1)
          add_shift_force(call, r[a] - (x[a] - x[1]), f[a], row_of_atom(a), row_of_atom(1));
      }
    }
  }

 private:
  SUNDOG_IMPL_INLINE int row_of_atom(int a) const {
    return static_cast<const Derived*>(this)->row_of(a);
  }
};

}  // namespace Sundog::Impl
