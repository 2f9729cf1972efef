#include <impl/direct/Sundog_BoundLists.hpp>
#include <impl/direct/Sundog_OrderSlotsKernel.hpp>

#include <limits>
#include <utility>

namespace Sundog::Impl {
namespace {

struct CopyListKernel {
  KernelList from;
  Strided<int, 2> to;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (int a = 0; a < from.kind.atoms; ++a) to(i, a) = from.atoms(i, a);
    to(i, from.kind.atoms) = from.types(i, 0);
  }
};

/// Teams start in their order, so each list is nearly in reverse, and insertion sorts it quickly.
template <class Real>
struct SortSubtotalsKernel : SubtotalLists<Real> {
  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    int sorted = no_link;
    for (int rest = this->first_of(row); rest != no_link;) {
      const int taken = rest;
      rest = this->subtotals[taken].next;
      int* place = &sorted;
      while (*place != no_link && this->teams[*place] < this->teams[taken])
        place = &this->subtotals[*place].next;
      this->subtotals[taken].next = *place;
      *place = taken;
    }
    this->firsts[row] = sorted + 1;
  }
};

template <class Real>
struct AddSubtotalsKernel {
  SubtotalLists<Real> lists;
  BondedCall<Real> call;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    int link = lists.first_of(row);
    if (link == no_link) return;
    Vec<Real> force = {};
    while (link != no_link) {
      const ForceSlot<Real> subtotal = lists.subtotals[link];
      force += subtotal.force;
      link = subtotal.next;
    }
    add_force_atomically(call, int(row), force);
  }
};

}  // namespace

template <class Real, class Exec>
void BoundLists<Real, Exec>::assign(const Exec& exec, std::vector<KernelList> lists, int rows,
                                    bool for_teams) {
  is_bound_ = false;
  lists_ = std::move(lists);
  rows_ = rows;
  teams_ = {};
  copy_lists(exec);
  std::int64_t teams = 0;
  for (KernelList& list : lists_) list.first_team = std::exchange(teams, teams + list.team_count());
  if (for_teams && teams > 0) order_slots(exec, teams);
  is_bound_ = true;
}

template <class Real, class Exec>
const std::vector<KernelList>& BoundLists<Real, Exec>::lists() const {
  SUNDOG_IMPL_REQUIRE(is_bound_, "the call names no lists, and the plan is not bound to any");
  return lists_;
}

template <class Real, class Exec>
void BoundLists<Real, Exec>::copy_lists(const Exec& exec) {
  std::size_t size = 0;
  for (const KernelList& list : lists_) size += std::size_t(list.count) * (list.kind.atoms + 1);
  columns_.resize_with_room(exec, size);
  int* next = columns_.data();
  for (KernelList& list : lists_) {
    const std::int64_t extents[] = {list.count, list.kind.atoms + 1};
    const std::int64_t strides[] = {1, list.count};
    for_range("Sundog::DirectBondedPlan::copy_list", exec, list.count,
              CopyListKernel{list, {next, extents, strides}});
    list.atoms = {next, extents, strides};
    list.types = {next + list.kind.atoms * strides[1], extents, strides};
    next += extents[0] * extents[1];
  }
}

/// If the subtotals outgrow their room, it is done once more.
template <class Real, class Exec>
void BoundLists<Real, Exec>::order_slots(const Exec& exec, std::int64_t teams) {
  using Kernel = OrderSlotsKernel<Real, Exec>;
  slots_.resize_with_room(exec, teams * most_team_slots);
  of_team_.resize_with_room(exec, teams);
  first_subtotals_.resize_with_room(exec, rows_);
  subtotal_count_.resize(exec, 1);
  while (true) {
    first_subtotals_.set_to_zero(exec);
    subtotal_count_.set_to_zero(exec);
    teams_ = {slots_, of_team_, slot_ends_, subtotals_};
    for (const KernelList& list : lists_) {
      Kokkos::parallel_for("Sundog::DirectBondedPlan::order_slots",
                           Kernel::Team::policy(exec, list.team_count()),
                           Kernel{list,
                                  rows_,
                                  teams_,
                                  {subtotals_, subtotal_teams_, first_subtotals_},
                                  subtotal_count_.data(),
                                  std::int64_t(subtotals_.size())});
    }
    const std::int64_t needed = subtotal_count_.to_host(exec)[0];
    if (needed <= std::int64_t(subtotals_.size())) break;
    constexpr int most = std::numeric_limits<int>::max() - 1;
    SUNDOG_IMPL_REQUIRE(needed <= most,
                        "the lists are too long to be bound; pass them in each call");
    const auto room = smaller<std::int64_t>(needed + needed / 4, most);
    subtotals_.resize(exec, 0);
    slot_ends_.resize(exec, room);
    subtotal_teams_.resize(exec, room);
    subtotals_.resize(exec, room);
  }
  for_range("Sundog::DirectBondedPlan::sort_subtotals", exec, rows_,
            SortSubtotalsKernel<Real>{{subtotals_, subtotal_teams_, first_subtotals_}});
}

template <class Real, class Exec>
void BoundLists<Real, Exec>::add_subtotals(const Exec& exec,
                                           const DirectArguments<Real>& arguments) const {
  if (!arguments.bound.slots) return;
  for_range(
      "Sundog::DirectBondedPlan::add_subtotals", exec, arguments.owned_atoms,
      AddSubtotalsKernel<Real>{{subtotals_, subtotal_teams_, first_subtotals_}, arguments.call});
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(BoundLists)

}  // namespace Sundog::Impl
