#pragma once

#include <Sundog_BondedPlan.hpp>
#include <impl/Sundog_BondedArguments.hpp>
#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Spaces.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace Sundog::Impl {

/// How a BondedEngine lays out and runs its tiles on a CPU.
template <class Exec, class Real>
struct BondedSimdShape {
  static constexpr int tile_width = host_tile_width;
  static constexpr bool rows_by_quad = false;

  static void launch(const Exec& exec, const BondedArguments<Real>& in, int first, int end) {
    Kokkos::parallel_for("Sundog::BondedPlan::tiles", Kokkos::RangePolicy<Exec>(exec, first, end),
                         [&in](int tile) { evaluate_tile_on_host(in, tile); });
  }
};

/// Adds up the tiles' sums in double, in an order that does not depend on the thread count.
template <class Exec, class Real>
struct SumOverTiles {
  using Policy = Kokkos::TeamPolicy<Exec>;

  const Real* tile_sums;
  int tile_count;
  double* totals;

  void launch(const Exec& exec) const {
    Kokkos::parallel_for("Sundog::BondedPlan::sums",
                         Policy(exec, sum_count, runs_on_host<Exec> ? 1 : 512), *this);
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int sum = team.league_rank();
    const Real* terms = tile_sums + std::size_t(sum) * tile_count;
    double total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, tile_count),
        [&](int tile, double& partial) { partial += terms[tile]; }, total);
    if (team.team_rank() == 0) totals[sum] = sum < first_virial_sum ? total : -0.5 * total;
  }
};

/// All of a BondedPlan. Tests give it the GPU's Shape on the host.
template <class Exec, class Real, class Shape>
class BondedEngine {
 public:
  void rebuild(const Exec& exec, const BondedTopology& topology) {
    topology.validate();
    const Records records = build_records(topology);
    const BondedTiles tiles = cut_tiles(records, Shape::tile_width);

    atom_count_ = unusable;  // if the device runs out of memory below
    has_results_ = false;
    arguments_.nodes = nodes_.assign(exec, tiles.nodes, records.node_rows);
    arguments_.torsions = torsions_.assign(exec, tiles.torsions, records.torsion_rows);
    counts_.assign(exec, tiles.counts);
    atoms_.assign(exec, tiles.atoms);
    slot_ends_.assign(exec, tiles.slot_ends);
    tile_sums_.resize(exec, sum_count * tiles.counts.size());
    totals_.resize(exec, sum_count);
    arguments_.counts = counts_.data();
    arguments_.atoms = atoms_.data();
    arguments_.slot_ends = slot_ends_.data();
    arguments_.tile_sums = tile_sums_.data();
    arguments_.tile_count = int(tiles.counts.size());
    arguments_.multiplicity_bits = records.multiplicity_bits;
    arguments_.has_urey_bradley = records.has_urey_bradley;
    pass_ends_ = tiles.pass_ends;
    atom_count_ = topology.atom_count();
  }

  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const BondedOutputs& outputs) {
    check(positions, forces);
    box.validate();
    BondedArguments<Real> arguments = arguments_;
    arguments.box = kernel_box(box);
    arguments.positions = table_of<const Real>(positions);
    if (forces.impl_shape().element == element_type_of<float>()) {
      arguments.float_forces = table_of<float>(forces);
    } else {
      arguments.double_forces = table_of<double>(forces);
    }
    arguments.with_sums = outputs.energies_and_virial;

    int first = 0;
    for (const int end : pass_ends_) Shape::launch(exec, arguments, std::exchange(first, end), end);
    if (outputs.energies_and_virial) {
      SumOverTiles<Exec, Real>{tile_sums_.data(), arguments.tile_count, totals_.data()}.launch(
          exec);
      has_results_ = true;
    }
  }

  BondedResults results(const Exec& exec) const {
    SUNDOG_IMPL_REQUIRE(has_results_,
                        "Sundog::BondedPlan::results: no call has asked for energies_and_virial");
    double totals[sum_count];
    totals_.copy_to_host(exec, totals);
    const double* v = totals + first_virial_sum;
    BondedResults results;
    std::copy_n(totals, term_count, results.energies.begin());
    results.virial = {{{v[0], v[3], v[4]}, {v[3], v[1], v[5]}, {v[4], v[5], v[2]}}};
    return results;
  }

 private:
  static constexpr std::int64_t unusable = -1;

  template <class T>
  using DeviceBuffer = Buffer<T, typename Exec::memory_space>;

  template <class Kind>
  struct RecordBuffers {
    DeviceBuffer<Shorts<Kind::atoms>> atoms{"Sundog::BondedPlan::record_atoms"};
    DeviceBuffer<Shorts<Kind::atoms>> force_slots{"Sundog::BondedPlan::force_slots"};
    DeviceBuffer<RecordTag> tags{"Sundog::BondedPlan::tags"};
    DeviceBuffer<Quad<Real>> rows{"Sundog::BondedPlan::rows"};

    typename BondedArguments<Real>::template RecordArrays<Kind> assign(
        const Exec& exec, const TiledRecords<Kind>& records, const std::vector<double>& values) {
      const std::size_t row_count = values.size() / Kind::row_length;
      std::vector<Quad<Real>> table(values.size() / 4);
      SUNDOG_IMPL_REQUIRE(table.size() <= std::numeric_limits<int>::max(), "the topology has ",
                          row_count, " distinct sets of parameters, which is too many");
      for (std::size_t v = 0; v < values.size(); ++v) {
        const std::size_t by_quad = v % Kind::row_length / 4 * row_count + v / Kind::row_length;
        table[Shape::rows_by_quad ? by_quad : v / 4].at[v % 4] = Real(values[v]);
      }
      atoms.assign(exec, records.atoms);
      force_slots.assign(exec, records.force_slots);
      tags.assign(exec, records.tags);
      rows.assign(exec, table);
      return {atoms.data(), force_slots.data(), tags.data(), rows.data(), int(row_count)};
    }
  };

  void check(const Field& positions, const Field& forces) const {
    const char* call = "Sundog::BondedPlan::add_forces: ";
    SUNDOG_IMPL_REQUIRE(atom_count_ != unusable, call, "the last rebuild failed");
    SUNDOG_IMPL_REQUIRE(is_table_of<Real>(positions, atom_count_, 3), call, "positions is ",
                        describe(positions.impl_shape()), ", but must be at least ",
                        describe({2, element_type_of<Real>(), {atom_count_, 3}, {}}));
    SUNDOG_IMPL_REQUIRE(
        is_table_of<float>(forces, atom_count_, 3) || is_table_of<double>(forces, atom_count_, 3),
        call, "forces is ", describe(forces.impl_shape()), ", but must be at least ", atom_count_,
        " x 3 of float or double");
    SUNDOG_IMPL_REQUIRE(atom_count_ == 0 || positions.impl_data() != forces.impl_data(), call,
                        "positions and forces are the same View");
    require_access<Exec>(positions, Access::read, call, "positions");
    require_access<Exec>(forces, Access::write, call, "forces");
  }

  template <class Scalar>
  static AtomTable<Scalar> table_of(const Field& field) {
    const FieldIndices& strides = field.impl_shape().strides;
    return {static_cast<Scalar*>(field.impl_data()), strides[0], strides[1]};
  }

  static KernelBox<Real> kernel_box(const Box& box) {
    const auto at = [&](int row, int c) {
      return Real(box.periodic[row] ? box.vectors[row][c] : 0);
    };
    const auto inverse = [&](int row) { return box.periodic[row] ? 1 / at(row, row) : Real(0); };
    return {at(0, 0), at(1, 0),   at(1, 1),   at(2, 0),  at(2, 1),
            at(2, 2), inverse(0), inverse(1), inverse(2)};
  }

  std::int64_t atom_count_ = unusable;
  bool has_results_ = false;
  std::vector<int> pass_ends_;
  BondedArguments<Real> arguments_ = {};
  RecordBuffers<Node> nodes_;
  RecordBuffers<Torsion> torsions_;
  DeviceBuffer<TileCounts> counts_{"Sundog::BondedPlan::counts"};
  DeviceBuffer<int> atoms_{"Sundog::BondedPlan::atoms"};
  DeviceBuffer<std::uint16_t> slot_ends_{"Sundog::BondedPlan::slot_ends"};
  DeviceBuffer<Real> tile_sums_{"Sundog::BondedPlan::tile_sums"};
  DeviceBuffer<double> totals_{"Sundog::BondedPlan::totals"};
};

}  // namespace Sundog::Impl
