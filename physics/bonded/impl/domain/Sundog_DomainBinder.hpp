#pragma once

#include <Sundog_DomainBondedPlan.hpp>
#include <impl/domain/Sundog_Completeness.hpp>
#include <impl/domain/Sundog_PackKernels.hpp>
#include <impl/fused/Sundog_TileBuffers.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// Builds the tiles of a rank's atoms on the device. The host reads only a few totals.
template <class Exec>
class DomainBinder {
 public:
  void assign(const Exec& exec, const Fragments& fragments);
  void bind(const Exec& exec, const DomainAtoms& atoms, const TileSizes& sizes,
            bool marks_contended, TileBuffers<Exec>& tiles);
  void check_complete(const Exec& exec, const Field& positions, const Box& box,
                      const RankGroup& ranks);

  /// Throws unless check_complete has passed, or the rank computes just the records whose anchors
  /// are at home. If that holds on every rank, each record is computed once.
  void require_complete(const Exec& exec) const;

  bool is_bound() const { return is_bound_; }
  int row_count() const { return index_.row_count(); }
  Span<const int> pair_rows() const { return pair_rows_; }
  std::int64_t interaction_count() const { return counts_.interactions; }
  int home_only_tiles() const { return home_only_tiles_; }

 private:
  void choose_records(const Exec& exec);
  void seat_fragments(const Exec& exec, TileLoad capacity);
  void write_tiles(const Exec& exec, TileLoad capacity, bool marks_contended,
                   TileBuffers<Exec>& tiles);
  UnmanagedView<int**> fragment_rows() const {
    return UnmanagedView<int**>(fragment_rows_.data(), copies_.size(), most_atoms_);
  }
  CopyList copy_list() const { return {copies_.view(), index_.status()}; }
  Batches batches() const { return {batch_tiles_.view(), index_.rows().home_count}; }

  Fragments fragments_;
  FragmentTables tables_ = {};
  RowIndex<Exec> index_;
  int most_atoms_ = 0;  // of a fragment
  int room_ = 0;        // for copies; it only grows
  FragmentLanes lanes_ = {};
  int tile_count_ = 0, home_only_tiles_ = 0;
  CompletenessCounts counts_;
  bool is_bound_ = false;
  std::int64_t unproven_ = 0;  // as in BindStatus, until check_complete passes

  std::vector<Buffer<char, Exec>> table_bytes_;
  Buffer<int, Exec> fragment_counts_{"Sundog::DomainBondedPlan::fragment_counts"};
  Buffer<FragmentCopy, Exec> copies_{"Sundog::DomainBondedPlan::copies"};
  Buffer<int, Exec> fragment_rows_{"Sundog::DomainBondedPlan::fragment_rows"};
  Buffer<FragmentChoice, Exec> choices_{"Sundog::DomainBondedPlan::choices"};
  Buffer<FragmentSeat, Exec> seats_{"Sundog::DomainBondedPlan::seats"};
  Buffer<int, Exec> batch_tiles_{"Sundog::DomainBondedPlan::batch_tiles"};
  Buffer<int, Exec> pair_rows_{"Sundog::DomainBondedPlan::pair_rows"};
  Buffer<int, Exec> keys_{"Sundog::DomainBondedPlan::keys"};
  Buffer<std::uint16_t, Exec> places_{"Sundog::DomainBondedPlan::places"};
};

}  // namespace Sundog::Impl
