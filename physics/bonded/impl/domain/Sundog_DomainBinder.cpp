#include <impl/domain/Sundog_DomainBinder.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/kokkos/Sundog_Scan.hpp>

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
  index_rows(exec, atoms);
  choose_records(exec);
  const TilePacking packing = seat_fragments(exec, sizes);
  const BindStatus status = fetch_status(exec);
  tile_count_ = status.tiles;
  home_only_tiles_ = status.home_only_tiles;
  write_tiles(exec, packing, marks_contended, tiles);
  counts_ = {atoms.home_count, status.interactions, std::uint32_t(status.id_sum),
             std::uint32_t(status.balance)};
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

  ReadIdsKernel read{{},
                     {},
                     strided_of<const int, 2>(atoms.cell_offsets),
                     fragments_.atom_count,
                     rows_,
                     status_.data()};
  if (atoms.ids.impl_shape().element.bytes == 8) {
    read.wide_ids = strided_of<const std::int64_t, 1>(atoms.ids);
  } else {
    read.narrow_ids = strided_of<const int, 1>(atoms.ids);
  }
  const Kokkos::View<std::int64_t, typename Exec::memory_space, Kokkos::MemoryUnmanaged> id_sum(
      &status_.data()->id_sum);
  Kokkos::parallel_reduce("Sundog::DomainBondedPlan::read_ids",
                          Kokkos::RangePolicy<Exec>(exec, 0, count), read, id_sum);
  for_range("Sundog::DomainBondedPlan::insert_rows", exec, count,
            InsertRowsKernel{rows_, status_.data()});
}

template <class Exec>
void DomainBinder<Exec>::choose_records(const Exec& exec) {
  const int rows = tables_.anchor_count == 0 ? 0
                   : rows_.is_eighth_shell   ? row_count()
                                             : rows_.home_count;
  firsts_.resize(exec, rows);
  const FindFragmentsKernel find{tables_, rows_, fragments_.atom_count, firsts_.view()};
  for_range("Sundog::DomainBondedPlan::count_fragments", exec, rows, CountFragmentsKernel{find});
  const int copies = total_of_scan<int>("Sundog::DomainBondedPlan::number_fragments", exec, 0, rows,
                                        PrefixSumKernel{firsts_.view()});
  copies_.resize(exec, copies);
  choices_.resize(exec, copies);
  fragment_rows_.resize(exec, std::size_t(copies) * most_atoms_);
  for_range("Sundog::DomainBondedPlan::list_fragments", exec, rows,
            ListFragmentsKernel{find, rows, copies, copies_.view()});
  constexpr int lanes = runs_on_host<Exec> ? 1 : 16;
  for_range("Sundog::DomainBondedPlan::find_rows", exec, std::int64_t(copies) * lanes,
            FindRowsKernel<lanes>{tables_, rows_, copies_.view(), fragment_rows()});
  for_range("Sundog::DomainBondedPlan::choose_records", exec, copies,
            ChooseRecordsKernel{tables_, rows_, copies_.view(), fragment_rows(), choices_.view()});
}

template <class Exec>
TilePacking DomainBinder<Exec>::seat_fragments(const Exec& exec, const TileSizes& sizes) {
  constexpr double atoms_per_batch = 4096;  // its last tile is partly empty
  const int copies = int(copies_.size());
  const double atoms = std::max(1, rows_.home_count);
  const int batch_size = int(std::clamp(atoms_per_batch * copies / atoms, 128.0, 2048.0));
  const int batches = divide_up(copies, batch_size);
  const auto lanes_of = [&](int multiple) { return std::uint16_t(multiple * sizes.width); };
  seats_.resize(exec, copies);
  batch_tiles_.resize(exec, 2 * batches);
  TilePacking packing{copies_.view(),
                      choices_.view(),
                      seats_.view(),
                      batch_tiles_.view(),
                      copies,
                      batch_size,
                      batches,
                      {lanes_of(tile_atoms_per_lane), lanes_of(tile_slots_per_lane), lanes_of(1),
                       lanes_of(sizes.singles_per_lane(fragments_.singles_per_atom * atoms))}};
  for_range("Sundog::DomainBondedPlan::seat_fragments", exec, 2 * batches,
            SeatFragmentsKernel{packing, status_.data()});
  if (batches == 0) return packing;
  Kokkos::parallel_scan("Sundog::DomainBondedPlan::number_tiles",
                        lightweight(Kokkos::RangePolicy<Exec>(exec, 0, 2 * batches)),
                        PrefixSumKernel{batch_tiles_.view(), &status_.data()->tiles});
  return packing;
}

template <class Exec>
void DomainBinder<Exec>::write_tiles(const Exec& exec, const TilePacking& packing,
                                     bool marks_contended, TileBuffers<Exec>& tiles) {
  const auto reserve = [&](auto& buffer, int per_tile) {
    buffer.resize(exec, std::size_t(tile_count_) * per_tile);
  };
  const TileLoad& capacity = packing.capacity;
  reserve(tiles.counts, 1);
  reserve(tiles.atoms, capacity.atoms);
  reserve(tiles.slot_ends, capacity.atoms);
  reserve(tiles.is_contended, marks_contended ? capacity.atoms : 0);
  reserve(tiles.cluster_atoms, capacity.clusters);
  reserve(tiles.cluster_slots, capacity.clusters);
  reserve(tiles.cluster_tags, capacity.clusters);
  reserve(tiles.singles, capacity.singles);
  reserve(keys_, packing.keys_per_tile());
  reserve(places_, packing.keys_per_tile());
  const TileKernel kernel{tables_, packing, tiles.spans(), keys_.view(), places_.view()};
  for_range("Sundog::DomainBondedPlan::write_keys", exec, packing.copy_count,
            WriteKeysKernel{kernel});
  for_range("Sundog::DomainBondedPlan::order_records", exec,
            std::int64_t(tile_count_) * capacity.clusters, OrderRecordsKernel{kernel});
  for_range("Sundog::DomainBondedPlan::write_tiles", exec, packing.copy_count,
            WriteTilesKernel{kernel, fragment_rows()});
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
