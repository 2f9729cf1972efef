#pragma once

#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/pack/Sundog_ChunkLanes_gpu.hpp>

namespace Sundog::Impl {

template <class Exec, ChunkRange::Kind Kind>
struct ChunkKernel {
  using Team = LaneTeam<Exec, chunk_lanes, char, Kind == ChunkRange::sums ? 4 : 6>;

  ChunkLists lists;
  ChunkRange range;
  Arrays arrays;

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    run_chunks_in_team<Kind>(team, team.index(), lists, range, arrays);
  }
};

template <class Exec>
void launch_chunk_kernel(const Exec& exec, const char* label, const ChunkLists& lists,
                         const ChunkRange& range, const Arrays& arrays) {
  const auto launch = [&](auto kernel) {
    Kokkos::parallel_for(label, decltype(kernel)::Team::policy(exec, range.team_count()), kernel);
  };
  switch (range.kind) {
    case ChunkRange::copies:
      return launch(ChunkKernel<Exec, ChunkRange::copies>{lists, range, arrays});
    case ChunkRange::series:
      return launch(ChunkKernel<Exec, ChunkRange::series>{lists, range, arrays});
    case ChunkRange::sums: return launch(ChunkKernel<Exec, ChunkRange::sums>{lists, range, arrays});
  }
}

}  // namespace Sundog::Impl
