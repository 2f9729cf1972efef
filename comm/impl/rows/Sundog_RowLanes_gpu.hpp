#pragma once

// Rows on a GPU. These launches are short, so a lane has one word where it can, and waits for as
// few loads in turn as it can.

#include <impl/rows/Sundog_RowTables.hpp>

namespace Sundog::Impl {

/// A team's share. All lanes fetch it together, and after a barrier they run it.
struct RowScratch {
  RowSegment segment;
  RowPart part;
  double vectors[3][3];
  int first_row;

  SUNDOG_IMPL_INLINE void fetch(const RowTables& tables, const RowWork& work, int index, int lane) {
    const int team = index / work.part_count;
    const RowPart& wanted = tables.parts[index - team * work.part_count];
    int first = work.first_segment;
    int count = work.segment_count;
    for (; count > chunk_lanes; count -= count / 2) {
      if (tables.segments[first + count / 2].first_team <= team) first += count / 2;
    }
    if (lane < count) {
      const RowSegment candidate = tables.segments[first + lane];
      const int own_team = team - candidate.first_team;
      if (own_team >= 0 && own_team <= (candidate.count - 1) / rows_per_team) {
        segment = candidate;
        first_row = own_team * rows_per_team;
      }
    }
    const int from_last = chunk_lanes - 1 - lane;
    if (from_last == 9) part = wanted;
    if (from_last >= 9 || wanted.shift == RowPart::unshifted) return;
    const ShiftVectors& shift = tables.shifts[wanted.shift];
    vectors[from_last / 3][from_last % 3] = shift.on_device != nullptr
                                                ? shift.on_device[from_last]
                                                : shift.values[from_last / 3][from_last % 3];
  }

  SUNDOG_IMPL_INLINE void run(const RowTables& tables, const RowWork& work, const Arrays& arrays,
                              int lane) const {
    const int words = smaller(segment.count - first_row, +rows_per_team) * part.words;
    SUNDOG_IMPL_NO_UNROLL
    for (int each = lane; each < words; each += chunk_lanes) {
      const int row = int(part.by_words.quotient(each));
      run_word(tables, work, arrays, first_row + row, each - row * part.words);
    }
  }

 private:
  SUNDOG_IMPL_INLINE void run_word(const RowTables& tables, const RowWork& work,
                                   const Arrays& arrays, int k, int word) const {
    if (work.kind >= RowWork::add) {
      return part.scalar.with_type([&](auto zero) {
        sum_chain<decltype(zero)>(tables, segment, part, arrays, work.kind == RowWork::replace, k,
                                  word);
      });
    }
    const bool packs = work.kind == RowWork::pack;
    char* const here = &RowPlace::in_field(segment.here, part, arrays).at<char>(k, word);
    char* const there = &RowPlace::other_end(segment, part, arrays, packs).at<char>(k, word);
    if (part.shift != RowPart::unshifted && segment.periods && word < 3) {
      return part.scalar.with_type([&](auto zero) {
        using T = decltype(zero);
        T value = *reinterpret_cast<const T*>(here);
        segment.periods.for_steps<T>(vectors, word, [&](T step) { value += step; });
        *reinterpret_cast<T*>(there) = value;
      });
    }
    with_word(part.word_bytes, [&](auto zero) {
      using Word = decltype(zero);
      *reinterpret_cast<Word*>(packs ? there : here) =
          *reinterpret_cast<const Word*>(packs ? here : there);
    });
  }
};

}  // namespace Sundog::Impl
