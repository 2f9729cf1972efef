#pragma once

#include <Sundog_ParticleMigration.hpp>
#include <impl/particles/Sundog_OnDemand.hpp>
#include <impl/particles/Sundog_RowMasks.hpp>
#include <impl/particles/Sundog_Wrapped.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// Some rows that have one new owner.
struct OwnerRun {
  int owner, first, count;
};

/// The device's part in a migration.
template <class Exec>
class OwnerSearch {
 public:
  OwnerSearch(int rank, int rank_count, bool emulates_gpu)
      : rank_(rank), rank_count_(rank_count), masks_(emulates_gpu) {}

  /// Changes no position. Throws for one that is not finite, or is absurdly far from the box.
  void find_owners(const Exec& exec, const ParticleDomain& domain, const Cells& cells,
                   const Field& positions, std::int64_t home_count);

  /// The rows that leave, and where those for each owner lie among them.
  const int* leavers() const { return by_owner_; }
  const std::vector<OwnerRun>& runs() const { return runs_; }
  int leaver_count() const { return leaver_count_; }

  void reserve(const Exec& exec, std::int64_t most_arrivals);

  /// Queues the change of the positions. Returns the rows that the arrivals will fill, and if they
  /// are fewer than the leavers, then those for the rows beyond the new home count.
  const int* put_into_box(const Exec& exec, int arrival_count);

  /// The moves of the rows that leave, wrap or fill a gap. The others get theirs on demand.
  Field sparse_moves() const { return ValuesIn<ParticleMove, Exec>(moves_.data(), moves_.size()); }
  void renew_moves(const Exec& exec);
  const ParticleMove* moves();

 private:
  void set_cells(const Exec& exec, const ParticleDomain& domain, double rounding);
  void group_leavers(const Exec& exec);
  void complete_moves(const Exec& exec);

  int rank_, rank_count_;
  CellFinder cells_ = {};
  PositionTable positions_ = {};
  int home_count_ = 0, leaver_count_ = 0;
  const int* by_owner_ = nullptr;
  std::vector<OwnerRun> runs_;
  std::vector<double> wanted_cuts_;
  std::vector<Pick> picks_;
  RowMasks<Exec> masks_;
  OnDemand<Exec> demand_;
  MirroredTable<double, Exec> cuts_{"Sundog::OwnerSearch::cuts"};
  Buffer<int, Exec> owners_{"Sundog::OwnerSearch::owners"};  // of the rows that leave
  Buffer<int, Exec> lists_{"Sundog::OwnerSearch::lists"};
  Buffer<int, Exec> targets_{"Sundog::OwnerSearch::targets"};
  Buffer<OwnerRun, std::conditional_t<runs_on_host<Exec>, Kokkos::HostSpace, PinnedSpace>>
      found_runs_{"Sundog::OwnerSearch::runs"};
  Buffer<ParticleMove, Exec> moves_{"Sundog::OwnerSearch::moves"};
};

}  // namespace Sundog::Impl
