#include <impl/Sundog_BondedOutput.hpp>
#include <impl/Sundog_DirectArguments.hpp>
#include <impl/Sundog_Dispatch.hpp>
#include <impl/Sundog_LooseSimdKernel.hpp>

#include <algorithm>
#include <numeric>

namespace Sundog::Impl {
namespace {

/// A chunk of a list as loose records. If its atoms lie close together they are copied once, which
/// also saves most of the atomics. Otherwise each interaction has its own copies.
struct Chunk {
  static constexpr int most_atoms = host_chunk_interactions * max_interaction_atoms;
  static_assert(most_atoms <= LocalAtoms<float>::capacity);

  LooseRecord records[host_chunk_interactions];
  int rows[most_atoms];
  int count = 0, atom_count = 0;

  template <int N>
  void read(const KernelList list, int first, int bound, DeviceResults& results) {
    const int end = first + std::min(host_chunk_interactions, list.count - first);
    int lowest = bound;
    int highest = 0;
    int kept = 0;
    for (int interaction = first; interaction < end; ++interaction) {
      int atoms[N];
      int type = 0;
      if (const BondedFault fault = list.read<N>(interaction, bound, atoms, type);
          fault.kind != 0) {
        report(results, fault);
        continue;
      }
      SUNDOG_IMPL_UNROLLED(a, N) {
        rows[N * kept + a] = atoms[a];
        lowest = std::min(lowest, atoms[a]);
        highest = std::max(highest, atoms[a]);
      }
      records[kept].row = list.first_row + type * list.row_quads;
      records[kept].form = list.form;
      records[kept++].force_slots[0] = 0;
    }
    count = kept;
    const bool is_close = kept > 0 && highest - lowest < N * kept;
    for (int r = 0; r < kept; ++r) {
      SUNDOG_IMPL_UNROLLED(a, N) {
        records[r].atoms[a] = std::uint16_t(is_close ? rows[N * r + a] - lowest : N * r + a);
      }
    }
    atom_count = is_close ? highest - lowest + 1 : N * kept;
    if (is_close) std::iota(rows, rows + atom_count, lowest);
  }
};

template <class Real, class Force>
void add_to_caller(const LocalAtoms<Real>& local, int count, int owned_atoms, bool alone,
                   AtomTable<Force> forces) {
  for (int a = 0; a < count; ++a) {
    if (local.rows[a] >= owned_atoms) continue;
    SUNDOG_IMPL_UNROLLED(axis, 3) {
      const auto force = Force(local.forces[a][axis]);
      if (alone) {
        forces(local.rows[a], axis) += force;
      } else if (force != 0) {
        add_atomically(forces(local.rows[a], axis), force);
      }
    }
  }
}

}  // namespace

template <class Real>
void evaluate_chunk_on_host(const DirectArguments<Real>& arguments, const KernelList& list,
                            int chunk_index, bool alone) {
  const BondedCall<Real>& call = arguments.call;
  Chunk chunk;
  with_constant<max_interaction_atoms - 1>(list.form.atoms - 1, [&](auto others) {
    chunk.read<others + 1>(list, chunk_index * host_chunk_interactions, arguments.atom_count,
                           *call.results);
  });
  LocalAtoms<Real> local(call, chunk.rows, chunk.atom_count);
  evaluate_loose(call, chunk.records, chunk.count, arguments.with_sums, local);

  call.forces.floats
      ? add_to_caller(local, chunk.atom_count, arguments.owned_atoms, alone, call.forces.floats)
      : add_to_caller(local, chunk.atom_count, arguments.owned_atoms, alone, call.forces.doubles);
  if (!arguments.with_sums) return;
  const auto add_sum = [&](int sum) {
    add_atomically(call.results->sums[sum], sum_of_lanes(local.sums[sum]));
  };
  for (int sum = 0; sum <= dvdl_sum; ++sum) add_sum(sum);
  add_sum(sum_of(list.form.term));
  add_sum(sum_of(list.form.second_term));
}

template void evaluate_chunk_on_host(const DirectArguments<float>&, const KernelList&, int, bool);
template void evaluate_chunk_on_host(const DirectArguments<double>&, const KernelList&, int, bool);

}  // namespace Sundog::Impl
