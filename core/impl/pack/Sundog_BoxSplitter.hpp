#pragma once

// Work on strided boxes is split into chunks of similar size, so that one launch can do any number.

#include <impl/field/Sundog_Scalar.hpp>
#include <impl/pack/Sundog_Arrays.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace Sundog::Impl {

inline constexpr int max_chunk_words = 1024;

/// The size of a team on a GPU.
inline constexpr int chunk_lanes = 256;
inline constexpr int words_per_lane = max_chunk_words / chunk_lanes;

struct BoxShape {
  int rank = 0;
  ElementType element;
  FieldIndices extents = {};
};

/// Where a box lies in one of the arrays of a launch, in bytes. Strides may be negative.
struct BoxPlace {
  int array = 0;
  std::int64_t offset = 0;
  FieldIndices strides = {};
  bool is_negated = false;  // the values here have the opposite sign
};

struct WordIndex {
  unsigned i, j, k;

  SUNDOG_IMPL_INLINE std::int64_t times(const std::int64_t (&strides)[3]) const {
    return i * strides[0] + j * strides[1] + k * strides[2];
  }
};

/// Divides the number of any word of a chunk by an extent, with one multiplication.
struct SmallDivisor {
  static constexpr int bits = 20;
  static_assert(max_chunk_words * max_chunk_words <= 1 << bits);

  unsigned reciprocal;

  static SmallDivisor of(int extent) { return {unsigned(divide_up(1 << bits, extent))}; }
  SUNDOG_IMPL_INLINE unsigned quotient(unsigned word) const { return word * reciprocal >> bits; }
};

/// Three nested loops over words, with the first innermost.
struct ChunkShape {
  int extents[3];
  SmallDivisor divisors[2];

  static ChunkShape of(int first, int second, int third) {
    return {{first, second, third}, {SmallDivisor::of(first), SmallDivisor::of(second)}};
  }

  SUNDOG_IMPL_INLINE unsigned words() const { return extents[0] * extents[1] * extents[2]; }

  SUNDOG_IMPL_INLINE WordIndex index_of(unsigned word) const {
    const unsigned line = divisors[0].quotient(word);
    const unsigned plane = divisors[1].quotient(line);
    return {word - line * extents[0], line - plane * extents[1], plane};
  }
};

struct ChunkPlace {
  std::int64_t offset;
  std::int64_t strides[3];
  int array;
  bool is_negated;

  SUNDOG_IMPL_INLINE char* start(const Arrays& arrays) const { return arrays[array] + offset; }
};

using ChunkVisitor = std::function<void(const ChunkShape&, const std::vector<ChunkPlace>&)>;

/// Splits a box that lies in several places alike. The loops follow the memory of the first.
void split_box(const BoxShape& box, int word_bytes, const std::vector<BoxPlace>& places,
               const ChunkVisitor& visit);

}  // namespace Sundog::Impl
