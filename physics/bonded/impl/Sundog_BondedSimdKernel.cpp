#include <impl/Sundog_BondedArguments.hpp>
#include <impl/Sundog_RecordForces.hpp>
#include <impl/Sundog_SimdQuads.hpp>

#include <cstddef>

namespace Sundog::Impl {
namespace {

constexpr int tile_atoms = tile_atoms_per_lane * host_tile_width;

/// The parameter rows of one batch of records, a record in each lane.
template <class Real, class Kind>
class LaneRows {
  static constexpr int lanes = simd_lanes<Real>;
  static constexpr int quads = Kind::row_length / 4;

 public:
  SUNDOG_IMPL_INLINE void load(const Quad<Real>* table, const RecordTag* tags) {
    const Quad<Real>* rows[lanes];
    bool unchanged = true;
    SUNDOG_IMPL_UNROLLED(lane, lanes) {
      rows[lane] = table + std::size_t(tags[lane].row) * quads;
      unchanged &= rows[lane] == loaded_[lane];
      loaded_[lane] = rows[lane];
      flags_[lane] = tags[lane].flags;
    }
    if (unchanged) return;
    for (int q = 0; q < quads; ++q) {
      gather_quads<Real>([&](int lane) { return rows[lane] + q; }, &values_[4 * q]);
    }
  }

  template <int Length>
  SUNDOG_IMPL_INLINE const Simd<Real>* section(int first) const {
    return values_ + first;
  }
  SUNDOG_IMPL_INLINE SimdMask<Real> flag(int bit) const { return (flags_ & (1 << bit)) != 0; }

 private:
  Simd<Real> values_[Kind::row_length] = {};
  SimdMask<Real> flags_ = {};
  const Quad<Real>* loaded_[lanes] = {};
};

template <class Real>
struct TileState {
  FourScalars<Real> positions[tile_atoms];
  FourScalars<Real> forces[tile_atoms];
  RecordSums<Real, Simd<Real>> sums;
};

/// A last batch is filled up with records whose atoms all coincide, and which add nothing.
template <class Kind, bool WithSums, bool WithUreyBradley, class Real, class Arrays>
__attribute__((flatten)) void evaluate_records(const BondedArguments<Real>& arguments,
                                               const Arrays& records, int tile, int count,
                                               TileState<Real>& state) {
  using T = Simd<Real>;
  LaneRows<Real, Kind> rows;
  for (int done = 0; done < count; done += simd_lanes<Real>) {
    const std::size_t first = std::size_t(tile) * host_tile_width + done;
    const Shorts<Kind::atoms>* atoms = records.atoms + first;
    rows.load(records.rows, records.tags + first);

    Vec<T> x[Kind::atoms];
    for (int a = 0; a < Kind::atoms; ++a) {
      T xyz[4];
      gather_quads<Real>([&](int lane) { return &state.positions[atoms[lane].at[a]]; }, xyz);
      x[a] = {xyz[0], xyz[1], xyz[2]};
    }
    Vec<T> f[Kind::atoms];
    RecordSums<Real, T> sums;
    evaluate_record<Kind, WithSums, WithUreyBradley>(arguments, x, rows, f, sums);
    for (int a = 0; a < Kind::atoms; ++a) {
      T xyz[4] = {f[a].x, f[a].y, f[a].z, T{}};
      scatter_add_quads<Real>([&](int lane) { return &state.forces[atoms[lane].at[a]]; }, xyz);
    }
    if constexpr (WithSums) {
      const auto counted = rows.flag(counted_flag);
      SUNDOG_IMPL_UNROLLED(s, sum_count) {
        state.sums.at[s] += counted ? sums.at[s] : T{};
      }
    }
  }
}

template <bool WithSums, class Real>
void evaluate_all_records(const BondedArguments<Real>& arguments, int tile,
                          TileState<Real>& state) {
  const TileCounts counts = arguments.counts[tile];
  if (arguments.has_urey_bradley) {
    evaluate_records<Node, WithSums, true>(arguments, arguments.nodes, tile, counts.nodes, state);
  } else {
    evaluate_records<Node, WithSums, false>(arguments, arguments.nodes, tile, counts.nodes, state);
  }
  evaluate_records<Torsion, WithSums, false>(arguments, arguments.torsions, tile, counts.torsions,
                                             state);
}

template <class Real, class Force>
void add_to_caller(const TileState<Real>& state, const int* atoms, int count,
                   AtomTable<Force> forces) {
  for (int a = 0; a < count; ++a) {
    SUNDOG_IMPL_UNROLLED(axis, 3) {
      forces(atoms[a], axis) += Force(state.forces[a][axis]);
    }
  }
}

}  // namespace

template <class Real>
void evaluate_tile_on_host(const BondedArguments<Real>& arguments, int tile) {
  const TileCounts counts = arguments.counts[tile];
  const int* atoms = arguments.atoms + std::size_t(tile) * tile_atoms;
  const AtomTable<const Real> x = arguments.positions;
  TileState<Real> state;
  for (int a = 0; a < counts.atoms; ++a) {
    // As a vector, or the compiler makes this loop one of gathers, which is four times slower.
    state.positions[a] = FourScalars<Real>{x(atoms[a], 0), x(atoms[a], 1), x(atoms[a], 2), 0};
    state.forces[a] = FourScalars<Real>{};
  }

  if (arguments.with_sums) {
    evaluate_all_records<true>(arguments, tile, state);
    for (int s = 0; s < sum_count; ++s) {
      arguments.tile_sums[std::size_t(s) * arguments.tile_count + tile] =
          Real(sum_of_lanes(state.sums.at[s]));
    }
  } else {
    evaluate_all_records<false>(arguments, tile, state);
  }

  if (arguments.float_forces.data != nullptr) {
    add_to_caller(state, atoms, counts.owned_atoms, arguments.float_forces);
  } else {
    add_to_caller(state, atoms, counts.owned_atoms, arguments.double_forces);
  }
}

template void evaluate_tile_on_host(const BondedArguments<float>&, int);
template void evaluate_tile_on_host(const BondedArguments<double>&, int);

}  // namespace Sundog::Impl
