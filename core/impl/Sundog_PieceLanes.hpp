#pragma once

// The GPU shape of a piece: what one lane of a team does.

#include <impl/Sundog_Pieces.hpp>

#include <cstdint>

namespace Sundog::Impl {

inline constexpr int piece_lanes = 256;

/// All of a lane's loads are in flight before its first store.
template <class Word, bool Shifted>
SUNDOG_IMPL_INLINE void copy_words(const CopyPiece& piece, const Arrays& arrays, int lane) {
  constexpr int words_per_lane = max_piece_words / piece_lanes;
  const char* source = piece.source.start(arrays);
  char* target = piece.target.start(arrays);
  const unsigned count = piece.shape.words();
  Word words[words_per_lane] = {};
  SUNDOG_IMPL_UNROLLED(k, words_per_lane) {
    const unsigned word = k * piece_lanes + lane;
    if (word >= count) continue;
    const WordIndex index = piece.shape.index_of(word);
    words[k] = *reinterpret_cast<const Word*>(source + piece.source.offset_of(index));
  }
  SUNDOG_IMPL_UNROLLED(k, words_per_lane) {
    const unsigned word = k * piece_lanes + lane;
    if (word >= count) continue;
    const WordIndex index = piece.shape.index_of(word);
    if constexpr (Shifted) words[k] = piece.shift.applied_to(words[k], index.i, arrays);
    *reinterpret_cast<Word*>(target + piece.target.offset_of(index)) = words[k];
  }
}

SUNDOG_IMPL_INLINE void copy_in_lane(const CopyPiece& piece, const Arrays& arrays, int lane) {
  if (piece.shift) {
    return piece.shift.scalar.with_type(
        [&](auto zero) { copy_words<decltype(zero), true>(piece, arrays, lane); });
  }
  switch (piece.word_bytes) {
    case 8: return copy_words<std::uint64_t, false>(piece, arrays, lane);
    case 4: return copy_words<std::uint32_t, false>(piece, arrays, lane);
    case 2: return copy_words<std::uint16_t, false>(piece, arrays, lane);
    default: return copy_words<std::uint8_t, false>(piece, arrays, lane);
  }
}

template <class T>
SUNDOG_IMPL_INLINE void add_to_word(const SumPiece& piece, const PiecePlace* sources,
                                    const Arrays& arrays, const WordIndex& word) {
  if (piece.entries != nullptr) return add_to_row<T>(piece, sources, arrays, word);
  T& target = word_at<T>(piece.target, arrays, word);
  T sum = word_at<T>(sources[piece.first_source], arrays, word);
  if (!piece.replaces) sum += target;
  for (int s = 1; s < piece.source_count; ++s)
    sum += word_at<T>(sources[piece.first_source + s], arrays, word);
  target = sum;
}

SUNDOG_IMPL_INLINE void sum_in_lane(const SumPiece& piece, const PiecePlace* sources,
                                    const Arrays& arrays, int lane) {
  for (unsigned word = lane; word < piece.shape.words(); word += piece_lanes) {
    piece.scalar.with_type([&](auto zero) {
      add_to_word<decltype(zero)>(piece, sources, arrays, piece.shape.index_of(word));
    });
  }
}

}  // namespace Sundog::Impl
