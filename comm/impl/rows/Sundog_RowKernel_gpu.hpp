#pragma once

#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/rows/Sundog_RowLanes_gpu.hpp>

namespace Sundog::Impl {

template <class Exec>
struct RowKernel {
  using Team = LaneTeam<Exec, chunk_lanes, RowScratch, 5>;

  RowTables tables;
  RowWork work;
  Arrays arrays;

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    RowScratch& shared = team.scratch();
    team.step([&](int lane) { shared.fetch(tables, work, team.index(), lane); });
    team.last_step([&](int lane) { shared.run(tables, work, arrays, lane); });
  }
};

}  // namespace Sundog::Impl
