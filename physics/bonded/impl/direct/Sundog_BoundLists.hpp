#pragma once

#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/lists/Sundog_DirectArguments.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// A copy of lists that last for many calls. For the GPU kernel it also fixes the order in which
/// the forces on each atom are added: within each team, and then team by team.
template <class Real, class Exec>
class BoundLists {
 public:
  void assign(const Exec& exec, std::vector<KernelList> lists, int rows, bool for_teams);

  /// Throws if there are none.
  const std::vector<KernelList>& lists() const;
  int rows() const { return rows_; }
  const BoundTeams<Real>& teams() const { return teams_; }

  /// After the GPU kernel.
  void add_subtotals(const Exec& exec, const DirectArguments<Real>& arguments) const;

 private:
  void copy_lists(const Exec& exec);
  void order_slots(const Exec& exec, std::int64_t teams);

  bool is_bound_ = false;
  int rows_ = 0;
  std::vector<KernelList> lists_;
  BoundTeams<Real> teams_ = {};
  Buffer<int, Exec> columns_{"Sundog::DirectBondedPlan::columns"};
  Buffer<std::uint16_t, Exec> slots_{"Sundog::DirectBondedPlan::slots"};
  Buffer<typename BoundTeams<Real>::Subtotals, Exec> of_team_{"Sundog::DirectBondedPlan::of_team"};
  Buffer<std::uint16_t, Exec> slot_ends_{"Sundog::DirectBondedPlan::slot_ends"};
  Buffer<ForceSlot<Real>, Exec> subtotals_{"Sundog::DirectBondedPlan::subtotals"};
  Buffer<int, Exec> subtotal_teams_{"Sundog::DirectBondedPlan::subtotal_teams"};
  Buffer<int, Exec> first_subtotals_{"Sundog::DirectBondedPlan::first_subtotals"};
  Buffer<std::int64_t, Exec> subtotal_count_{"Sundog::DirectBondedPlan::subtotal_count"};
};

}  // namespace Sundog::Impl
