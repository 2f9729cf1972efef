#pragma once

#include <impl/base/Sundog_Strided.hpp>
#include <impl/pack/Sundog_CopyChunks.hpp>
#include <impl/pack/Sundog_SumChunks.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// On a GPU, several small copies share a team.
inline constexpr int small_chunk_lanes = 32;
inline constexpr int small_chunks_per_team = chunk_lanes / small_chunk_lanes;

/// The work of one launch. Its items may run in any order.
struct ChunkRange {
  enum Kind {
    copies,
    series,  ///< an item is some copies that run in turn, as they add to the same values
    sums
  };

  Kind kind = copies;
  int first = 0, count = 0;
  int small_count = 0;  // the last of the copies
  std::int64_t words = 0;

  SUNDOG_IMPL_INLINE int team_count() const {
    return count - small_count + divide_up(small_count, +small_chunks_per_team);
  }
};

/// The chunks of any number of launches, in the memory of those.
struct ChunkLists {
  Span<const CopyLayout> layouts;
  Span<const CopyChunk> copies;
  Span<const int> series_starts;
  Span<const SumChunk> sums;
  Span<const ChunkPlace> sources;
};

/// The same on the host, while they are made.
struct Chunks {
  bool is_for_teams = false;  // or else for the loops of a CPU
  CopySplitter splitter;
  std::vector<CopyChunk> copies;
  std::vector<int> series_starts;  // in `copies`; each range has one more, for its end
  std::vector<SumChunk> sums;
  std::vector<ChunkPlace> sources;

  /// Keeps the memory.
  void clear();

  ChunkRange add(const std::vector<BoxCopy>& boxes, FieldEnd field_end);
  ChunkRange add(const std::vector<BoxSum>& boxes);

  /// Makes one launch of the copies from `first` on.
  ChunkRange copies_from(int first);

  /// Likewise, where those with one target array follow each other and must run in their order.
  ChunkRange series_from(int first);

  ChunkLists lists() const { return {splitter.layouts(), copies, series_starts, sums, sources}; }
};

/// Does some items on the calling thread.
void run_chunks_on_host(const ChunkLists& lists, ChunkRange::Kind kind, int first, int end,
                        const Arrays& arrays);

}  // namespace Sundog::Impl
