#include <impl/domain/Sundog_RowIndex.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>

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

/// Copies the caller's ids and zones, and enters each row in the hash table.
struct InsertRowsKernel {
  Strided<const std::int64_t, 1> wide_ids;
  Strided<const int, 1> narrow_ids;
  Strided<const int, 2> cell_offsets;
  std::int64_t atom_count;
  RowTable rows;
  BindStatus* status;

  KOKKOS_FUNCTION void operator()(int row) const {
    const std::int64_t id = rows.ids[row] = id_of(row);
    if (id < 0 || id >= atom_count) status->raise(BindStatus::id_out_of_range, row, id);
    const int zone = rows.zones[row] = zone_of(row);
    std::uint32_t entry = rows.first_entry(id);
    for (int expected = 0;;) {
      const int found = Kokkos::atomic_compare_exchange(&rows.entries[entry], expected, row + 1);
      if (found == expected) return;
      const int other = found - 1;
      if (id_of(other) != id) {
        entry = rows.next_entry(entry);
        continue;
      }
      if (rows.is_home(row) && rows.is_home(other))
        status->raise(BindStatus::at_home_twice, larger(row, other), id);
      const int other_zone = zone_of(other);
      if (other_zone != zone ? other_zone < zone : other < row) return;
      expected = found;
    }
  }

  KOKKOS_FUNCTION std::int64_t id_of(int row) const {
    return wide_ids ? wide_ids(row) : narrow_ids(row);
  }

  KOKKOS_FUNCTION std::uint8_t zone_of(int row) const {
    int zone = 0;
    for (int axis = 0; cell_offsets && row >= rows.home_count && axis < 3; ++axis) {
      if (cell_offsets(row, axis) < 0) status->raise(BindStatus::negative_offset, row, id_of(row));
      zone |= int(cell_offsets(row, axis) != 0) << axis;
    }
    return std::uint8_t(zone);
  }
};

struct CopyPositionsKernel {
  RealTable positions;
  UnmanagedView<double*> copy;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { copy[i] = positions(i / 3, int(i % 3)); }
};

}  // namespace

template <class Exec>
void RowIndex<Exec>::assign(const Exec& exec, const DomainAtoms& atoms, std::int64_t atom_count) {
  validate<Exec>(atoms);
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
  atom_count_ = atom_count;

  InsertRowsKernel insert{{},         {},    strided_of<const int, 2>(atoms.cell_offsets),
                          atom_count, rows_, status_.data()};
  if (atoms.ids.impl_shape().element.bytes == 8) {
    insert.wide_ids = strided_of<const std::int64_t, 1>(atoms.ids);
  } else {
    insert.narrow_ids = strided_of<const int, 1>(atoms.ids);
  }
  for_range("Sundog::bonded::insert_rows", exec, count, insert);
}

template <class Exec>
BindStatus RowIndex<Exec>::fetch_status(const Exec& exec) const {
  const BindStatus status = status_.to_host(exec)[0];
  SUNDOG_IMPL_REQUIRE(status.fault == BindStatus::none, "row ", status.row, " has id ", status.id,
                      status.fault == BindStatus::id_out_of_range
                          ? concatenate(", which is outside [0, ", atom_count_, ')')
                      : status.fault == BindStatus::at_home_twice
                          ? ", and so has another home atom"
                          : " and a negative cell offset; leave cell_offsets out for a full shell");
  return status;
}

template <class Exec>
std::string RowIndex<Exec>::complaint_about(const Field& positions, std::int64_t home_count,
                                            const Box& box) {
  try {
    SUNDOG_IMPL_REQUIRE(is_table_of<float>(positions, home_count, 3) ||
                            is_table_of<double>(positions, home_count, 3),
                        named(positions, "positions"), " is ", describe(positions.impl_shape()),
                        ", but must be at least ", home_count, " x 3 of float or double");
    require_access<Exec>(positions, Access::read, "positions");
    box.validate();
    return "";
  } catch (const Error& error) {
    return error.cause();
  }
}

template <class Exec>
HostRows RowIndex<Exec>::to_host(const Exec& exec, const Field& positions) const {
  const std::int64_t home = rows_.home_count;
  Buffer<Vector3, Exec> copy("Sundog::bonded::positions");
  copy.resize(exec, home);
  for_range("Sundog::bonded::copy_positions", exec, 3 * home,
            CopyPositionsKernel{
                real_table_of(positions),
                UnmanagedView<double*>(reinterpret_cast<double*>(copy.data()), 3 * home)});
  return {ids_.to_host(exec), zones_.to_host(exec), entries_.to_host(exec), copy.to_host(exec),
          rows_.is_eighth_shell};
}

SUNDOG_IMPL_INSTANTIATE(RowIndex)

}  // namespace Sundog::Impl
