#pragma once

// What the kernels for rows are given. Segments say which rows go where, and change with every
// rebuild. Parts say what a row holds, and change with the fields. Neither depends on the other, so
// a rebuild writes only a few dozen segments.

#include <impl/base/Sundog_Share.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/pack/Sundog_BoxSplitter.hpp>

#include <cstdint>
#include <type_traits>

namespace Sundog::Impl {

inline constexpr int max_shifted_fields = 4;

/// A team on a GPU does one part of this many rows.
inline constexpr int rows_per_team = 64;
inline constexpr int max_part_words = 16;

/// Rows that are listed, or that follow each other. A list counts from `first`.
struct RowSpan {
  const int* list = nullptr;
  int first = 0;

  SUNDOG_IMPL_INLINE int operator[](int k) const { return first + (list != nullptr ? list[k] : k); }
};

/// The periods that a copy adds to the first three columns of a shifted field.
struct Periods {
  std::int8_t along[3] = {};

  SUNDOG_IMPL_INLINE explicit operator bool() const {
    return along[0] != 0 || along[1] != 0 || along[2] != 0;
  }

  /// Calls add(step) for one vector at a time, in the order of the axes, so that a row gets the
  /// same bits whether it comes directly or is handed on from rank to rank.
  template <class T, class Add>
  SUNDOG_IMPL_INLINE void for_steps(const double (&vectors)[3][3], int column,
                                    const Add& add) const {
    using Signed = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;
    SUNDOG_IMPL_UNROLLED(axis, 3) {
      const auto step = T(Signed(vectors[axis][column]));
      SUNDOG_IMPL_NO_UNROLL
      for (int n = 0; n < along[axis]; ++n) add(step);
      SUNDOG_IMPL_NO_UNROLL
      for (int n = 0; n > along[axis]; --n) add(-step);
    }
  }
};

/// One end of a link.
struct RowSegment {
  static constexpr int local = -1;

  RowSpan here;   // in the fields
  RowSpan there;  // in the message, or if it is local, in the fields too
  int count;
  int message_rows;                 // or `local`
  std::int64_t outgoing, incoming;  // where the message lies, from the start of the buffer
  int first_team;                   // for one part, among those of its phase
  int first_entry, end_of_pulse;    // among the rows of all owners' segments
  Periods periods;
};

/// Some evenly spaced words of every row of a field. A message holds one field after the other,
/// and within a field one row after the other, whatever the layouts at its two ends.
struct RowPart {
  static constexpr int unshifted = -1;

  std::int64_t offset, row_stride, word_stride;  // in the field, in bytes
  int in_row, message_word_stride;               // likewise in the message
  int row_bytes, bytes_before;                   // of a row: in this field, and in earlier ones
  int array;
  int words, word_bytes;
  SmallDivisor by_words;
  int shift;  // which of the call's
  Scalar scalar;
};

/// One part of the rows at one end of a segment.
struct RowPlace {
  char* start;
  std::int64_t row_stride, word_stride;
  const int* list;

  SUNDOG_IMPL_INLINE static RowPlace in_field(const RowSpan& rows, const RowPart& part,
                                              const Arrays& arrays) {
    return {arrays[part.array] + part.offset + rows.first * part.row_stride, part.row_stride,
            part.word_stride, rows.list};
  }

  SUNDOG_IMPL_INLINE static RowPlace other_end(const RowSegment& segment, const RowPart& part,
                                               const Arrays& arrays, bool packs) {
    if (segment.message_rows == RowSegment::local) return in_field(segment.there, part, arrays);
    const std::int64_t in_message = std::int64_t(segment.message_rows) * part.bytes_before +
                                    std::int64_t(segment.there.first) * part.row_bytes +
                                    part.in_row;
    return {arrays[buffer_array] + (packs ? segment.outgoing : segment.incoming) + in_message,
            part.row_bytes, part.message_word_stride, nullptr};
  }

  template <class T>
  SUNDOG_IMPL_INLINE T& at(int k, int word) const {
    return *reinterpret_cast<T*>(start + (list != nullptr ? list[k] : k) * row_stride +
                                 word * word_stride);
  }
};

/// Chains the entries of a pulse that name the same row, so that the first can add them all.
struct RowEntry {
  static constexpr int none = -1;
  enum Role : int { repeat, first, first_of_all };  // of all that an exchange writes to the row

  int next;
  int segment;
  Role role;
};

struct ShiftVectors {
  double values[3][3] = {};
  const double* on_device = nullptr;  // if given, the nine values are read from here
};

struct RowTables {
  Span<const RowSegment> segments;
  Span<const RowPart> parts;
  Span<const RowEntry> entries;
  ShiftVectors shifts[max_shifted_fields];
};

/// The work of one launch.
struct RowWork {
  enum Kind { pack, unpack, add, replace };

  Kind kind = pack;
  int first_segment = 0, segment_count = 0, part_count = 0;
  int rows = 0, teams_per_part = 0;

  SUNDOG_IMPL_INLINE int team_count() const { return teams_per_part * part_count; }
};

/// Adds to one word of a segment's row all that its pulse brings, if this is the row's first entry.
template <class T>
SUNDOG_IMPL_INLINE void sum_chain(const RowTables& tables, const RowSegment& segment,
                                  const RowPart& part, const Arrays& arrays, bool replaces, int k,
                                  int word) {
  RowEntry entry = tables.entries[segment.first_entry + k];
  T& target = RowPlace::in_field(segment.here, part, arrays).at<T>(k, word);
  T sum = RowPlace::other_end(segment, part, arrays, false).at<T>(k, word);
  if (entry.role == RowEntry::repeat) return;
  if (!replaces || entry.role != RowEntry::first_of_all) sum += target;
  for (int next = entry.next; next != RowEntry::none; next = entry.next) {
    entry = tables.entries[next];
    const RowSegment& later = tables.segments[entry.segment];
    sum += RowPlace::other_end(later, part, arrays, false).at<T>(next - later.first_entry, word);
  }
  target = sum;
}

/// Does a share of the work on the calling thread. Sums without chains add one segment after the
/// other. They are shared out by ranges of the `row_count` rows, which needs rising lists.
void run_rows_on_host(const RowTables& tables, const RowWork& work, const Arrays& arrays,
                      const Share& share, int row_count);

}  // namespace Sundog::Impl
