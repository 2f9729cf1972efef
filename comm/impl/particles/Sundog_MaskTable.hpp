#pragma once

// One pass over the positions answers every test of every particle, with one bit each. A list of
// particles is then those that pass up to three tests, which takes two ANDs for 64 of them.

#include <impl/base/Sundog_Bits.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/particles/Sundog_Cells.hpp>

#include <cstdint>

namespace Sundog::Impl {

inline constexpr int rows_per_word = 64;

/// The rows that pass three tests, which need not differ.
struct Pick {
  static constexpr int none = -1;

  int tests[3];

  /// Where their list starts in the caller's array, if it is wanted.
  int rows_at = none;

  /// Another pick that has them all, and where the list of their places in that one's starts.
  int parent = none, places_at = none;
};

/// A bit for each test and row.
struct MaskTable {
  Span<std::uint64_t> words;
  int word_count;  // of each test

  SUNDOG_IMPL_INLINE std::uint64_t& operator()(int test, int word) const {
    return words[std::int64_t(test) * word_count + word];
  }

  SUNDOG_IMPL_INLINE bool holds(int test, int row) const {
    return ((*this)(test, row / rows_per_word) >> row % rows_per_word & 1) != 0;
  }

  SUNDOG_IMPL_INLINE std::uint64_t operator()(const Pick& pick, int word) const {
    return (*this)(pick.tests[0], word) & (*this)(pick.tests[1], word) &
           (*this)(pick.tests[2], word);
  }
};

/// Lists the rows of some bits, and returns the end of the list.
SUNDOG_IMPL_INLINE int* list_rows(std::uint64_t bits, int word, int* rows) {
  for (; bits != 0; bits &= bits - 1) *rows++ = word * rows_per_word + lowest_bit_of(bits);
  return rows;
}

/// Likewise their places among the rows of `parent_bits`, of which the first is `parent_start`.
SUNDOG_IMPL_INLINE int* list_places(std::uint64_t bits, std::uint64_t parent_bits, int parent_start,
                                    int* places) {
  for (; bits != 0; bits &= bits - 1)
    *places++ = parent_start + bits_set_in(parent_bits & (bits ^ (bits - 1)) >> 1);
  return places;
}

// The CPU kernels, each for a range of words. `starts` has, for each pick, how many rows the
// earlier words hold.
void test_rows_on_host(const CellTests& tests, const RealTable& positions, int row_count,
                       const MaskTable& masks, int first, int end);
int count_rows_on_host(const MaskTable& masks, const Pick& pick, int first, int end);
void list_rows_on_host(const MaskTable& masks, Span<const Pick> picks, int pick,
                       Span<const int> starts, int* lists, int first, int end);

}  // namespace Sundog::Impl
