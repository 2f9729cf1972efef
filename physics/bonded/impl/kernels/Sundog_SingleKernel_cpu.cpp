#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/kernels/Sundog_SingleKernel_cpu.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

/// A record in each lane.
template <class Scalar, bool WithSums>
struct SimdAccessor {
  using Real = Scalar;
  using Value = Simd<Real>;
  static constexpr bool with_sums = WithSums, loads_whole = false, searches = true;
  static constexpr int lanes = simd_lanes<Real>;

  const BondedCall<Real>& call;
  LocalAtoms<Real>& local;
  const SingleRecord* records;
  int count;  // of the lanes that have work
  Value charges[2] = {};

  template <int N>
  SUNDOG_IMPL_INLINE bool load(Vec<Value> (&x)[N]) {
    SUNDOG_IMPL_UNROLLED(a, N) {
      x[a] = local.gather([&](int lane) { return records[lane].atoms[a]; }, charges[a % 2]);
    }
    return true;
  }

  template <int N>
  SUNDOG_IMPL_INLINE void store(const Vec<Value> (&)[N], const Vec<Value> (&)[N],
                                const Vec<Value> (&f)[N], const InteractionSums<Value>& sums) {
    for (int a = 0; a < N; ++a)
      local.scatter([&](int lane) { return records[lane].atoms[a]; }, f[a]);
    if constexpr (WithSums) {
      SimdMask<Real> counted;
      for (int lane = 0; lane < lanes; ++lane) counted[lane] = records[lane].is_counted() ? -1 : 0;
      const auto add = [&](int sum, Value value) { local.sums[sum] += counted ? value : Value{}; };
      SUNDOG_IMPL_UNROLLED(s, virial_sums) {
        add(s, sums.virial[s]);
      }
      add(dvdl_sum, sums.dvdl);
      add(sum_of(records->kind.term), sums.energy);
      add(sum_of(records->kind.second_term), sums.second_energy);
    }
  }

  SUNDOG_IMPL_INLINE void load_quad(int q, Value* values) const {
    gather_quads<Real>([&](int lane) { return &call.rows[records[lane].row] + q; }, values);
  }

  int pair_row(int /*lane*/, int place, int pair, int side) const {
    return call.pair_rows[2 * (place + pair) + side];
  }

  Real share_in_sums(int lane) const { return records[lane].is_counted() ? 1 : 0; }

  SUNDOG_IMPL_INLINE Value charge_product() const { return charges[0] * charges[1]; }

  Vec<Value> vector_in(const Strided<const Real, 2>& table, int a) const {
    Vec<Value> v = {};
    for (int lane = 0; lane < count; ++lane) {
      v.x[lane] = table(row_of(lane, a), 0);
      v.y[lane] = table(row_of(lane, a), 1);
      v.z[lane] = table(row_of(lane, a), 2);
    }
    return call.scale * v;
  }

  void report_fault(BondedFault::Kind kind, SimdMask<Real> holds) const {
    for (int lane = 0; lane < count; ++lane) {
      const int second = BondedFault::names_two_atoms(kind) ? row_of(lane, 1) : 0;
      if (holds[lane] != 0) report(*call.results, {kind, 0, {row_of(lane, 0), second}});
    }
  }

  int row_of(int lane, int a) const { return local.rows[records[lane].atoms[a]]; }
};

template <bool WithSums, class Real>
SUNDOG_IMPL_FLATTEN __attribute__((noinline)) void evaluate_batch(const BondedCall<Real>& call,
                                                                  const SingleRecord* records,
                                                                  int count,
                                                                  LocalAtoms<Real>& local) {
  SimdAccessor<Real, WithSums> accessor{call, local, records, count};
  InteractionForces<decltype(accessor)>(accessor, records->kind).evaluate();
}

}  // namespace

template <class Real>
void evaluate_singles(const BondedCall<Real>& call, const SingleRecord* records, int count,
                      bool with_sums, LocalAtoms<Real>& local) {
  constexpr int lanes = simd_lanes<Real>;
  const auto evaluate = with_sums ? evaluate_batch<true, Real> : evaluate_batch<false, Real>;
  for (const SingleRecord* end = records + count; records < end;) {
    int alike = int(std::min<std::ptrdiff_t>(lanes, end - records));
    while (records[alike - 1].kind.key() != records->kind.key()) --alike;
    if (alike == lanes) {
      evaluate(call, records, lanes, local);
    } else {
      SingleRecord idle = *records;
      std::fill_n(idle.atoms, max_interaction_atoms, LocalAtoms<Real>::spare);
      idle.force_slots[0] = no_force_slot;
      SingleRecord padded[lanes];
      std::fill(std::copy_n(records, alike, padded), padded + lanes, idle);
      evaluate(call, padded, alike, local);
    }
    records += alike;
  }
}

template void evaluate_singles(const BondedCall<float>&, const SingleRecord*, int, bool,
                               LocalAtoms<float>&);
template void evaluate_singles(const BondedCall<double>&, const SingleRecord*, int, bool,
                               LocalAtoms<double>&);

}  // namespace Sundog::Impl
