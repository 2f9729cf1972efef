#pragma once

#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/pack/Sundog_Chunks.hpp>

namespace Sundog::Impl {

/// Chunks in memory that `Exec` reaches. Any range of them is done in one launch.
template <class Exec>
class ChunkTable {
 public:
  /// Returns no chunks, to be filled and then uploaded.
  Chunks& restart(bool is_for_teams = !runs_on_host<Exec>);

  /// It waits for `exec`.
  void upload(const Exec& exec);

  const ChunkLists& lists() const { return lists_; }
  void run(const Exec& exec, const char* label, const ChunkRange& range,
           const Arrays& arrays) const;

 private:
  Chunks on_host_;
  ChunkLists lists_;
  Buffer<CopyLayout, Exec> layouts_{"Sundog::ChunkTable::layouts"};
  Buffer<CopyChunk, Exec> copies_{"Sundog::ChunkTable::copies"};
  Buffer<int, Exec> series_starts_{"Sundog::ChunkTable::series_starts"};
  Buffer<SumChunk, Exec> sums_{"Sundog::ChunkTable::sums"};
  Buffer<ChunkPlace, Exec> sources_{"Sundog::ChunkTable::sources"};
};

}  // namespace Sundog::Impl
