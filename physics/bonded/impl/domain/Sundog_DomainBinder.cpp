#include <impl/domain/Sundog_DomainBinder.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

/// About one for every two atoms of a fragment.
template <class Exec>
FragmentLanes lanes_for(int atoms) {
  FragmentLanes lanes = {};
  while (!runs_on_host<Exec> && 2 * lanes.count() < std::min(atoms, +Fragment::max_atoms))
    ++lanes.bits;
  return lanes;
}

}  // namespace

template <class Exec>
void DomainBinder<Exec>::assign(const Exec& exec, const Fragments& fragments) {
  is_bound_ = false;
  counts_ = {};
  fragments_ = fragments;
  most_atoms_ = 0;
  for (const Fragment& each : fragments.fragments)
    most_atoms_ = std::max<int>(most_atoms_, each.atom_count);
  lanes_ = lanes_for<Exec>(most_atoms_);
  std::size_t next = 0;
  tables_ = fragments_.tables([&](const auto& values) {
    if (next == table_bytes_.size()) table_bytes_.emplace_back("Sundog::DomainBondedPlan::tables");
    Buffer<char, Exec>& bytes = table_bytes_[next++];
    bytes.assign_async(exec, reinterpret_cast<const char*>(values.data()),
                       values.size() * sizeof(values[0]));
    return Span(reinterpret_cast<decltype(values.data())>(bytes.data()),
                std::int64_t(values.size()));
  });
  fence(exec, "Sundog::DomainBondedPlan (the upload ends before its source can change)");
}

template <class Exec>
void DomainBinder<Exec>::bind(const Exec& exec, const DomainAtoms& atoms, const TileSizes& sizes,
                              bool marks_contended, TileBuffers<Exec>& tiles) {
  is_bound_ = false;
  counts_ = {};
  const int singles = sizes.singles_per_lane(fragments_.singles_per_atom *
                                             double(std::max<std::int64_t>(0, atoms.home_count)));
  const Bits width = sizes.width;
  const TileLoad capacity(tile_atoms_per_lane * width, tile_slots_per_lane * width, width,
                          singles * width);
  // The host waits only once if the fragments fit the room of the last bind.
  BindStatus status = {};
  do {
    if (status.copies > 0) room_ = status.copies + status.copies / 4 + 64;
    index_.assign(exec, atoms, fragments_.atom_count);
    choose_records(exec);
    seat_fragments(exec, capacity);
    status = index_.fetch_status(exec);
  } while (status.copies > room_);
  copies_.resize(exec, status.copies);
  if (status.copies > 0) lanes_ = lanes_for<Exec>(index_.rows().home_count / status.copies);
  tile_count_ = status.tiles;
  home_only_tiles_ = status.home_only_tiles;
  write_tiles(exec, capacity, marks_contended, tiles);
  pair_rows_.resize(exec, fragments_.pair_atoms.size());
  for_range("Sundog::DomainBondedPlan::find_pair_rows", exec, pair_rows_.size(),
            FindPairRowsKernel{tables_.pair_atoms, index_.rows(), pair_rows_.view()});
  counts_ = {atoms.home_count, status.interactions, status.id_sum, std::uint32_t(status.balance)};
  unproven_ = status.unproven;
  is_bound_ = true;
}

template <class Exec>
void DomainBinder<Exec>::require_complete(const Exec& exec) const {
  if (unproven_ == 0) return;
  const FragmentCopy copy = copies_.to_host(exec)[(unproven_ - 1) / Fragment::max_records];
  fail_unproven(fragments_, copy, int((unproven_ - 1) % Fragment::max_records),
                index_.rows().is_eighth_shell);
}

template <class Exec>
void DomainBinder<Exec>::choose_records(const Exec& exec) {
  const int rows = index_.rows().is_eighth_shell ? row_count() : index_.rows().home_count;
  fragment_counts_.resize(exec, rows);
  copies_.resize(exec, room_);
  choices_.resize(exec, room_);
  fragment_rows_.resize(exec, std::size_t(room_) * most_atoms_);
  if (rows == 0) return;
  const FindFragmentsKernel find{tables_, index_.rows(), fragments_.atom_count,
                                 fragment_counts_.view()};
  for_range("Sundog::DomainBondedPlan::count_fragments", exec, rows, CountFragmentsKernel{find});
  Kokkos::parallel_scan("Sundog::DomainBondedPlan::list_fragments",
                        lightweight(Kokkos::RangePolicy<Exec>(exec, 0, rows)),
                        ListFragmentsKernel{find, copies_.view(), index_.status()});
  for_range("Sundog::DomainBondedPlan::find_rows", exec, std::int64_t(room_) * lanes_.count(),
            FindRowsKernel{tables_, index_.rows(), copy_list(), lanes_, fragment_rows()});
  constexpr int block = runs_on_host<Exec> ? 1 : 16;
  for_range("Sundog::DomainBondedPlan::choose_records", exec, room_,
            ChooseRecordsKernel<block>{tables_, index_.rows(), copy_list(), fragment_rows(),
                                       choices_.view()});
}

template <class Exec>
void DomainBinder<Exec>::seat_fragments(const Exec& exec, TileLoad capacity) {
  using Kernel = SeatFragmentsKernel<Exec>;
  const int most_batches = divide_up(room_, Batches::least_size);
  seats_.resize(exec, room_);
  batch_tiles_.resize(exec, 2 * most_batches);
  if (most_batches == 0) return;
  Kokkos::parallel_for("Sundog::DomainBondedPlan::seat_fragments",
                       Kernel::Team::policy(exec, most_batches),
                       Kernel{copy_list(), choices_.view(), seats_.view(), batches(), capacity});
  Kokkos::parallel_scan("Sundog::DomainBondedPlan::number_tiles",
                        lightweight(Kokkos::RangePolicy<Exec>(exec, 0, 2 * most_batches)),
                        NumberTilesKernel{batch_tiles_.view(), index_.status()});
}

template <class Exec>
void DomainBinder<Exec>::write_tiles(const Exec& exec, TileLoad capacity, bool marks_contended,
                                     TileBuffers<Exec>& tiles) {
  const auto reserve = [&](auto& buffer, int per_tile) {
    buffer.resize(exec, std::size_t(tile_count_) * per_tile);
  };
  reserve(tiles.counts, 1);
  reserve(tiles.atoms, capacity.atoms());
  reserve(tiles.slot_ends, capacity.atoms());
  reserve(tiles.is_contended, marks_contended ? capacity.atoms() : 0);
  reserve(tiles.cluster_atoms, capacity.clusters());
  reserve(tiles.cluster_slots, capacity.clusters());
  reserve(tiles.cluster_tags, capacity.clusters());
  reserve(tiles.singles, capacity.singles());
  reserve(keys_, capacity.clusters() + capacity.singles());
  reserve(places_, capacity.clusters() + capacity.singles());
  const int copies = int(copies_.size());
  const TileKernel kernel{tables_,       copies_.view(), choices_.view(),
                          seats_.view(), batches(),      batches().size_for(copies),
                          capacity,      lanes_,         tiles.spans(),
                          keys_.view(),  places_.view()};
  const std::int64_t lanes = std::int64_t(copies) * lanes_.count();
  for_range("Sundog::DomainBondedPlan::write_atoms", exec, lanes,
            WriteAtomsKernel{kernel, fragment_rows()});
  for_range("Sundog::DomainBondedPlan::order_records", exec,
            std::int64_t(tile_count_) * capacity.clusters(), OrderRecordsKernel{kernel});
  for_range("Sundog::DomainBondedPlan::write_records", exec, lanes, WriteRecordsKernel{kernel});
}

// An unbound rank takes part with no atoms, so that the others throw with it.
template <class Exec>
void DomainBinder<Exec>::check_complete(const Exec& exec, const Field& positions, const Box& box,
                                        const RankGroup& ranks) {
  const std::string complaint = RowIndex<Exec>::complaint_about(positions, counts_.home_atoms, box);
  if (is_complete(fragments_, counts_, ranks, complaint)) {
    unproven_ = 0;
    return;
  }
  HostRows rows = is_bound_ ? index_.to_host(exec, positions) : HostRows();
  const HostBinding binding{rows.table(),
                            is_bound_ ? copies_.to_host(exec) : std::vector<FragmentCopy>(),
                            rows.home_positions};
  fail_incomplete(fragments_, binding, box, ranks);
}

SUNDOG_IMPL_INSTANTIATE(DomainBinder)

}  // namespace Sundog::Impl
