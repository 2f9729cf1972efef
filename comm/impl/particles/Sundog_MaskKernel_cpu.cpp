// The tests of positions, and the lists that follow from them, on a CPU.

#include <impl/particles/Sundog_MaskTable.hpp>
#include <impl/simd/Sundog_Simd.hpp>

#include <cstdint>

#ifdef __AVX__
#include <immintrin.h>
#endif

namespace Sundog::Impl {
namespace {

constexpr int lanes = simd_lanes<double>;

/// A bit for each lane in which a < b.
SUNDOG_IMPL_INLINE unsigned lanes_below(Simd<double> a, Simd<double> b) {
#if defined(__AVX512F__)
  return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
#elif defined(__AVX__)
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
#else
  unsigned bits = 0;
  SUNDOG_IMPL_UNROLLED(lane, lanes) bits |= unsigned(a[lane] < b[lane]) << lane;
  return bits;
#endif
}

/// The fractional coordinates of the rows of one word.
struct Fractions {
  alignas(simd_bytes) double along[3][rows_per_word] = {};

  /// The normals form a triangular matrix.
  template <class Position>
  SUNDOG_IMPL_INLINE void set(const CellTests& tests, int count, const Position& position) {
    const auto& [a, b, c] = tests.axes;
    for (int row = 0; row < count; ++row) {
      const double x = position(row, 0) - tests.origin[0];
      const double y = position(row, 1) - tests.origin[1];
      const double z = position(row, 2) - tests.origin[2];
      along[0][row] = a.normal[0] * x + a.normal[1] * y + a.normal[2] * z;
      along[1][row] = b.normal[1] * y + b.normal[2] * z;
      along[2][row] = c.normal[2] * z;
    }
  }

  template <class Test>
  SUNDOG_IMPL_INLINE std::uint64_t where(int axis, const Test& test) const {
    std::uint64_t bits = 0;
    SUNDOG_IMPL_UNROLLED(v, rows_per_word / lanes) {
      bits |= std::uint64_t(test(load_unaligned<Simd<double>>(&along[axis][v * lanes])))
              << v * lanes;
    }
    return bits;
  }

  SUNDOG_IMPL_INLINE std::uint64_t below(int axis, double bound) const {
    return where(axis, [=](Simd<double> f) { return lanes_below(f, Simd<double>{} + bound); });
  }

  SUNDOG_IMPL_INLINE std::uint64_t above(int axis, double bound) const {
    return where(axis, [=](Simd<double> f) { return lanes_below(Simd<double>{} + bound, f); });
  }

  /// A position that is not a number is outside.
  SUNDOG_IMPL_INLINE std::uint64_t outside(const CellTests& tests) const {
    std::uint64_t inside = ~std::uint64_t(0);
    SUNDOG_IMPL_UNROLLED(axis, 3) {
      const Simd<double> lowest = Simd<double>{} + tests.axes[axis].lowest;
      const Simd<double> highest = Simd<double>{} + tests.axes[axis].highest;
      inside &= where(
          axis, [=](Simd<double> f) { return lanes_below(lowest, f) & lanes_below(f, highest); });
    }
    return ~inside;
  }
};

/// Strides that are not zero are known to the compiler, which then loads whole vectors.
template <int RowStride, class Real>
void test_rows(const CellTests tests, const Strided<Real, 2>& positions, int row_count,
               const MaskTable masks, int first, int end) {
  const std::int64_t row_stride = RowStride > 0 ? RowStride : positions.stride(0);
  const std::int64_t column_stride = RowStride > 1 ? 1 : positions.stride(1);
  Fractions fractions;
  for (int word = first; word < end; ++word) {
    const Real* const start = &positions(word * rows_per_word, 0);
    const auto position = [&](int row, int c) {
      return start[row * row_stride + c * column_stride];
    };
    const int count = row_count - word * rows_per_word;
    count >= rows_per_word ? fractions.set(tests, rows_per_word, position)
                           : fractions.set(tests, count, position);
    const std::uint64_t rows = ~std::uint64_t(0) >> larger(0, rows_per_word - count);
    int test = CellTests::outside;
    masks(test++, word) = rows & fractions.outside(tests);
    SUNDOG_IMPL_UNROLLED(a, 3) {
      const CellAxis& axis = tests.axes[a];
      for (int step = 0; step < axis.below; ++step)
        masks(test++, word) = rows & fractions.below(a, axis.needed_below[step]);
      for (int step = 0; step < axis.above; ++step)
        masks(test++, word) = rows & fractions.above(a, axis.needed_above[step]);
    }
  }
}

}  // namespace

void test_rows_on_host(const CellTests& tests, const RealTable& positions, int row_count,
                       const MaskTable& masks, int first, int end) {
  const auto run = [&](const auto& table) {
    const std::int64_t stride = table.stride(0);
    if (stride == 1) return test_rows<1>(tests, table, row_count, masks, first, end);
    if (stride == 3 && table.stride(1) == 1)
      return test_rows<3>(tests, table, row_count, masks, first, end);
    if (stride == 4 && table.stride(1) == 1)
      return test_rows<4>(tests, table, row_count, masks, first, end);
    test_rows<0>(tests, table, row_count, masks, first, end);
  };
  positions.floats ? run(positions.floats) : run(positions.doubles);
}

int count_rows_on_host(const MaskTable& masks, const Pick& pick, int first, int end) {
  std::int64_t count = 0;
  for (int word = first; word < end; ++word) count += bits_set_in(masks(pick, word));
  return int(count);
}

void list_rows_on_host(const MaskTable& masks, Span<const Pick> picks, int pick,
                       Span<const int> starts, int* lists, int first, int end) {
  const Pick own = picks[pick];
  int* rows = lists + own.rows_at + starts[pick];
  if (own.parent == Pick::none) {
    for (int word = first; word < end; ++word) rows = list_rows(masks(own, word), word, rows);
    return;
  }
  const Pick parent = picks[own.parent];
  int* places = lists + own.places_at + starts[pick];
  for (int word = first, parent_start = starts[own.parent]; word < end; ++word) {
    const std::uint64_t bits = masks(own, word);
    const std::uint64_t parent_bits = masks(parent, word);
    if (bits != 0) {
      rows = list_rows(bits, word, rows);
      places = list_places(bits, parent_bits, parent_start, places);
    }
    parent_start += bits_set_in(parent_bits);
  }
}

}  // namespace Sundog::Impl
