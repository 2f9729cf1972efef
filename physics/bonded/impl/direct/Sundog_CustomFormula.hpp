#pragma once

#include <impl/kernels/Sundog_InteractionAtoms.hpp>
#include <impl/lists/Sundog_ListKernel_cpu.hpp>

#include <type_traits>

namespace Sundog::Impl {

template <class Functor, class = void>
inline constexpr bool suits_vector_lanes = false;
template <class Functor>
inline constexpr bool suits_vector_lanes<Functor, std::enable_if_t<Functor::vectorise>> = true;

/// An application's functor, as the kernels of the direct path call it.
template <class Functor, class Real>
struct CustomFormula {
  static constexpr int most_atoms = Functor::atoms;
  static constexpr int most_lists = 1;

  Functor functor;
  Strided<const Real, 2> parameters;

  /// For the GPU kernel.
  template <class Accessor>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Accessor& accessor,
                                              const InteractionKind& /*kind*/) const {
    evaluate_on_atoms<most_atoms>(
        accessor, [&](const Vec<Real>* r, Vec<Real>* f, InteractionSums<Real>& sums) {
          Real p[Functor::parameters];
          for (int k = 0; k < Functor::parameters; ++k) p[k] = parameters(accessor.type, k);
          sums.energy = functor(r, p, f);
        });
  }

  ChunkFormula<Real> for_host(const DirectArguments<Real>& in) const {
    ChunkFormula<Real> formula = {in.needs_more_than_forces() ? evaluate<true> : evaluate<false>,
                                  this};
    // Columns pay for themselves only if they are used in vector lanes, for images or the functor.
    if constexpr (std::is_same_v<Real, double> && !suits_vector_lanes<Functor>) {
      if (!in.call.box.is_periodic && !in.with_shift_forces && !in.atom_energies &&
          !in.atom_virials && is_dense(in.call.positions) && is_dense(in.call.forces.doubles))
        formula.add_one_by_one = in.with_sums ? add_one_by_one<true> : add_one_by_one<false>;
    }
    return formula;
  }

 private:
  // The application's flags compile the rest, and may not unroll loops.
  template <int Count, class Body>
  static void repeat(const Body& body) {
    if constexpr (Count > 0) {
      repeat<Count - 1>(body);
      body(Count - 1);
    }
  }

  /// Sets all forces, and adds to the sums.
  template <bool WithSums>
  void compute(const Vec<Real>* r, int type, Vec<Real>* f, Real* sums) const {
    Real p[Functor::parameters];
    repeat<Functor::parameters>([&](int k) { p[k] = parameters(type, k); });
    const Real energy = functor(r, p, f);
    f[1] = Real(-1) * f[0];
    repeat<most_atoms - 2>([&](int a) { f[1] -= f[2 + a]; });
    if constexpr (WithSums) {
      sums[dvdl_sum + 1] += energy;
      repeat<most_atoms - 1>(
          [&](int a) { add_virial(sums, r[a == 0 ? 0 : a + 1], f[a == 0 ? 0 : a + 1]); });
    }
  }

  template <bool WithSums>
  SUNDOG_IMPL_FLATTEN static void evaluate(const DirectArguments<Real>& /*in*/,
                                           const KernelList& /*list*/,
                                           ListChunk<Real>& __restrict__ chunk,
                                           const void* context) {
    const CustomFormula self = *static_cast<const CustomFormula*>(context);
    for (int i = 0, count = chunk.count; i < count; ++i) {
      Vec<Real> r[most_atoms] = {};
      Vec<Real> f[most_atoms] = {};
      Real sums[list_sums] = {};
      repeat<most_atoms>([&](int a) {
        if (a != 1) r[a] = {chunk.r[a][0][i], chunk.r[a][1][i], chunk.r[a][2][i]};
      });
      self.template compute<WithSums>(r, chunk.types[i], f, sums);
      repeat<3 * most_atoms>([&](int c) {
        chunk.f[c / 3][c % 3][i] = c % 3 == 0 ? f[c / 3].x : c % 3 == 1 ? f[c / 3].y : f[c / 3].z;
      });
      repeat<WithSums ? list_sums : 0>([&](int s) { chunk.sums[s][i] = sums[s]; });
    }
  }

  template <bool WithSums>
  SUNDOG_IMPL_FLATTEN static int add_one_by_one(const DirectArguments<Real>& in,
                                                const KernelList& given, int i, int end,
                                                double (&totals)[list_sums], const void* context) {
    const CustomFormula self = *static_cast<const CustomFormula*>(context);
    const KernelList list = given;
    const auto* positions = reinterpret_cast<const Vec<Real>*>(in.call.positions.data());
    auto* forces = reinterpret_cast<Vec<Real>*>(in.call.forces.doubles.data());
    const unsigned owned = in.owned_atoms;
    for (; i < end; ++i) {
      unsigned rows[most_atoms];
      unsigned highest = 0;
      repeat<most_atoms>([&](int a) { highest = larger(highest, rows[a] = list.atoms(i, a)); });
      const int type = list.types(i, 0);
      if (highest >= owned || unsigned(type) >= unsigned(list.type_count)) break;
      Vec<Real> r[most_atoms] = {};
      Vec<Real> f[most_atoms] = {};
      repeat<most_atoms>([&](int a) {
        if (a != 1) r[a] = positions[rows[a]] - positions[rows[1]];
      });
      self.template compute<WithSums>(r, type, f, totals);
      repeat<most_atoms>([&](int a) { forces[rows[a]] += f[a]; });
    }
    return i;
  }
};

}  // namespace Sundog::Impl
