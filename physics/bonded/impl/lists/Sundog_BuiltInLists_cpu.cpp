#include <impl/call/Sundog_BitMasks.hpp>
#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/lists/Sundog_ChunkLanes_cpu.hpp>
#include <impl/simd/Sundog_SimdQuads.hpp>

#include <utility>

namespace Sundog::Impl {
namespace {

template <class Real>
struct TypeRowsOfChunk {
  const Quad<Real>* rows[ListChunk<Real>::capacity];
  bool are_alike;  // and then only the first is set
};

template <class Real, bool WithSums>
struct ChunkAccessor : ChunkLanes<Real> {
  using T = Simd<Real>;
  using ChunkLanes<Real>::call, ChunkLanes<Real>::chunk, ChunkLanes<Real>::lanes;
  static constexpr bool with_sums = WithSums, loads_whole = true;

  const DirectArguments<Real>& in;
  const KernelList& list;
  const TypeRowsOfChunk<Real>& types;

  template <int N>
  SUNDOG_IMPL_INLINE bool load(Vec<T> (&r)[N]) const {
    SUNDOG_IMPL_UNROLLED(a, N) {
      r[a] = a == 1 ? Vec<T>{} : this->get(chunk.r[a]);
    }
    return true;
  }

  template <int N>
  SUNDOG_IMPL_INLINE void store(const Vec<T> (&)[N], const Vec<T> (&)[N], const Vec<T> (&f)[N],
                                const InteractionSums<T>& sums) const {
    SUNDOG_IMPL_UNROLLED(a, N) {
      this->set(chunk.f[a], call.scale * f[a]);
    }
    SUNDOG_IMPL_UNROLLED(s, WithSums ? list_sums : 0) {
      this->set(chunk.sums[s], sums.in_list_order(s));
    }
  }

  SUNDOG_IMPL_INLINE void load_quad(int q, T* values) const {
    if (!types.are_alike)
      return gather_quads<Real>([&](int lane) { return types.rows[this->first + lane] + q; },
                                values);
    SUNDOG_IMPL_UNROLLED(k, 4) {
      values[k] = types.rows[0][q].at[k] - T{};
    }
  }

  int pair_row(int lane, int place, int pair, int side) const {
    const int own =
        chunk.first + nth_bit_of(chunk.kept, smaller(this->first + lane, chunk.count - 1));
    return list.row_if_valid(std::int64_t(own) - place + pair, side, in.atom_count);
  }

  Real share_in_sums(int lane) const {
    int owned = 0;
    for (int a = 0; a < list.kind.atoms; ++a) owned += int(this->row_of(a, lane) < in.owned_atoms);
    return in.with_sums && this->first + lane < chunk.count ? Real(owned) / list.kind.atoms : 0;
  }

  SUNDOG_IMPL_INLINE T charge_product() const {
    if (!call.charges) return T{} + 1;
    return vector_of<Real>([&](int lane) { return call.charges(this->row_of(0, lane)); }) *
           vector_of<Real>([&](int lane) { return call.charges(this->row_of(1, lane)); });
  }

  SUNDOG_IMPL_INLINE Vec<T> vector_in(const Strided<const Real, 2>& table, int a) const {
    const auto along = [&](int axis) {
      return vector_of<Real>([&](int lane) { return table(this->row_of(a, lane), axis); });
    };
    return call.scale * Vec<T>{along(0), along(1), along(2)};
  }
};

template <int P, bool WithSums, class Real>
SUNDOG_IMPL_FLATTEN __attribute__((noinline)) void evaluate_formula(
    const DirectArguments<Real>& arguments, const KernelList& list,
    const TypeRowsOfChunk<Real>& types, ListChunk<Real>& chunk) {
  using Accessor = ChunkAccessor<Real, WithSums>;
  for (int first = 0, count = chunk.count; first < count; first += Accessor::lanes) {
    Accessor accessor{{arguments.call, chunk, first}, arguments, list, types};
    InteractionForces<Accessor, P>(accessor, list.kind).evaluate();
  }
}

template <int P = 0, class Real>
void find_formula(const DirectArguments<Real>& arguments, const KernelList& list,
                  const TypeRowsOfChunk<Real>& types, ListChunk<Real>& chunk) {
  if constexpr (!Definition<Potential(P)>::is_alias) {
    if (has_formula_of<Potential(P)>(list.kind.potential,
                                     std::make_integer_sequence<int, potential_count>())) {
      return arguments.needs_more_than_forces()
                 ? evaluate_formula<P, true>(arguments, list, types, chunk)
                 : evaluate_formula<P, false>(arguments, list, types, chunk);
    }
  }
  if constexpr (P + 1 < potential_count) find_formula<P + 1>(arguments, list, types, chunk);
}

}  // namespace

template <class Real>
void evaluate_built_in(const DirectArguments<Real>& arguments, const KernelList& list,
                       ListChunk<Real>& chunk, const void* /*context*/) {
  TypeRowsOfChunk<Real> types;
  int differences = 0;
  const int count = round_up(chunk.count, simd_lanes<Real>);
  for (int i = 0; i < count; ++i) differences |= chunk.types[i] ^ chunk.types[0];
  types.are_alike = differences == 0;
  const Quad<Real>* table = &arguments.call.rows[list.first_row];
  for (int i = 0, end = types.are_alike ? smaller(count, 1) : count; i < end; ++i)
    types.rows[i] = table + unsigned(chunk.types[i] * list.row_quads);
  find_formula(arguments, list, types, chunk);
}

template void evaluate_built_in(const DirectArguments<float>&, const KernelList&, ListChunk<float>&,
                                const void*);
template void evaluate_built_in(const DirectArguments<double>&, const KernelList&,
                                ListChunk<double>&, const void*);

}  // namespace Sundog::Impl
