#pragma once

#include <impl/Sundog_CopyPieces.hpp>
#include <impl/Sundog_LaneTeam.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The GPU shape of a copy: one team for each piece.
template <class Exec>
struct CopyKernel {
  static constexpr int width = 256;
  static constexpr int words_per_lane = max_piece_words / width;
  using Team = LaneTeam<Exec, width, char>;

  const CopyPiece* pieces;
  char* const* arrays;

  void launch(const Exec& exec, const char* label, int piece_count) const {
    Kokkos::parallel_for(label, Team::template policy<4>(exec, piece_count), *this);
  }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    const CopyPiece piece = pieces[team.index()];
    team.last_step([&](int lane) {
      switch (piece.word_bytes) {
        case 8: return copy_words<std::uint64_t>(piece, lane);
        case 4: return copy_words<std::uint32_t>(piece, lane);
        case 2: return copy_words<std::uint16_t>(piece, lane);
        default: return copy_words<std::uint8_t>(piece, lane);
      }
    });
  }

  /// All of a lane's loads are in flight before its first store.
  template <class Word>
  SUNDOG_IMPL_INLINE void copy_words(const CopyPiece& piece, int lane) const {
    const char* source = piece.source.start(arrays);
    char* target = piece.target.start(arrays);
    const unsigned count = piece.shape.words();
    Word words[words_per_lane] = {};
    SUNDOG_IMPL_UNROLLED(k, words_per_lane) {
      const unsigned word = k * width + lane;
      if (word >= count) continue;
      words[k] = *reinterpret_cast<const Word*>(source + piece.source.offset_of(piece.shape, word));
    }
    SUNDOG_IMPL_UNROLLED(k, words_per_lane) {
      const unsigned word = k * width + lane;
      if (word < count)
        *reinterpret_cast<Word*>(target + piece.target.offset_of(piece.shape, word)) = words[k];
    }
  }
};

}  // namespace Sundog::Impl
