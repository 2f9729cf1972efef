#pragma once

// Chunks on a GPU: what one lane of a team does. The loads for all of its words are in flight
// together, before its first store.

#include <impl/pack/Sundog_Chunks.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The target is looked up only once the loads are under way, which saves registers.
template <class Word, bool IsArithmetic>
SUNDOG_IMPL_INLINE void copy_words(const CopyChunk& chunk, const CopyLayout& layout,
                                   const Arrays& arrays, unsigned lane, unsigned lanes) {
  const ChunkShape shape = layout.shape;
  Word words[words_per_lane] = {};
  const auto for_words = [&](char* start, const std::int64_t(&given)[3], const auto& visit) {
    const std::int64_t strides[3] = {given[0], given[1], given[2]};
    SUNDOG_IMPL_UNROLLED(k, words_per_lane) {
      const unsigned word = k * lanes + lane;
      if (word < shape.words())
        visit(words[k], *reinterpret_cast<Word*>(start + shape.index_of(word).times(strides)));
    }
  };
  const auto for_targets = [&](const auto& visit) {
    for_words(arrays[chunk.target_array] + chunk.target_offset, layout.target_strides, visit);
  };
  for_words(arrays[chunk.source_array] + chunk.source_offset, layout.source_strides,
            [](Word& own, const Word& source) { own = source; });
  if constexpr (IsArithmetic) {
    SUNDOG_IMPL_UNROLLED(k, words_per_lane) words[k] = layout.negates ? -words[k] : words[k];
    if (layout.adds) for_targets([](Word& own, const Word& target) { own += target; });
  }
  for_targets([](const Word& own, Word& target) { target = own; });
}

SUNDOG_IMPL_INLINE void copy_in_lane(const ChunkLists& lists, int index, const Arrays& arrays,
                                     int lane, int lanes) {
  const CopyChunk chunk = lists.copies[index];
  const CopyLayout& layout = lists.layouts[chunk.layout];
  if (layout.adds || layout.negates) {
    return layout.scalar.with_type(
        [&](auto zero) { copy_words<decltype(zero), true>(chunk, layout, arrays, lane, lanes); });
  }
  with_word(layout.word_bytes, [&](auto zero) {
    copy_words<decltype(zero), false>(chunk, layout, arrays, lane, lanes);
  });
}

template <class T>
SUNDOG_IMPL_INLINE void sum_words(const SumChunk& chunk, Span<const ChunkPlace> sources,
                                  const Arrays& arrays, int lane) {
  const ChunkShape shape = chunk.shape;
  T sums[words_per_lane] = {};
  const auto for_words = [&](const ChunkPlace place, const auto& visit) {
    char* const start = place.start(arrays);
    const T sign = place.is_negated ? T(-1) : T(1);
    SUNDOG_IMPL_UNROLLED(k, words_per_lane) {
      const unsigned word = k * chunk_lanes + lane;
      if (word >= shape.words()) continue;
      visit(sums[k], *reinterpret_cast<T*>(start + shape.index_of(word).times(place.strides)),
            sign);
    }
  };
  const auto add = [](T& sum, const T& word, T sign) { sum += sign * word; };
  for_words(sources[chunk.first_source], [](T& sum, const T& word, T sign) { sum = sign * word; });
  if (!chunk.replaces) for_words(chunk.target, add);
  for (int s = 1; s < chunk.source_count; ++s) for_words(sources[chunk.first_source + s], add);
  for_words(chunk.target, [](const T& sum, T& word, T /*sign*/) { word = sum; });
}

/// The share of team number `index`, with no barrier at its end. `Team` is like LaneTeam.
template <ChunkRange::Kind Kind, class Team>
SUNDOG_IMPL_INLINE void run_chunks_in_team(const Team& team, int index, const ChunkLists& lists,
                                           const ChunkRange& range, const Arrays& arrays) {
  if constexpr (Kind == ChunkRange::copies) {
    const int large_count = range.count - range.small_count;
    team.last_step([&](int lane) {
      const int small = (index - large_count) * small_chunks_per_team + lane / small_chunk_lanes;
      const int chunk = index < large_count ? index : large_count + small;
      const int lanes = index < large_count ? +chunk_lanes : +small_chunk_lanes;
      if (chunk < range.count)
        copy_in_lane(lists, range.first + chunk, arrays, lane & (lanes - 1), lanes);
    });
  } else if constexpr (Kind == ChunkRange::series) {
    const int end = lists.series_starts[range.first + index + 1];
    for (int chunk = lists.series_starts[range.first + index]; chunk < end; ++chunk)
      team.step([&](int lane) { copy_in_lane(lists, chunk, arrays, lane, chunk_lanes); });
  } else {
    const SumChunk& chunk = lists.sums[range.first + index];
    team.last_step([&](int lane) {
      chunk.scalar.with_type(
          [&](auto zero) { sum_words<decltype(zero)>(chunk, lists.sources, arrays, lane); });
    });
  }
}

}  // namespace Sundog::Impl
