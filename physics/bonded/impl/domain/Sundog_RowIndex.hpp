#pragma once

#include <Sundog_DomainBondedPlan.hpp>
#include <impl/domain/Sundog_DomainRows.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>

#include <cstdint>
#include <string>

namespace Sundog::Impl {

/// What the host reads of a bind.
struct BindStatus {
  enum Fault : int { none, id_out_of_range, at_home_twice, negative_offset };

  int fault, row;
  std::int64_t id;
  std::uint32_t id_sum;  // of the home atoms
  int copies;            // which may be more than there is room for
  std::int64_t interactions, balance;
  int tiles, home_only_tiles;

  /// One of the records that the rank cannot vouch for, as its copy times Fragment::max_records,
  /// plus FragmentChoice::unproven. Zero if there is none.
  std::int64_t unproven;

  KOKKOS_FUNCTION void raise(Fault kind, int at_row, std::int64_t of_id) {
    if (Kokkos::atomic_compare_exchange(&fault, 0, int(kind)) != 0) return;
    row = at_row;
    id = of_id;
  }
};

/// The first step of a bind: it owns the RowTable of a rank's atoms, and the BindStatus.
template <class Exec>
class RowIndex {
 public:
  /// Checks the Views, and queues the work. It clears the status.
  void assign(const Exec& exec, const DomainAtoms& atoms, std::int64_t atom_count);

  /// Waits, and throws if an id was wrong.
  BindStatus fetch_status(const Exec& exec) const;

  const RowTable& rows() const { return rows_; }
  int row_count() const { return int(ids_.size()); }
  BindStatus* status() const { return status_.data(); }

  /// What is wrong with the arguments of check_complete, or nothing.
  static std::string complaint_about(const Field& positions, std::int64_t home_count,
                                     const Box& box);

  HostRows to_host(const Exec& exec, const Field& positions) const;

 private:
  RowTable rows_ = {};
  std::int64_t atom_count_ = 0;
  Buffer<BindStatus, Exec> status_{"Sundog::bonded::status"};
  Buffer<std::int64_t, Exec> ids_{"Sundog::bonded::ids"};
  Buffer<std::uint8_t, Exec> zones_{"Sundog::bonded::zones"};
  Buffer<int, Exec> entries_{"Sundog::bonded::entries"};
};

}  // namespace Sundog::Impl
