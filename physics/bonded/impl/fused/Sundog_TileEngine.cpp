#include <impl/call/Sundog_BitMasks.hpp>
#include <impl/call/Sundog_BondedOutput.hpp>
#include <impl/fused/Sundog_TileEngine.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <impl/model/Sundog_RestraintPairs.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>
#include <impl/simd/Sundog_CpuFeatures.hpp>

#include <limits>
#include <utility>
#include <vector>

namespace Sundog::Impl {

KernelTopology::KernelTopology(BondedTopology valid)
    : topology(std::move(valid)),
      pair_charges(pair_charges_of(topology)),
      has_forces_on_sites(Impl::has_forces_on_sites(topology)),
      unit(convert_lengths(topology)),
      pair_atoms(list_restraint_pairs(topology)),
      rows(topology.coulomb_constant, topology.correction_maps, topology.tabulated_functions,
           unit.scale) {}

template <class Real, class Exec>
TileEngine<Real, Exec>::TileEngine() {
  if constexpr (!runs_on_host<Exec>) gpu_kernel = launch_tiles_on_gpu<Exec, Real>;
}

template <class Real, class Exec>
TileSizes TileEngine<Real, Exec>::tile_sizes() const {
  return gpu_kernel ? TileSizes{team_tile_width<Real>, resident_tiles}
                    : TileSizes{host_tile_width, 1};
}

template <class Real, class Exec>
void TileEngine<Real, Exec>::rebuild(const Exec& exec, const KernelTopology& source,
                                     const RecordTables& tables,
                                     const std::function<void()>& upload_rest) {
  if (!gpu_kernel) require_cpu_features();
  const std::vector<double>& values = tables.cluster_rows;
  const std::size_t row_count = values.size() / Cluster::row_length;
  SUNDOG_IMPL_REQUIRE(values.size() / 4 <= std::numeric_limits<int>::max(), "the topology has ",
                      row_count, " distinct sets of parameters, which is too many");
  // On a GPU neighbouring lanes read the same quad of different rows.
  std::vector<Quad<Real>> quads(values.size() / 4);
  for (std::size_t v = 0; v < values.size(); ++v) {
    const std::size_t by_quad = v % Cluster::row_length / 4 * row_count + v / Cluster::row_length;
    quads[gpu_kernel ? by_quad : v / 4].at[v % 4] = Real(values[v]);
  }
  this->assign(exec, source.rows, source.unit, [&] {
    cluster_rows_.assign(exec, quads);
    upload_rest();
  });
  pair_charges_ = source.pair_charges;
  has_forces_on_sites_ = source.has_forces_on_sites;
  sums_in_use_ = lowest_bits(common_sum_count);
  for_each_used_type(source.topology, [&](const MoleculeType& molecule) {
    for (const InteractionList& list : molecule.lists)
      sums_in_use_ |= Bits(1) << sum_of(term_of(list.potential));
  });
  has_restraints_ = source.rows.has_restraints;
  has_urey_bradley_ = tables.has_urey_bradley;
  is_general_ = tables.is_general;
}

template <class Real, class Exec>
void TileEngine<Real, Exec>::fit_to_tiles(const Exec& exec) {
  if (!gpu_kernel) tile_sums_.resize(exec, tiles.size());
}

template <class Real, class Exec>
TileArguments<Real> TileEngine<Real, Exec>::begin_call(const Exec& exec, const Field& positions,
                                                       const Box& box, const Field& forces,
                                                       const BondedOptions& options, int rows) {
  require_charges_once(pair_charges_, bool(options.charges));
  SUNDOG_IMPL_REQUIRE(
      !has_forces_on_sites_ || options.sites_are_placed,
      "the topology has interactions of virtual sites. Place the sites before this call and "
      "spread their forces after it, as a VirtualSitePlan does, and set "
      "BondedOptions::sites_are_placed");
  ArgumentChecks<Exec> checks;
  TileArguments<Real> arguments = {
      tiles.spans(),
      this->prepare(checks, positions, box, forces, options, rows, rows, has_restraints_),
      cluster_rows_,
      int(cluster_rows_.size() / (Cluster::row_length / 4)),
      has_urey_bradley_,
      is_general_ || options.charges,
      options.energies_and_virial};
  arguments.call.sums_in_use = sums_in_use_;
  this->begin(exec, options, arguments.call, gpu_kernel && tiles.size() > 0);
  return arguments;
}

template <class Real, class Exec>
void TileEngine<Real, Exec>::launch(const Exec& exec, const TileArguments<Real>& arguments,
                                    int first, int end) const {
  if (first == end) return;
  if (gpu_kernel) return gpu_kernel(exec, arguments, first, end);
  if constexpr (runs_on_host<Exec>) {
    const auto sums = tile_sums_.view();
    const Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>> range(exec, first, end);
    Kokkos::parallel_for("Sundog::BondedPlan::tiles", range, [&](int tile) {
      evaluate_tile_on_host(arguments, tile, sums(tile).data());
    });
    if constexpr (!launches_block<Exec>) fence(exec, "Sundog::BondedPlan (the tiles are done)");
    if (!arguments.with_sums) return;
    // One thread adds up the tiles' sums, as atomics would keep the others waiting.
    Sums totals = {};
    for (int tile = first; tile < end; ++tile) {
      for (int s = 0; s < sum_count; ++s) totals[s] += sums(tile)[s];
    }
    for (int s = 0; s < sum_count; ++s) add_to_sum(arguments.call, 0, s, totals[s]);
  }
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(TileEngine)

}  // namespace Sundog::Impl
