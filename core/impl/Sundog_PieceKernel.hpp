#pragma once

#include <impl/Sundog_LaneTeam.hpp>
#include <impl/Sundog_PieceLanes.hpp>

namespace Sundog::Impl {

/// One team for each piece.
template <class Exec, bool AreSums>
struct PieceKernel {
  using Team = LaneTeam<Exec, piece_lanes, char>;

  PieceLists lists;
  int first;
  Arrays arrays;

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    if constexpr (AreSums) {
      const SumPiece& piece = lists.sums[first + team.index()];
      team.last_step([&](int lane) { sum_in_lane(piece, lists.sources, arrays, lane); });
    } else {
      const CopyPiece& piece = lists.copies[first + team.index()];
      team.last_step([&](int lane) { copy_in_lane(piece, arrays, lane); });
    }
  }
};

template <class Exec>
void launch_piece_kernel(const Exec& exec, const char* label, const PieceLists& lists,
                         const PieceRange& range, const Arrays& arrays) {
  using Team = LaneTeam<Exec, piece_lanes, char>;
  if (range.are_sums) {
    Kokkos::parallel_for(label, Team::template policy<4>(exec, range.count),
                         PieceKernel<Exec, true>{lists, range.first, arrays});
  } else {
    Kokkos::parallel_for(label, Team::template policy<6>(exec, range.count),
                         PieceKernel<Exec, false>{lists, range.first, arrays});
  }
}

}  // namespace Sundog::Impl
