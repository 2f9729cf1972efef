#include <impl/base/Sundog_Search.hpp>
#include <impl/exchange/Sundog_LinkChecks.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/rows/Sundog_RowLists.hpp>

#include <limits>
#include <vector>

namespace Sundog::Impl {
namespace {

/// It runs twice: to copy the rows and mark those that arrive, and to check those that are sent.
struct ListKernel {
  UnmanagedView<const GivenRows*> ends;
  int row_count;
  UnmanagedView<int*> rows;
  UnmanagedView<int*> arrivals;  // of each row, its pulse plus one
  RowFault* fault;
  bool has_copied = false;

  KOKKOS_FUNCTION void raise(RowFault::Kind kind, int entry, std::int64_t row) const {
    if (Kokkos::atomic_compare_exchange(&fault->kind, 0, int(kind)) != 0) return;
    fault->entry = entry;
    fault->row = row;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int entry = int(index);
    const GivenRows& end =
        ends[last_not_above(entry, int(ends.size()), [&](int e) { return ends[e].first_entry; })];
    const std::int64_t at = (entry - end.first_entry) * end.stride;
    const std::int64_t row = end.list == nullptr ? end.first_row + at
                             : end.is_wide       ? static_cast<const std::int64_t*>(end.list)[at]
                                                 : static_cast<const std::int32_t*>(end.list)[at];
    if (row < 0 || row >= row_count) return raise(RowFault::out_of_range, entry, row);
    if (has_copied) {
      if (end.is_sent && arrivals[row] > end.pulse) raise(RowFault::sent_too_early, entry, row);
      return;
    }
    rows[entry] = int(row);
    if (!end.is_sent && Kokkos::atomic_exchange(&arrivals[row], end.pulse + 1) != 0)
      raise(RowFault::received_twice, entry, row);
  }
};

/// The ends on this rank, in the order of their entries.
struct Ends {
  std::vector<const LinkEnd*> links;
  std::vector<GivenRows> given;
  int entry_count = 0;

  Ends(const Links& all, const MatchedLinks& matched) {
    for (const MatchedLink& link : matched.links) {
      if (link.send != MatchedLink::remote) add(all.sends[link.send], true);
      if (link.receive != MatchedLink::remote) add(all.receives[link.receive], false);
    }
  }

  void add(const LinkEnd& link, bool is_sent) {
    const std::int64_t count = row_count_of(link.selection);
    SUNDOG_IMPL_REQUIRE(count < std::numeric_limits<int>::max() - entry_count,
                        "a rank sends and receives 2^31 rows or more");
    const auto* range = std::get_if<RowRange>(&link.selection);
    links.push_back(&link);
    given.push_back(
        {entry_count, nullptr, 1, range != nullptr ? range->first : 0, true, is_sent, link.pulse});
    entry_count += int(count);
  }

  [[noreturn]] void report(const RowFault& fault, const Links& all) const {
    std::size_t e = given.size() - 1;
    while (given[e].first_entry > fault.entry) --e;
    const LinkEnd& link = *links[e];
    fail(name_of(all, link.pulse, link.key), ": entry ", fault.entry - given[e].first_entry,
         given[e].is_sent ? " of the rows for rank " : " of the rows from rank ", link.peer, " is ",
         fault.row, ", which ",
         fault.kind == RowFault::out_of_range ? concatenate("is outside [0, ", all.row_count, ')')
         : fault.kind == RowFault::received_twice ? "is received twice"
                                                  : "is a ghost that has not arrived by then");
  }
};

/// Reads the lists where they are if `Exec` reaches them, and uploads the others.
template <class Exec, class Uploaded>
void locate_lists(const Exec& exec, Ends& ends, Uploaded& uploaded) {
  std::vector<std::int64_t> values;
  std::vector<GivenRows*> waiting;
  for (std::size_t s = 0; s < ends.given.size(); ++s) {
    const Selection& rows = ends.links[s]->selection;
    GivenRows& given = ends.given[s];
    const auto* view = std::get_if<Field>(&rows);
    if (std::holds_alternative<RowRange>(rows)) continue;
    if (view != nullptr && (runs_on_host<Exec> || !view->impl_reachable(true))) {
      require_access<Exec>(*view, Access::read, "an index list");
      given.list = view->impl_data();
      given.stride = view->impl_shape().strides[0];
      given.is_wide = view->impl_shape().element.bytes == 8;
      continue;
    }
    given.first_row = std::int64_t(values.size());
    waiting.push_back(&given);
    const std::int64_t count = row_count_of(rows);
    for (std::int64_t entry = 0; entry < count; ++entry) values.push_back(row_on_host(rows, entry));
  }
  uploaded.assign(exec, values);
  for (GivenRows* given : waiting) given->list = uploaded.data() + given->first_row;
}

}  // namespace

template <class Exec>
RowLinks RowLists<Exec>::assign(const Exec& exec, const Links& links, const MatchedLinks& matched) {
  const int row_count = int(links.row_count);
  RowLinks result = {{}, row_count, false, matched.has_images, row_count};
  Ends ends(links, matched);
  if (ends.entry_count == 0) return result;
  locate_lists(exec, ends, uploaded_);
  given_.assign(exec, ends.given);
  rows_.resize(exec, ends.entry_count);
  arrivals_.resize(exec, row_count);
  arrivals_.set_to_zero(exec);
  fault_.assign(exec, {RowFault{}});

  ListKernel kernel{given_.view(), row_count, rows_.view(), arrivals_.view(), fault_.data()};
  for_range("Sundog::RowLists::copy", exec, ends.entry_count, kernel);
  kernel.has_copied = true;
  for_range("Sundog::RowLists::check", exec, ends.entry_count, kernel);
  const RowFault fault = fault_.to_host(exec)[0];
  if (fault.kind != RowFault::none) ends.report(fault, links);

  result.arrivals = arrivals_.data();
  auto next = ends.given.begin();
  const auto take_end = [&] {
    const GivenRows& end = *next++;
    return end.list != nullptr ? RowSpan{rows_.data() + end.first_entry}
                               : RowSpan{nullptr, int(end.first_row)};
  };
  for (const MatchedLink& link : matched.links) {
    RowLink& made = result.links.emplace_back(
        RowLink{link.pulse, link.side(), link.peer, int(link.packed.extents[0]), take_end()});
    if (link.peer == no_peer) made.there = take_end();
    if (link.side() == owner_side) made.image = links.sends[link.send].image;
  }
  return result;
}

SUNDOG_IMPL_INSTANTIATE(RowLists)

}  // namespace Sundog::Impl
