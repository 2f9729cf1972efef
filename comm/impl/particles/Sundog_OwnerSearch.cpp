#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/particles/Sundog_OwnerSearch.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

/// The tests of a row that is outside the cell, or too near its faces to tell.
struct OwnerTests {
  enum { leaves = CellTests::outside + 1, is_invalid };
  static constexpr int count = 2;

  CellFinder cells;
  PositionTable positions;
  int rank;
  UnmanagedView<int*> owners;

  KOKKOS_FUNCTION unsigned operator()(int row) const {
    const Wrapped wrapped(cells, positions, row);
    if (wrapped.owner != rank) owners[row] = wrapped.owner;
    return (wrapped.owner != rank ? 1 : 0) | (wrapped.is_valid ? 0 : 2);
  }
};

struct PutIntoBoxKernel {
  CellFinder cells;
  PositionTable positions;
  int rank;
  UnmanagedView<ParticleMove*> moves;

  KOKKOS_FUNCTION void operator()(int row) const {
    const Wrapped wrapped(cells, positions, row);
    SUNDOG_IMPL_UNROLLED(c, 3) positions.set(row, c, wrapped.x[c]);
    moves[row] = {rank, row, {wrapped.image[0], wrapped.image[1], wrapped.image[2]}};
  }
};

/// The move of a row that was well inside the cell.
struct StayKernel {
  MaskTable masks;
  int rank;
  UnmanagedView<ParticleMove*> moves;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    if (!masks.holds(CellTests::outside, int(row))) moves[row] = {rank, int(row), {}};
  }
};

/// Arrivals take the gaps in turn, and then the rows behind the old ones. Gaps that are left over
/// go to the rows beyond the new home count; one of those that leaves is copied onto itself.
struct TargetKernel {
  StayKernel stay;
  UnmanagedView<const int*> gaps;
  int home_count, arrival_count;
  UnmanagedView<int*> targets;

  KOKKOS_FUNCTION int gaps_below(int row) const {
    return last_not_above(row, int(gaps.size()) + 1,
                          [&](int count) { return gaps[count - 1] + 1; });
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int entry = int(index);
    const int row = home_count - int(gaps.size()) + entry;
    if (entry < arrival_count) {
      targets[entry] = entry < int(gaps.size()) ? gaps[entry] : row;
    } else if (stay.masks.holds(OwnerTests::leaves, row)) {
      targets[entry] = row;
    } else {
      const int new_home_count = row - (entry - arrival_count);
      targets[entry] = gaps[entry - (gaps_below(row) - gaps_below(new_home_count))];
      stay(row);
    }
  }
};

/// Splits rows by a bit of their owners. The ones fill the list from its end, which needs no count
/// beforehand and still keeps together what earlier splits have brought together.
struct SplitKernel {
  using value_type = int;

  UnmanagedView<const int*> owners;
  UnmanagedView<const int*> from;
  UnmanagedView<int*> to;
  int count, bit;

  KOKKOS_FUNCTION void operator()(int index, int& ones, bool is_final) const {
    const int is_one = owners[from[index]] >> bit & 1;
    if (is_final) to[is_one != 0 ? count - 1 - ones : index - ones] = from[index];
    ones += is_one;
  }
};

struct FindRunsKernel {
  using value_type = int;

  UnmanagedView<const int*> owners;
  UnmanagedView<const int*> rows;
  UnmanagedView<OwnerRun*> runs;

  KOKKOS_FUNCTION void operator()(int index, int& count, bool is_final) const {
    if (index > 0 && owners[rows[index]] == owners[rows[index - 1]]) return;
    if (is_final) runs[count] = {owners[rows[index]], index, 0};
    ++count;
  }
};

}  // namespace

template <class Exec>
void OwnerSearch<Exec>::set_cells(const Exec& exec, const ParticleDomain& domain, double rounding) {
  wanted_cuts_.clear();
  for (const auto& cuts : domain.cuts)
    wanted_cuts_.insert(wanted_cuts_.end(), cuts.begin(), cuts.end());
  if (wanted_cuts_ != cuts_.on_host()) {
    cuts_.restart() = wanted_cuts_;
    cuts_.upload(exec);
  }
  cells_.rounding = rounding;
  const double* next_cuts = cuts_.on_device().data();
  for (int axis = 0; axis < 3; ++axis) {
    cells_.origin[axis] = domain.box.origin[axis];
    std::copy_n(domain.box.vectors[axis].begin(), 3, cells_.vectors[axis]);
    cells_.edges[axis] = edges_of(domain.box)[axis];
    cells_.periodic[axis] = domain.box.periodic[axis];
    cells_.ranks[axis] = domain.ranks[axis];
    cells_.cuts[axis] = {domain.cuts[axis].empty() ? nullptr : next_cuts, domain.ranks[axis] - 1};
    next_cuts += domain.cuts[axis].size();
  }
}

template <class Exec>
void OwnerSearch<Exec>::find_owners(const Exec& exec, const ParticleDomain& domain,
                                    const Cells& cells, const Field& positions,
                                    std::int64_t home_count) {
  constexpr int leaves = OwnerTests::leaves;
  constexpr int is_invalid = OwnerTests::is_invalid;
  demand_.precede(exec);
  demand_.mark_as_made();
  positions_ = PositionTable::of<Exec>(positions, home_count, Access::write);
  home_count_ = int(home_count);
  set_cells(exec, domain, rounding_of(holds_floats(positions)));
  owners_.resize_with_room(exec, home_count);
  picks_ = {{{leaves, leaves, leaves}, 0}, {{is_invalid, is_invalid, is_invalid}}};
  masks_.set_picks(exec, picks_);
  masks_.measure(exec, cells.interior_test(), positions_, home_count_,
                 OwnerTests{cells_, positions_, rank_, owners_.view()});
  if (masks_.count(1) > 0) {
    const int row = masks_.first_row(exec, is_invalid);
    fail("particle ", row, " at ", positions_.text_of(exec, row), " is not within ",
         int(most_periods), " periods of the box");
  }
  leaver_count_ = masks_.count(0);
  group_leavers(exec);
}

template <class Exec>
void OwnerSearch<Exec>::group_leavers(const Exec& exec) {
  const int count = leaver_count_;
  runs_.clear();
  // Their number varies much from one repartition to the next.
  if (3 * std::size_t(count) > lists_.capacity() || lists_.capacity() == 0)
    lists_.resize(exec, 3 * (2 * std::size_t(count) + home_count_ / 32));
  found_runs_.resize_with_room(exec, std::min(count, rank_count_));
  if (count == 0) return;
  masks_.list(exec, lists_.data());
  UnmanagedView<int*> rows(lists_.data(), count);
  for (int bit = 0; (rank_count_ - 1) >> bit != 0; ++bit) {
    const UnmanagedView<int*> split(lists_.data() + std::size_t(1 + bit % 2) * count, count);
    Kokkos::parallel_scan("Sundog::OwnerSearch::split", Kokkos::RangePolicy<Exec>(exec, 0, count),
                          SplitKernel{owners_.view(), rows, split, count, bit});
    rows = split;
  }
  by_owner_ = rows.data();
  const int run_count =
      total_of_scan<int>("Sundog::OwnerSearch::find_runs", exec, 0, count,
                         FindRunsKernel{owners_.view(), rows, found_runs_.view()});
  runs_.assign(found_runs_.data(), found_runs_.data() + run_count);
  for (int r = 0; r < run_count; ++r)
    runs_[r].count = (r + 1 < run_count ? runs_[r + 1].first : count) - runs_[r].first;
}

template <class Exec>
void OwnerSearch<Exec>::reserve(const Exec& exec, std::int64_t most_arrivals) {
  SUNDOG_IMPL_REQUIRE(most_arrivals <= std::numeric_limits<int>::max() - home_count_,
                      "a rank would have 2^31 or more rows");
  targets_.resize_with_room(exec, std::max<std::int64_t>(leaver_count_, most_arrivals));
  moves_.resize_with_room(exec, std::size_t(home_count_) + most_arrivals);
}

template <class Exec>
const int* OwnerSearch<Exec>::put_into_box(const Exec& exec, int arrival_count) {
  masks_.for_rows("Sundog::OwnerSearch::put_into_box", exec, CellTests::outside,
                  PutIntoBoxKernel{cells_, positions_, rank_, moves_.view()});
  for_range("Sundog::OwnerSearch::targets", exec, std::max(leaver_count_, arrival_count),
            TargetKernel{{masks_.masks(), rank_, moves_.view()},
                         UnmanagedView<const int*>(lists_.data(), leaver_count_),
                         home_count_,
                         arrival_count,
                         targets_.view()});
  return targets_.data();
}

template <class Exec>
void OwnerSearch<Exec>::complete_moves(const Exec& exec) {
  for_range("Sundog::OwnerSearch::moves", exec, home_count_,
            StayKernel{masks_.masks(), rank_, moves_.view()});
}

template <class Exec>
void OwnerSearch<Exec>::renew_moves(const Exec& exec) {
  demand_.renew(exec, [&](const Exec& on) { complete_moves(on); });
}

template <class Exec>
const ParticleMove* OwnerSearch<Exec>::moves() {
  demand_.require([&](const Exec& exec) { complete_moves(exec); });
  return moves_.data();
}

SUNDOG_IMPL_INSTANTIATE(OwnerSearch)

}  // namespace Sundog::Impl
