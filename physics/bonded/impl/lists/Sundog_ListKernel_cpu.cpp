#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/kernels/Sundog_ScalarAccessor.hpp>
#include <impl/lists/Sundog_ChunkLanes_cpu.hpp>
#include <impl/simd/Sundog_SimdQuads.hpp>

#include <algorithm>
#include <type_traits>

namespace Sundog::Impl {
namespace {

void add_plainly(const RealTable& table, int row, int column, double value) {
  if (table.floats) {
    table.floats(row, column) += float(value);
  } else {
    table.doubles(row, column) += value;
  }
}

/// All that is done to a chunk but its formula.
template <class Real>
class CpuListKernel {
  using T = Simd<Real>;
  using Chunk = ListChunk<Real>;
  static constexpr int lanes = simd_lanes<Real>;

 public:
  CpuListKernel(const DirectArguments<Real>& arguments, const KernelList& list, Chunk& chunk)
      : in_(arguments),
        call_(arguments.call),
        list_(list),
        atoms_(list.kind.atoms),
        chunk_(chunk) {}

  /// Interactions with an index out of range are reported, and left out. Returns where the next
  /// chunk starts.
  int read_and_open(int first, int end, const PrivateRows<Real>* private_rows) {
    const int count = chunk_.count = std::min(+Chunk::capacity, end - first);
    chunk_.first = first;
    chunk_.kept = ~std::uint64_t(0);
    Indices highest_rows = {};
    Indices highest_types = {};
    for (int a = 0; a < atoms_; ++a) copy_column(list_.atoms, a, chunk_.rows[a], highest_rows);
    copy_column(list_.types, 0, chunk_.types, highest_types);
    has_ghosts_ = any_lane(highest_rows >= unsigned(in_.owned_atoms));
    if (any_lane((highest_rows >= unsigned(in_.atom_count)) |
                 (highest_types >= unsigned(list_.type_count))))
      keep_valid(first, count);
    for (int i = chunk_.count; i % lanes != 0; ++i) copy_interaction(i - 1, i);
    if (private_rows != nullptr) open(*private_rows);
    return first + count;
  }

  void gather() {
    if (is_dense(call_.positions) && has_usual_atoms())
      return with_constant<2>(atoms_ - 2, [&](auto more) { gather_from_triples<2 + more>(); });
    for (int a = 0; a < atoms_; ++a) gather_atom(a);
    if (atoms_ > 1)
      with_constant<Chunk::most_atoms - 2>(atoms_ - 2, [&](auto more) { join_atoms<2 + more>(); });
  }

  void add_forces() const {
    const auto& own = forces_of_own_type();
    if (is_dense(own) && !has_ghosts_ && has_usual_atoms())
      return with_constant<2>(atoms_ - 2, [&](auto more) { add_to_triples<2 + more>(own.data()); });
    call_.forces.floats ? add_forces_to(call_.forces.floats) : add_forces_to(call_.forces.doubles);
  }

  void add_other_outputs() {
    if (in_.with_shift_forces && atoms_ > 1) add_shift_forces();
    if (in_.atom_energies || in_.atom_virials) share_among_atoms();
    if (!in_.with_sums) return;
    if (has_ghosts_) keep_owned_shares();
    for (int s = 0; s < list_sums && chunk_.count < Chunk::capacity; ++s)
      std::fill(chunk_.sums[s] + chunk_.count, std::end(chunk_.sums[s]), Real(0));
    for (int s = 0; s < list_sums; ++s) {
      T sum = load_unaligned<T>(chunk_.sums[s]);
      SUNDOG_IMPL_UNROLLED(v, Chunk::capacity / lanes - 1) {
        sum += load_unaligned<T>(chunk_.sums[s] + (1 + v) * lanes);
      }
      totals_[s] += __builtin_convertvector(sum, Doubles);
    }
  }

  void finish(const double (&more)[list_sums]) const {
    for (int s = 0; in_.with_sums && s < list_sums; ++s)
      add_to_sum(call_, 0, sum_of(s, list_.kind), sum_of_lanes(totals_[s]) + more[s]);
  }

 private:
  using Indices = Simd<unsigned>;
  using Doubles = typename VectorOf<double, lanes>::type;

  /// It raises each lane of `highest` to some of the values, of which a negative one counts as
  /// huge.
  SUNDOG_IMPL_FLATTEN void copy_column(const Strided<const int, 2>& from, int column, int* to,
                                       Indices& highest) const {
    const auto copy_with = [&](int count, const auto& load) {
      Indices so_far = highest;
      for (int i = 0; i < count; i += simd_lanes<int>) {
        const auto values = Indices(load(i));
        store_unaligned(to + i, values);
        so_far = values > so_far ? values : so_far;
      }
      highest = so_far;
    };
    constexpr int widest = 5;
    const int* values = &from(chunk_.first, column);
    const std::int64_t stride = from.stride(0);
    const int count = chunk_.count;
    // Whole vectors reach into the row after the chunk.
    if (stride >= 1 && stride <= widest && list_.count - chunk_.first > Chunk::capacity) {
      return with_constant<widest - 1>(int(stride) - 1, [&](auto gap) {
        copy_with(count, [&](int i) { return load_every<1 + gap>(values + i * (1 + gap)); });
      });
    }
    for (int i = 0; i < round_up(count, simd_lanes<int>); ++i)
      to[i] = i < count ? values[i * stride] : 0;
    copy_with(count, [&](int i) { return load_unaligned<Indices>(to + i); });
  }

  void open(const PrivateRows<Real> rows) const {
    for (int a = 0; a < atoms_; ++a) {
      for (int i = 0, count = chunk_.count; i < count; ++i) {
        if (chunk_.rows[a][i] < in_.owned_atoms) rows.open(chunk_.rows[a][i]);
      }
    }
  }

  void copy_interaction(int from, int to) {
    for (int a = 0; a < atoms_; ++a) chunk_.rows[a][to] = chunk_.rows[a][from];
    chunk_.types[to] = chunk_.types[from];
  }

  void keep_valid(int first, int count) {
    chunk_.count = 0;
    for (int i = 0; i < count; ++i) {
      const BondedFault fault = list_.fault_of(first + i, in_.atom_count);
      if (fault.kind == BondedFault::none) {
        copy_interaction(i, chunk_.count++);
      } else {
        chunk_.kept ^= std::uint64_t(1) << i;
        report(*call_.results, fault);
      }
    }
  }

  bool has_usual_atoms() const { return atoms_ >= 2 && atoms_ <= 4; }

  const Strided<Real, 2>& forces_of_own_type() const {
    if constexpr (sizeof(Real) == 4) {
      return call_.forces.floats;
    } else {
      return call_.forces.doubles;
    }
  }

  /// It also asks for the rows' forces, which then arrive while the formula runs.
  template <int N>
  SUNDOG_IMPL_FLATTEN __attribute__((noinline)) void gather_from_triples() {
    const Real scale = call_.scale;
    const Real* positions = call_.positions.data();
    const auto& forces = forces_of_own_type();
    const Real* wanted = is_dense(forces) && !has_ghosts_ ? forces.data() : positions;
    for (int first = 0, count = chunk_.count; first < count; first += lanes) {
      const ChunkLanes<Real> these{call_, chunk_, first};
      Vec<T> x[N];
      SUNDOG_IMPL_UNROLLED(a, N) {
        const auto offset = [&](int lane) { return 3 * std::int64_t(these.row_of(a, lane)); };
        SUNDOG_IMPL_UNROLLED(lane, lanes) {
          __builtin_prefetch(wanted + offset(lane), 1);
        }
        T values[3];
        gather_triples<Real>([&](int lane) { return positions + offset(lane); }, values);
        x[a] = scale * Vec<T>{values[0], values[1], values[2]};
      }
      set_displacements(these, x);
    }
  }

  SUNDOG_IMPL_FLATTEN void gather_atom(int a) {
    const Strided<const Real, 2> x = call_.positions;
    for (int first = 0, count = chunk_.count; first < count; first += lanes) {
      const ChunkLanes<Real> these{call_, chunk_, first};
      T values[3];
      if (x.stride(1) == 1) {
        gather_triples<Real>([&](int lane) { return &x(these.row_of(a, lane), 0); }, values);
      } else {
        for (int axis = 0; axis < 3; ++axis)
          values[axis] = vector_of<Real>([&](int lane) { return x(these.row_of(a, lane), axis); });
      }
      these.set(chunk_.r[a], call_.scale * Vec<T>{values[0], values[1], values[2]});
    }
  }

  template <int N>
  SUNDOG_IMPL_FLATTEN __attribute__((noinline)) void join_atoms() {
    for (int first = 0, count = chunk_.count; first < count; first += lanes) {
      const ChunkLanes<Real> these{call_, chunk_, first};
      Vec<T> x[N];
      SUNDOG_IMPL_UNROLLED(a, N) {
        x[a] = these.get(chunk_.r[a]);
      }
      set_displacements(these, x);
    }
  }

  template <int N>
  SUNDOG_IMPL_INLINE void set_displacements(const ChunkLanes<Real>& these, const Vec<T> (&x)[N]) {
    // In float, make_whole also finds atoms that are too far from the origin.
    if (sizeof(Real) == 8 && !call_.box.is_periodic) {
      SUNDOG_IMPL_UNROLLED(a, N) {
        if (a != 1) these.set(chunk_.r[a], x[a] - x[1]);
      }
      return;
    }
    Vec<T> r[N];
    make_whole(these, x, r);
    SUNDOG_IMPL_UNROLLED(a, N) {
      if (a != 1) these.set(chunk_.r[a], r[a]);
    }
  }

  template <class Target>
  void add_forces_to(const Strided<Target, 2> to) const {
    const int owned = in_.owned_atoms;
    for (int i = 0, count = chunk_.count; i < count; ++i) {
      for (int a = 0; a < atoms_; ++a) {
        const int row = chunk_.rows[a][i];
        if (row >= owned) continue;
        SUNDOG_IMPL_UNROLLED(axis, 3) {
          to(row, axis) += Target(chunk_.f[a][axis][i]);
        }
      }
    }
  }

  /// Stores bound this loop, so x and y share one, and it has loads to spare for prefetching the
  /// next chunk's positions and a later part of the list.
  template <int N>
  __attribute__((noinline)) void add_to_triples(Real* to) const {
    using Two = TwoScalars<Real>;
    const Chunk& chunk = chunk_;
    const bool has_next = list_.count - chunk_.first >= 2 * Chunk::capacity;
    const int* next = &list_.atoms(chunk_.first + (has_next ? Chunk::capacity : 0), 0);
    const std::int64_t step = list_.atoms.stride(0);
    const std::int64_t column = list_.atoms.stride(1);
    const Real* x = call_.positions.data();
    for (int i = 0, count = chunk.count; i < count; ++i, next += step) {
      __builtin_prefetch(next + 2 * Chunk::capacity * step);
      Two xy = {};
      Real z = 0;
      SUNDOG_IMPL_UNROLLED(a, N) {
        __builtin_prefetch(x + 3 * std::int64_t(next[a * column]));
        Real* force = to + 3 * std::int64_t(chunk.rows[a][i]);
        const bool is_reaction = N == 2 && a == 1;
        xy = is_reaction ? -xy : Two{chunk.f[a][0][i], chunk.f[a][1][i]};
        z = is_reaction ? -z : chunk.f[a][2][i];
        store_unaligned(force, load_unaligned<Two>(force) + xy);
        force[2] += z;
      }
    }
  }

  void add_shift_forces() const {
    const auto vector_at = [](const auto& columns, int i) {
      return Vec<Real>{columns[0][i], columns[1][i], columns[2][i]};
    };
    const auto position_of = [&](int row) {
      const auto& x = call_.positions;
      return call_.scale * Vec<Real>{x(row, 0), x(row, 1), x(row, 2)};
    };
    for (int a = 0; a < atoms_; ++a) {
      for (int i = 0; a != 1 && i < chunk_.count; ++i) {
        const int row = chunk_.rows[a][i];
        const Vec<Real> given = position_of(row) - position_of(chunk_.rows[1][i]);
        add_shift_force(call_, vector_at(chunk_.r[a], i) - given,
                        (1 / call_.scale) * vector_at(chunk_.f[a], i), row, chunk_.rows[1][i]);
      }
    }
  }

  void share_among_atoms() const {
    const double share = 1.0 / atoms_;
    for (int i = 0; i < chunk_.count; ++i) {
      const Real energy = chunk_.sums[dvdl_sum + 1][i] + chunk_.sums[dvdl_sum + 2][i];
      for (int a = 0; a < atoms_; ++a) {
        const int row = chunk_.rows[a][i];
        if (row >= in_.owned_atoms) continue;
        if (in_.atom_energies) add_plainly(in_.atom_energies, row, 0, share * energy);
        for (int s = 0; in_.atom_virials && s < virial_sums; ++s)
          add_plainly(in_.atom_virials, row, s, -0.5 * share * chunk_.sums[s][i]);
      }
    }
  }

  void keep_owned_shares() {
    const int count = chunk_.count;
    Real owned[Chunk::capacity] = {};
    for (int a = 0; a < atoms_; ++a) {
      for (int i = 0; i < count; ++i) owned[i] += chunk_.rows[a][i] < in_.owned_atoms ? 1 : 0;
    }
    const Real share = Real(1) / Real(atoms_);
    for (auto& sums : chunk_.sums) {
      for (int i = 0; i < count; ++i) sums[i] = owned[i] > 0 ? owned[i] * share * sums[i] : 0;
    }
  }

  const DirectArguments<Real>& in_;
  const BondedCall<Real>& call_;
  const KernelList& list_;
  const int atoms_;
  Chunk& chunk_;
  bool has_ghosts_ = false;
  Doubles totals_[list_sums] = {};
};

}  // namespace

template <class Real>
void evaluate_list_on_host(const DirectArguments<Real>& arguments, const KernelList& list,
                           Share share, const ChunkFormula<Real>& formula,
                           const PrivateRows<Real>* private_rows) {
  constexpr int capacity = ListChunk<Real>::capacity;
  const int chunks = int(divide_up<std::int64_t>(list.count, capacity));
  ListChunk<Real> chunk;
  CpuListKernel<Real> kernel(arguments, list, chunk);
  const int end =
      int(std::min<std::int64_t>(list.count, std::int64_t(share.end_of(chunks)) * capacity));
  double sums[list_sums] = {};
  for (int first = share.begin_of(chunks) * capacity; first < end;) {
    // Private rows must be opened chunk by chunk.
    const int last = private_rows != nullptr ? first + std::min(capacity, end - first) : end;
    if (formula.add_one_by_one != nullptr) {
      if (private_rows != nullptr) kernel.read_and_open(first, last, private_rows);
      first = formula.add_one_by_one(arguments, list, first, last, sums, formula.context);
      if (first == last) continue;
    }
    first = kernel.read_and_open(first, last, private_rows);
    kernel.gather();
    formula.evaluate(arguments, list, chunk, formula.context);
    kernel.add_forces();
    kernel.add_other_outputs();
  }
  kernel.finish(sums);
}

template void evaluate_list_on_host(const DirectArguments<float>&, const KernelList&, Share,
                                    const ChunkFormula<float>&, const PrivateRows<float>*);
template void evaluate_list_on_host(const DirectArguments<double>&, const KernelList&, Share,
                                    const ChunkFormula<double>&, const PrivateRows<double>*);

}  // namespace Sundog::Impl
