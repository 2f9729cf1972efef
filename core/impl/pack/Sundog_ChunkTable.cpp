#include <impl/kokkos/Sundog_HostShares.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/pack/Sundog_ChunkKernel_gpu.hpp>
#include <impl/pack/Sundog_ChunkTable.hpp>

namespace Sundog::Impl {

template <class Exec>
Chunks& ChunkTable<Exec>::restart(bool is_for_teams) {
  on_host_.clear();
  on_host_.is_for_teams = is_for_teams;
  return on_host_;
}

template <class Exec>
void ChunkTable<Exec>::upload([[maybe_unused]] const Exec& exec) {
  if constexpr (runs_on_host<Exec>) {
    lists_ = on_host_.lists();
  } else {
    layouts_.assign(exec, on_host_.splitter.layouts());
    copies_.assign(exec, on_host_.copies);
    series_starts_.assign(exec, on_host_.series_starts);
    sums_.assign(exec, on_host_.sums);
    sources_.assign(exec, on_host_.sources);
    lists_ = {layouts_, copies_, series_starts_, sums_, sources_};
  }
}

template <class Exec>
void ChunkTable<Exec>::run(const Exec& exec, const char* label, const ChunkRange& range,
                           const Arrays& arrays) const {
  if (range.count == 0) return;
  if constexpr (runs_on_host<Exec>) {
    for_shares(label, exec, threads_for(exec, range.words), [&](const Share& share) {
      run_chunks_on_host(lists_, range.kind, range.first + share.begin_of(range.count),
                         range.first + share.end_of(range.count), arrays);
    });
  } else {
    launch_chunk_kernel(exec, label, lists_, range, arrays);
  }
}

SUNDOG_IMPL_INSTANTIATE(ChunkTable)

}  // namespace Sundog::Impl
