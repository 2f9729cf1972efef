#pragma once

// The tests of positions, and the lists that follow from them, on a GPU.

#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/particles/Sundog_MaskTable.hpp>

#include <cstdint>

namespace Sundog::Impl {

inline constexpr int mask_lanes = 256;

/// A lane for each row. `more_tests(row)` gives further bits for a row that is outside.
template <class Exec, class MoreTests>
struct TestRowsKernel {
  struct Scratch {
    std::uint64_t answers[mask_lanes];
  };
  using Team = LaneTeam<Exec, mask_lanes, Scratch, 4>;
  static constexpr int words_per_team = mask_lanes / rows_per_word;

  CellTests tests;
  MoreTests more_tests;
  RealTable positions;
  int row_count, test_count;
  MaskTable masks;

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    std::uint64_t* const answers = team.scratch().answers;
    team.step([&](int lane) {
      const std::int64_t row = std::int64_t(team.index()) * mask_lanes + lane;
      answers[lane] = row < row_count ? answers_of(int(row)) : 0;
    });
    team.last_step([&](int lane) {
      const int test = lane / words_per_team;
      const int own_word = lane % words_per_team;
      const int word = team.index() * words_per_team + own_word;
      if (test >= test_count || word >= masks.word_count) return;
      std::uint64_t bits = 0;
      for (int bit = 0; bit < rows_per_word; ++bit)
        bits |= (answers[own_word * rows_per_word + bit] >> test & 1) << bit;
      masks(test, word) = bits;
    });
  }

  SUNDOG_IMPL_INLINE std::uint64_t answers_of(int row) const {
    double relative[3];
    SUNDOG_IMPL_UNROLLED(c, 3) relative[c] = positions(row, c) - tests.origin[c];
    std::uint64_t bits = 0;
    bool is_inside = true;
    int test = CellTests::outside;
    const auto answer = [&](bool holds) { bits |= std::uint64_t(holds ? 1 : 0) << ++test; };
    SUNDOG_IMPL_UNROLLED(a, 3) {
      const CellAxis& axis = tests.axes[a];
      const double fraction = axis.normal[0] * relative[0] + axis.normal[1] * relative[1] +
                              axis.normal[2] * relative[2];
      is_inside = is_inside && fraction > axis.lowest && fraction < axis.highest;
      for (int step = 0; step < axis.below; ++step) answer(fraction < axis.needed_below[step]);
      for (int step = 0; step < axis.above; ++step) answer(fraction > axis.needed_above[step]);
    }
    return is_inside ? bits : bits | 1 | std::uint64_t(more_tests(row)) << (test + 1);
  }
};

/// A team for each pick. It finds how many of the pick's rows come before each word.
template <class Exec>
struct CountRowsKernel {
  static constexpr int group = 16;

  struct Scratch {
    int of_lanes[mask_lanes];
    int of_groups[mask_lanes / group];
  };
  using Team = LaneTeam<Exec, mask_lanes, Scratch, 4>;

  MaskTable masks;
  Span<const Pick> picks;
  Span<int> starts, counts;

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& sums = team.scratch();
    const Pick pick = picks[team.index()];
    const int share = divide_up(masks.word_count, +mask_lanes);
    const auto end_of = [&](int lane) { return smaller((lane + 1) * share, masks.word_count); };
    team.step([&](int lane) {
      int count = 0;
      for (int word = lane * share; word < end_of(lane); ++word)
        count += bits_set_in(masks(pick, word));
      sums.of_lanes[lane] = count;
    });
    team.step([&](int lane) {
      if (lane >= mask_lanes / group) return;
      int count = 0;
      SUNDOG_IMPL_UNROLLED(other, group) count += sums.of_lanes[lane * group + other];
      sums.of_groups[lane] = count;
    });
    team.last_step([&](int lane) {
      int start = 0;
      for (int g = 0; g < lane / group; ++g) start += sums.of_groups[g];
      for (int other = lane / group * group; other < lane; ++other) start += sums.of_lanes[other];
      if (lane == mask_lanes - 1) counts[team.index()] = start + sums.of_lanes[lane];
      for (int word = lane * share; word < end_of(lane); ++word) {
        starts[std::int64_t(team.index()) * masks.word_count + word] = start;
        start += bits_set_in(masks(pick, word));
      }
    });
  }
};

/// A thread for each pick and word.
struct ListRowsKernel {
  MaskTable masks;
  Span<const Pick> picks;
  Span<const int> starts;
  int* lists;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const Pick pick = picks[index / masks.word_count];
    const int word = int(index % masks.word_count);
    const std::uint64_t bits = masks(pick, word);
    if (bits == 0 || pick.rows_at == Pick::none) return;
    list_rows(bits, word, lists + pick.rows_at + starts[index]);
    if (pick.parent == Pick::none) return;
    list_places(bits, masks(picks[pick.parent], word),
                starts[std::int64_t(pick.parent) * masks.word_count + word],
                lists + pick.places_at + starts[index]);
  }
};

}  // namespace Sundog::Impl
