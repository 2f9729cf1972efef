#pragma once

#include <Sundog_BondedPlan.hpp>
#include <impl/Sundog_AtomOrder.hpp>
#include <impl/Sundog_BondedState.hpp>
#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_ShiftForces.hpp>
#include <impl/Sundog_Spaces.hpp>
#include <impl/Sundog_TileArguments.hpp>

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

  static void launch(const Exec& exec, const TileArguments<Real>& in, int first, int end) {
    if (std::getenv("DYN")) {
      Kokkos::parallel_for(
          "Sundog::BondedPlan::tiles",
          Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>(exec, first, end)
              .set_chunk_size(8),
          [&in](int tile) { evaluate_tile_on_host(in, tile); });
      return;
    }
    Kokkos::parallel_for("Sundog::BondedPlan::tiles", Kokkos::RangePolicy<Exec>(exec, first, end),
                         [&in](int tile) { evaluate_tile_on_host(in, tile); });
  }
};

/// Adds up the tiles' sums in double, in an order that does not depend on the thread count.
template <class Exec, class Real>
struct SumOverTiles {
  using Policy = Kokkos::TeamPolicy<Exec>;

  const Real* tile_sums;
  int tile_count, sums_in_use;
  DeviceResults* results;

  void launch(const Exec& exec) const {
    Kokkos::parallel_for("Sundog::BondedPlan::sums",
                         Policy(exec, sum_count, runs_on_host<Exec> ? 1 : 512), *this);
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int sum = team.league_rank();
    double total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, sum < sums_in_use ? tile_count : 0),
        [&](int tile, double& partial) {
          partial += tile_sums[std::size_t(sum) * tile_count + tile];
        },
        total);
    if (team.team_rank() == 0) results->sums[sum] = total;
  }
};

/// All of a BondedPlan. Tests give it the GPU's Shape on the host.
template <class Exec, class Real, class Shape>
class BondedEngine {
 public:
  explicit BondedEngine(const BondedPlanOptions& options,
                        NodeUse node_use = NodeUse::where_they_pay)
      : options_(options), node_use_(node_use) {}

  void rebuild(const Exec& exec, const BondedTopology& topology) {
    topology.validate();
    ParameterRows rows(topology.coulomb_constant, topology.correction_maps);
    const Records records = build_records(topology, node_use_, rows);
    const BondedTiles tiles = cut_tiles(records, Shape::tile_width);
    const std::vector<Quad<Real>> node_rows = lay_out(records.node_rows);
    const ListedInteractions listed =
        options_.shift_forces ? list_interactions(topology, rows) : ListedInteractions();

    is_built_ = false;  // if the device runs out of memory below
    state_.assign(exec, &rows);
    shift_forces_.assign(exec, listed);
    order_.assign(exec, tiles.atoms, int(topology.atom_count()));
    const auto upload = [&](auto& buffer, const auto& values) {
      buffer.assign(exec, values);
      return buffer.data();
    };
    arguments_.counts = upload(counts_, tiles.counts);
    arguments_.slot_ends = upload(slot_ends_, tiles.slot_ends);
    arguments_.tile_count = int(tiles.counts.size());
    arguments_.node_atoms = upload(node_atoms_, tiles.node_atoms);
    arguments_.node_slots = upload(node_slots_, tiles.node_slots);
    arguments_.node_tags = upload(node_tags_, tiles.node_tags);
    arguments_.node_rows = upload(node_rows_, node_rows);
    arguments_.node_row_count = int(records.node_rows.size() / Node::row_length);
    arguments_.has_urey_bradley = records.has_urey_bradley;
    arguments_.loose = upload(loose_, tiles.loose);
    arguments_.is_general = records.is_general;
    arguments_.loose_quads = rows.quad_count();
    arguments_.experiment = std::getenv("EXP") ? std::atoi(std::getenv("EXP")) : 0;
    tile_sums_.resize(exec, sum_count * tiles.counts.size());
    arguments_.tile_sums = tile_sums_.data();
    pass_ends_ = tiles.pass_ends;
    has_restraints_ = rows.has_restraints;
    is_built_ = true;
  }

  void set_order(const Exec& exec, const Field& rows, std::int64_t row_count) {
    SUNDOG_IMPL_REQUIRE(is_built_, "Sundog::BondedPlan::set_order: the last rebuild failed");
    order_.set(exec, rows, row_count);
  }

  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const BondedOptions& options) {
    const char* call = "Sundog::BondedPlan::add_forces: ";
    SUNDOG_IMPL_REQUIRE(is_built_, call, "the last rebuild failed");
    SUNDOG_IMPL_REQUIRE(
        options_.shift_forces || !options.shift_forces, call,
        "shift forces need a plan that was made with BondedPlanOptions::shift_forces");
    TileArguments<Real> arguments = arguments_;
    arguments.call = state_.prepare(positions, box, forces, options, order_.row_count(),
                                    order_.row_count(), has_restraints_);
    arguments.atoms = order_.tile_rows();
    arguments.is_general |= bool(options.charges);
    arguments.with_sums = options.energies_and_virial;

    state_.begin(exec, options, true);
    int first = 0;
    for (const int end : pass_ends_) Shape::launch(exec, arguments, std::exchange(first, end), end);
    if (options.energies_and_virial) {
      SumOverTiles<Exec, Real>{tile_sums_.data(), arguments.tile_count, arguments.sums_in_use(),
                               arguments.call.results}
          .launch(exec);
    }
    if (options.shift_forces) shift_forces_.add(exec, arguments.call, order_.row_of_atom());
  }

  void check(const Exec& exec) { state_.check(exec); }
  BondedResults results(const Exec& exec) { return state_.results(exec); }

 private:
  template <class T>
  using DeviceBuffer = Buffer<T, typename Exec::memory_space>;

  static std::vector<Quad<Real>> lay_out(const std::vector<double>& values) {
    const std::size_t row_count = values.size() / Node::row_length;
    SUNDOG_IMPL_REQUIRE(values.size() / 4 <= std::numeric_limits<int>::max(), "the topology has ",
                        row_count, " distinct sets of parameters, which is too many");
    std::vector<Quad<Real>> table(values.size() / 4);
    for (std::size_t v = 0; v < values.size(); ++v) {
      const std::size_t by_quad = v % Node::row_length / 4 * row_count + v / Node::row_length;
      table[Shape::rows_by_quad ? by_quad : v / 4].at[v % 4] = Real(values[v]);
    }
    return table;
  }

  BondedPlanOptions options_;
  NodeUse node_use_;
  bool is_built_ = false, has_restraints_ = false;
  std::vector<int> pass_ends_;
  TileArguments<Real> arguments_ = {};
  BondedState<Exec, Real> state_{"Sundog::BondedPlan"};
  AtomOrder<Exec> order_;
  ShiftForces<Exec, Real> shift_forces_;
  DeviceBuffer<TileCounts> counts_{"Sundog::BondedPlan::counts"};
  DeviceBuffer<std::uint16_t> slot_ends_{"Sundog::BondedPlan::slot_ends"};
  DeviceBuffer<Shorts<Node::atoms>> node_atoms_{"Sundog::BondedPlan::node_atoms"};
  DeviceBuffer<Shorts<Node::atoms>> node_slots_{"Sundog::BondedPlan::node_slots"};
  DeviceBuffer<NodeTag> node_tags_{"Sundog::BondedPlan::node_tags"};
  DeviceBuffer<Quad<Real>> node_rows_{"Sundog::BondedPlan::node_rows"};
  DeviceBuffer<LooseRecord> loose_{"Sundog::BondedPlan::loose"};
  DeviceBuffer<Real> tile_sums_{"Sundog::BondedPlan::tile_sums"};
};

}  // namespace Sundog::Impl
