#pragma once

// Fetches the atoms of one interaction, makes it whole across the boundary, and stores its forces.
//
// An Accessor connects it to a kernel. It has the types Real and Value (Real, or a vector of it),
// the constants with_sums, loads_whole and searches, the BondedCall `call`, and:
//
//     load<N>(x)                 the positions of the N atoms, which are r if it loads_whole; false
//                                to skip the interaction
//     store<N>(x, r, f, sums)    the results; r is as for a custom potential
//     load_quad(q, values)       a part of the row
//     vector_in(table, a)        the row of atom a in one of the caller's Views, scaled
//     charge_product()
//     pair_row(lane, place, pair, side)   of an atom of a distance restraint, or negative
//     share_in_sums(lane)        from 0 to 1
//     report_fault(kind, mask)
//     note_search()              unless it searches: rounding may have missed a nearest image

#include <impl/kernels/Sundog_NearestImages.hpp>
#include <impl/model/Sundog_InteractionKind.hpp>

namespace Sundog::Impl {

template <class T>
struct InteractionSums {
  T virial[virial_sums] = {};
  T dvdl = {}, energy = {}, second_energy = {};

  SUNDOG_IMPL_INLINE void add(T more_energy, T more_dvdl) {
    energy += more_energy;
    dvdl += more_dvdl;
  }

  SUNDOG_IMPL_INLINE T in_list_order(int s) const {
    return s < virial_sums     ? virial[s % virial_sums]
           : s == dvdl_sum     ? dvdl
           : s == dvdl_sum + 1 ? energy
                               : second_energy;
  }
};

/// The nearest images of to - from.
template <int N, class Accessor, class T>
SUNDOG_IMPL_INLINE void find_images(const Accessor& accessor, const Vec<T> (&to)[N],
                                    const Vec<T> (&from)[N], Vec<T> (&d)[N]) {
  using Images = NearestImages<typename Accessor::Real, T>;
  const auto& box = accessor.call.box;
  const auto found = Images::round_all(to, from, box, box.is_periodic || !Accessor::searches, d);
  if constexpr (Accessor::searches) {
    Images::correct(to, from, box, found, d, [&](auto is_lost) {
      accessor.report_fault(BondedFault::far_from_origin, is_lost);
    });
  } else {
    if (found.excess > 0) accessor.note_search();
  }
}

/// Places each atom beside the one before it, with the second at the origin.
template <int N, class Accessor, class T>
SUNDOG_IMPL_INLINE void make_whole(const Accessor& accessor, const Vec<T> (&x)[N], Vec<T> (&r)[N]) {
  Vec<T> to[N - 1] = {x[0]};
  Vec<T> from[N - 1] = {x[1]};
  SUNDOG_IMPL_UNROLLED(a, N - 2) {
    to[a + 1] = x[a + 2];
    from[a + 1] = x[a + 1];
  }
  Vec<T> links[N - 1];
  find_images(accessor, to, from, links);
  r[0] = links[0];
  r[1] = Vec<T>{};
  SUNDOG_IMPL_UNROLLED(a, N - 2) {
    r[a + 2] = a == 0 ? links[1 + a] : r[a + 1] + links[1 + a];
  }
}

/// `body(r, f, sums)` adds the forces on all atoms but the second, which takes the reaction.
template <int N, class Accessor, class Body>
SUNDOG_IMPL_INLINE void evaluate_on_atoms(Accessor& accessor, const Body& body) {
  using T = typename Accessor::Value;
  Vec<T> x[N] =
      {};  // or a GPU would keep those of the last interaction, in case this one is skipped
  if (!accessor.load(x)) return;
  Vec<T> r[N];
  if constexpr (Accessor::loads_whole) {
    SUNDOG_IMPL_UNROLLED(a, N) {
      r[a] = x[a];
    }
  } else {
    make_whole(accessor, x, r);
  }
  Vec<T> f[N] = {};
  InteractionSums<T> sums;
  body(r, f, sums);
  f[1] = Vec<T>{};
  SUNDOG_IMPL_UNROLLED(a, N) {
    if (a == 1) continue;
    f[1] -= f[a];
    if constexpr (Accessor::with_sums) add_virial(sums.virial, r[a], f[a]);
  }
  accessor.store(x, r, f, sums);
}

}  // namespace Sundog::Impl
