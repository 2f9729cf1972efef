// Rows on a CPU.

#include <impl/rows/Sundog_RowTables.hpp>
#include <impl/simd/Sundog_Prefetch.hpp>

#include <array>
#include <cstring>

namespace Sundog::Impl {
namespace {

/// The lines of a message lie in the cache of the peer that read the last one, so a pack asks for
/// them early.
constexpr std::int64_t line = 64, bytes_ahead = 1024, rows_per_prefetch = 64;

/// Some rows of one segment, in one part.
struct Rows {
  RowPlace source, target;
  int first, end;
  bool fills_message = false;

  Rows from_word(int word) const {
    Rows later = *this;
    later.source.start += word * source.word_stride;
    later.target.start += word * target.word_stride;
    return later;
  }

  bool have_dense_words(const RowPart& part) const {
    return part.words == 1 ||
           (source.word_stride == part.word_bytes && target.word_stride == part.word_bytes);
  }

  /// Calls visit(source row, target row), in a loop of its own for each usual case.
  template <class Visit>
  void for_each(const Visit& visit) const {
    const RowPlace from = source;
    const RowPlace to = target;
    const auto loop = [&](const auto& row_of_source, const auto& row_of_target) {
      for (std::int64_t k = first; k < end;) {
        const std::int64_t last =
            fills_message ? smaller<std::int64_t>(k + rows_per_prefetch, end) : end;
        for (std::int64_t at = k * to.row_stride; fills_message && at < last * to.row_stride;
             at += line)
          prefetch_for_writing(to.start + at + bytes_ahead);
#pragma GCC unroll 4
        for (; k < last; ++k)
          visit(from.start + row_of_source(k) * from.row_stride,
                to.start + row_of_target(k) * to.row_stride);
      }
    };
    const auto in_turn = [](std::int64_t k) { return k; };
    const auto listed = [](const int* list) { return [list](std::int64_t k) { return list[k]; }; };
    if (to.list == nullptr)
      return from.list == nullptr ? loop(in_turn, in_turn) : loop(listed(from.list), in_turn);
    return from.list == nullptr ? loop(in_turn, listed(to.list))
                                : loop(listed(from.list), listed(to.list));
  }
};

template <class T, int Words>
std::array<T, Words> load(const char* row) {
  std::array<T, Words> values;
  for (int w = 0; w < Words; ++w) values[w] = reinterpret_cast<const T*>(row)[w];
  return values;
}

/// The target becomes the source plus addends(target).
template <class T, int Words, class Addends>
void add_words(const Rows& rows, const Addends addends) {
  rows.for_each([addends](const char* in, char* out) {
    const std::array<T, Words> values = load<T, Words>(in);
    const std::array<T, Words> others = addends(out);
    for (int w = 0; w < Words; ++w) reinterpret_cast<T*>(out)[w] = values[w] + others[w];
  });
}

/// Calls visit(rows, first word, a constant number of words) until the part is covered.
template <class Visit>
void for_word_groups(const Rows& rows, const RowPart& part, const Visit& visit) {
  const bool is_dense = rows.have_dense_words(part);
  for (int word = 0; word < part.words;) {
    const int left = is_dense ? part.words - word : 1;
    const auto take = [&](auto count) {
      visit(rows.from_word(word), word, count);
      word += count;
    };
    left >= 4   ? take(std::integral_constant<int, 4>())
    : left == 3 ? take(std::integral_constant<int, 3>())
                : take(std::integral_constant<int, 1>());
  }
}

void copy_run(const char* in, char* out, std::int64_t bytes, bool fills_message) {
  std::int64_t at = 0;
  for (; fills_message && at + line <= bytes; at += line) {
    prefetch_for_writing(out + at + bytes_ahead);
    std::memcpy(out + at, in + at, line);
  }
  std::memcpy(out + at, in + at, bytes - at);
}

void copy(const Rows& rows, const RowPart& part) {
  const std::int64_t bytes = std::int64_t(part.words) * part.word_bytes;
  const auto is_contiguous = [&](const RowPlace& place) {
    return place.list == nullptr && place.row_stride == bytes;
  };
  if (rows.have_dense_words(part) && is_contiguous(rows.source) && is_contiguous(rows.target)) {
    return copy_run(&rows.source.at<char>(rows.first, 0), &rows.target.at<char>(rows.first, 0),
                    (rows.end - rows.first) * bytes, rows.fills_message);
  }
  with_word(part.word_bytes, [&](auto zero) {
    for_word_groups(rows, part, [](const Rows& group, int /*word*/, auto count) {
      constexpr std::size_t group_bytes = count * sizeof(zero);
      group.for_each([](const char* in, char* out) { std::memmove(out, in, group_bytes); });
    });
  });
}

/// Adding a zero step changes at most the sign of a zero, so a column that has one other step
/// needs one addition.
template <class T>
void copy_shifted(const Rows& rows, const RowPart& part, const Periods& periods,
                  const double (&vectors)[3][3]) {
  std::array<T, max_part_words> steps;
  steps.fill(-T(0));
  bool is_one_step = true;
  for (int column = 0; column < smaller(3, part.words); ++column) {
    periods.for_steps<T>(vectors, column, [&](T step) {
      is_one_step = is_one_step && (step == 0 || steps[column] == 0);
      steps[column] += step;
    });
  }
  if (is_one_step) {
    return for_word_groups(rows, part, [&](const Rows& group, int word, auto count) {
      const auto own = load<T, count>(reinterpret_cast<const char*>(&steps[word]));
      add_words<T, count>(group, [own](const char* /*target*/) { return own; });
    });
  }
  copy(rows, part);
  for (int column = 0; column < smaller(3, part.words); ++column) {
    const Rows in_place = Rows{rows.target, rows.target, rows.first, rows.end}.from_word(column);
    periods.for_steps<T>(vectors, column, [&](T step) {
      if (step == 0 && steps[column] != 0) return;
      add_words<T, 1>(in_place, [step](const char* /*target*/) { return std::array<T, 1>{step}; });
    });
  }
}

void run_part(const RowTables& tables, const RowWork& work, const Arrays& arrays,
              const RowSegment& segment, const RowPart& part, int first, int end) {
  const bool packs = work.kind == RowWork::pack;
  const RowPlace here = RowPlace::in_field(segment.here, part, arrays);
  const RowPlace there = RowPlace::other_end(segment, part, arrays, packs);
  const Rows rows = {packs ? here : there, packs ? there : here, first, end,
                     packs && segment.message_rows != RowSegment::local};
  const bool shifts = part.shift != RowPart::unshifted && segment.periods;
  if (work.kind < RowWork::add && !shifts) return copy(rows, part);
  part.scalar.with_type([&](auto zero) {
    using T = decltype(zero);
    if (packs)
      return copy_shifted<T>(rows, part, segment.periods, tables.shifts[part.shift].values);
    if (!tables.entries) {
      return for_word_groups(rows, part, [](const Rows& group, int /*word*/, auto count) {
        constexpr int words = count;
        add_words<T, words>(group, [](const char* target) { return load<T, words>(target); });
      });
    }
    for (int k = first; k < end; ++k) {
      for (int word = 0; word < part.words; ++word)
        sum_chain<T>(tables, segment, part, arrays, work.kind == RowWork::replace, k, word);
    }
  });
}

/// The first of a segment's rising rows that is `row` or more.
int first_from(const RowSegment& segment, int row) {
  int low = 0;
  for (int high = segment.count; low < high;) {
    const int middle = low + (high - low) / 2;
    (segment.here[middle] < row ? low : high) = segment.here[middle] < row ? middle + 1 : middle;
  }
  return low;
}

}  // namespace

void run_rows_on_host(const RowTables& tables, const RowWork& work, const Arrays& arrays,
                      const Share& share, int row_count) {
  constexpr int rows_in_cache = 1024;
  const bool by_target = work.kind == RowWork::add && !tables.entries && share.count > 1;
  int before = 0;
  for (int s = 0; s < work.segment_count; ++s) {
    const RowSegment& segment = tables.segments[work.first_segment + s];
    int first = by_target ? first_from(segment, share.begin_of(row_count))
                          : larger(0, share.begin_of(work.rows) - before);
    const int end = by_target ? first_from(segment, share.end_of(row_count))
                              : smaller(segment.count, share.end_of(work.rows) - before);
    before += segment.count;
    while (first < end) {
      const int count = smaller(rows_in_cache, end - first);
      for (int p = 0; p < work.part_count; ++p)
        run_part(tables, work, arrays, segment, tables.parts[p], first, first + count);
      first += count;
    }
  }
}

}  // namespace Sundog::Impl
