#pragma once

#include <Sundog_Links.hpp>
#include <impl/exchange/Sundog_MatchedLinks.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/rows/Sundog_RowLinks.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// One end of a link as the caller gave it, and its place among the entries of all.
struct GivenRows {
  int first_entry;
  const void* list;  // or else the rows are a range
  std::int64_t stride, first_row;
  bool is_wide, is_sent;
  int pulse;
};

struct RowFault {
  enum Kind : int { none, out_of_range, received_twice, sent_too_early };

  int kind, entry;
  std::int64_t row;
};

/// A plan's own copy of a caller's index lists, checked on the device.
template <class Exec>
class RowLists {
 public:
  /// The result points at the copies. Throws if a row is out of range, is received twice, or is
  /// sent no later than it is received.
  RowLinks assign(const Exec& exec, const Links& links, const MatchedLinks& matched);

 private:
  Buffer<int, Exec> rows_{"Sundog::RowLists::rows"};
  Buffer<int, Exec> arrivals_{"Sundog::RowLists::arrivals"};
  Buffer<GivenRows, Exec> given_{"Sundog::RowLists::given"};
  Buffer<std::int64_t, Exec> uploaded_{"Sundog::RowLists::uploaded"};
  Buffer<RowFault, Exec> fault_{"Sundog::RowLists::fault"};
};

}  // namespace Sundog::Impl
