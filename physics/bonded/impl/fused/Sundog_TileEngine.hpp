#pragma once

#include <impl/call/Sundog_BondedState.hpp>
#include <impl/fused/Sundog_TileBuffers.hpp>

#include <array>
#include <functional>

namespace Sundog::Impl {

/// A valid topology in the kernels' unit of length, and the parameter rows that planning adds to.
struct KernelTopology {
  explicit KernelTopology(BondedTopology valid);

  BondedTopology topology;
  PairCharges pair_charges;
  bool has_forces_on_sites;
  LengthUnit unit;
  std::vector<int> pair_atoms;  // of list_restraint_pairs
  ParameterRows rows;
};

/// Runs tiles, for the fused plan and the domain plan. They differ only in how they fill `tiles`.
template <class Real, class Exec>
class TileEngine : public BondedState<Real, Exec> {
 public:
  TileEngine();

  /// Tests change these before a rebuild, to run the GPU kernel on the host and fill more clusters.
  void (*gpu_kernel)(const Exec&, const TileArguments<Real>&, int first, int end) = nullptr;
  ClusterUse cluster_use = ClusterUse::where_they_pay;

  TileBuffers<Exec> tiles;
  TileSizes tile_sizes() const;

  /// `upload_rest` does what else a rebuild needs on the device.
  void rebuild(const Exec& exec, const KernelTopology& source, const RecordTables& tables,
               const std::function<void()>& upload_rest);

  /// After `tiles` has changed.
  void fit_to_tiles(const Exec& exec);

  /// Checks a call on Views of `rows` rows, and prepares its sums.
  TileArguments<Real> begin_call(const Exec& exec, const Field& positions, const Box& box,
                                 const Field& forces, const BondedOptions& options, int rows);

  void launch(const Exec& exec, const TileArguments<Real>& arguments, int first, int end) const;

 private:
  using Sums = std::array<double, sum_count>;

  bool has_restraints_ = false, has_urey_bradley_ = false, is_general_ = false;
  bool has_forces_on_sites_ = false;
  std::uint64_t sums_in_use_ = 0;
  PairCharges pair_charges_ = {};
  Buffer<Quad<Real>, Exec> cluster_rows_{"Sundog::bonded::cluster_rows"};
  Buffer<Sums, Kokkos::HostSpace> tile_sums_{"Sundog::bonded::tile_sums"};
};

}  // namespace Sundog::Impl
