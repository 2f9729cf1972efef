#include <impl/domain/Sundog_DomainBinder.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

template <class Exec>
void validate(const DomainAtoms& atoms) {
  constexpr std::int64_t most = BondedTopology::max_atoms;
  SUNDOG_IMPL_REQUIRE(atoms.home_count >= 0 && atoms.ghost_count >= 0 &&
                          atoms.ghost_count <= most - atoms.home_count,
                      "there are ", atoms.home_count, " home atoms and ", atoms.ghost_count,
                      " ghosts; a rank may have ", most, " together");
  const std::int64_t rows = atoms.home_count + atoms.ghost_count;
  SUNDOG_IMPL_REQUIRE(is_list_of<int>(atoms.ids, rows) || is_list_of<std::int64_t>(atoms.ids, rows),
                      named(atoms.ids, "ids"), " is ", describe(atoms.ids.impl_shape()),
                      ", but must be ", rows, " or more integers of 32 or 64 bits");
  require_access<Exec>(atoms.ids, Access::read, "ids");
  if (!atoms.cell_offsets) return;
  SUNDOG_IMPL_REQUIRE(is_table_of<int>(atoms.cell_offsets, rows, 3),
                      named(atoms.cell_offsets, "cell_offsets"), " is ",
                      describe(atoms.cell_offsets.impl_shape()), ", but must be at least ", rows,
                      " x 3 of int");
  require_access<Exec>(atoms.cell_offsets, Access::read, "cell_offsets");
}

/// About one for every two atoms of a fragment.
template <class Exec>
FragmentLanes lanes_for(int atoms) {
  FragmentLanes lanes = {};
  while (!runs_on_host<Exec> && 2 * lanes.count() < std::min(atoms, +Fragment::max_atoms))
    ++lanes.bits;
  return lanes;
}

struct CopyPositionsKernel {
  RealTable positions;
  UnmanagedView<double*> copy;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { copy[i] = positions(i / 3, int(i % 3)); }
};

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
  validate<Exec>(atoms);
  const int singles =
      sizes.singles_per_lane(fragments_.singles_per_atom * double(atoms.home_count));
  const Bits width = sizes.width;
  const TileLoad capacity(tile_atoms_per_lane * width, tile_slots_per_lane * width, width,
                          singles * width);
  // The host waits only once if the fragments fit the room of the last bind.
  BindStatus status = {};
  do {
    if (status.copies > 0) room_ = status.copies + status.copies / 4 + 64;
    index_rows(exec, atoms);
    choose_records(exec);
    seat_fragments(exec, capacity);
    status = fetch_status(exec);
  } while (status.copies > room_);
  copies_.resize(exec, status.copies);
  if (status.copies > 0) lanes_ = lanes_for<Exec>(rows_.home_count / status.copies);
  tile_count_ = status.tiles;
  home_only_tiles_ = status.home_only_tiles;
  write_tiles(exec, capacity, marks_contended, tiles);
  counts_ = {atoms.home_count, status.interactions, status.id_sum, std::uint32_t(status.balance)};
  unproven_ = status.unproven;
  is_bound_ = true;
}

template <class Exec>
void DomainBinder<Exec>::require_complete(const Exec& exec) const {
  if (unproven_ == 0) return;
  const FragmentCopy copy = copies_.to_host(exec)[(unproven_ - 1) / Fragment::max_records];
  fail_unproven(fragments_, copy, int((unproven_ - 1) % Fragment::max_records),
                rows_.is_eighth_shell);
}

template <class Exec>
BindStatus DomainBinder<Exec>::fetch_status(const Exec& exec) const {
  const BindStatus status = status_.to_host(exec)[0];
  SUNDOG_IMPL_REQUIRE(status.fault == BindStatus::none, "row ", status.row, " has id ", status.id,
                      status.fault == BindStatus::id_out_of_range
                          ? concatenate(", which is outside [0, ", fragments_.atom_count, ')')
                      : status.fault == BindStatus::at_home_twice
                          ? ", and so has another home atom"
                          : " and a negative cell offset; leave cell_offsets out for a full shell");
  return status;
}

template <class Exec>
void DomainBinder<Exec>::index_rows(const Exec& exec, const DomainAtoms& atoms) {
  const int count = int(atoms.home_count + atoms.ghost_count);
  std::uint32_t entries = 32;
  while (entries < 2U * count) entries *= 2;
  ids_.resize(exec, count);
  zones_.resize(exec, count);
  entries_.resize(exec, entries);
  entries_.set_to_zero(exec);
  status_.resize(exec, 1);
  clear_bytes(exec, status_.data(), sizeof(BindStatus));
  rows_ = {ids_, zones_, entries_, entries - 1, int(atoms.home_count), bool(atoms.cell_offsets)};

  InsertRowsKernel insert{{},
                          {},
                          strided_of<const int, 2>(atoms.cell_offsets),
                          fragments_.atom_count,
                          rows_,
                          status_.data()};
  if (atoms.ids.impl_shape().element.bytes == 8) {
    insert.wide_ids = strided_of<const std::int64_t, 1>(atoms.ids);
  } else {
    insert.narrow_ids = strided_of<const int, 1>(atoms.ids);
  }
  for_range("Sundog::DomainBondedPlan::insert_rows", exec, count, insert);
}

template <class Exec>
void DomainBinder<Exec>::choose_records(const Exec& exec) {
  const int rows = rows_.is_eighth_shell ? row_count() : rows_.home_count;
  fragment_counts_.resize(exec, rows);
  copies_.resize(exec, room_);
  choices_.resize(exec, room_);
  fragment_rows_.resize(exec, std::size_t(room_) * most_atoms_);
  if (rows == 0) return;
  const FindFragmentsKernel find{tables_, rows_, fragments_.atom_count, fragment_counts_.view()};
  for_range("Sundog::DomainBondedPlan::count_fragments", exec, rows, CountFragmentsKernel{find});
  Kokkos::parallel_scan("Sundog::DomainBondedPlan::list_fragments",
                        lightweight(Kokkos::RangePolicy<Exec>(exec, 0, rows)),
                        ListFragmentsKernel{find, copies_.view(), status_.data()});
  for_range("Sundog::DomainBondedPlan::find_rows", exec, std::int64_t(room_) * lanes_.count(),
            FindRowsKernel{tables_, rows_, copy_list(), lanes_, fragment_rows()});
  for_range("Sundog::DomainBondedPlan::choose_records", exec, room_,
            ChooseRecordsKernel < runs_on_host<Exec>
                ? 1
                : 16 > {tables_, rows_, copy_list(), fragment_rows(), choices_.view()});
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
                        NumberTilesKernel{batch_tiles_.view(), status_.data()});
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
  const std::int64_t home = counts_.home_atoms;
  std::string complaint;
  try {
    SUNDOG_IMPL_REQUIRE(
        is_table_of<float>(positions, home, 3) || is_table_of<double>(positions, home, 3),
        named(positions, "positions"), " is ", describe(positions.impl_shape()),
        ", but must be at least ", home, " x 3 of float or double");
    require_access<Exec>(positions, Access::read, "positions");
    box.validate();
  } catch (const Error& error) {
    complaint = error.cause();
  }
  if (is_complete(fragments_, counts_, ranks, complaint)) {
    unproven_ = 0;
    return;
  }

  Buffer<Vector3, Exec> copy("Sundog::DomainBondedPlan::positions");
  copy.resize(exec, home);
  for_range("Sundog::DomainBondedPlan::copy_positions", exec, 3 * home,
            CopyPositionsKernel{
                real_table_of(positions),
                UnmanagedView<double*>(reinterpret_cast<double*>(copy.data()), 3 * home)});
  std::vector<std::int64_t> ids = ids_.to_host(exec);
  std::vector<std::uint8_t> zones = zones_.to_host(exec);
  std::vector<int> entries = is_bound_ ? entries_.to_host(exec) : std::vector<int>(1);
  HostBinding binding{
      {ids, zones, entries, std::uint32_t(entries.size() - 1), int(home), rows_.is_eighth_shell},
      is_bound_ ? copies_.to_host(exec) : std::vector<FragmentCopy>(),
      copy.to_host(exec)};
  fail_incomplete(fragments_, binding, box, ranks);
}

SUNDOG_IMPL_INSTANTIATE(DomainBinder)

}  // namespace Sundog::Impl
