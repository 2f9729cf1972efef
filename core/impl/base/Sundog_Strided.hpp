#pragma once

// Arrays for the places where a Kokkos::View cannot go: files that are compiled without Kokkos,
// tables in device memory, and the arguments of kernels that are short of registers. They check
// their indices whenever Kokkos checks those of Views, and otherwise carry no extents.

#include <Sundog_Config.hpp>
#include <impl/base/Sundog_Inline.hpp>

#include <cstdint>
#include <cstdio>
#include <type_traits>
#include <utility>

#if defined(SUNDOG_IMPL_CHECK_BOUNDS) && !defined(SUNDOG_IMPL_WITHOUT_KOKKOS)
#include <Kokkos_Core.hpp>
#endif

namespace Sundog::Impl {

#ifdef SUNDOG_IMPL_CHECK_BOUNDS
template <int Rank>
class IndexCheck {
 public:
  SUNDOG_IMPL_INLINE void set_extent(int dimension, std::int64_t extent) {
    extents_[dimension] = extent;
  }
  void swap_extents() { std::swap(extents_[0], extents_[1]); }
  SUNDOG_IMPL_INLINE void check(int dimension, std::int64_t index) const {
    if (index >= 0 && index < extents_[dimension]) return;
#if !defined(SUNDOG_IMPL_WITHOUT_KOKKOS)
    Kokkos::abort("Sundog: an index is out of bounds");
#elif defined(__CUDA_ARCH__)
    __trap();
#else
    std::fputs("Sundog: an index is out of bounds\n", stderr);
    __builtin_trap();
#endif
  }

 private:
  std::int64_t extents_[Rank] = {};
};
#else
template <int Rank>
struct IndexCheck {
  SUNDOG_IMPL_INLINE void set_extent(int /*dimension*/, std::int64_t /*extent*/) {}
  void swap_extents() {}
  SUNDOG_IMPL_INLINE void check(int /*dimension*/, std::int64_t /*index*/) const {}
};
#endif

/// Values that follow each other in memory.
template <class T>
class Span : IndexCheck<1> {
 public:
  Span() = default;
  SUNDOG_IMPL_INLINE Span(T* data, std::int64_t size) : data_(data) { this->set_extent(0, size); }

  /// Of a std::vector or a Buffer.
  template <class Container, class = decltype(std::declval<Container&>().size())>
  Span(Container& values) : Span(values.data(), std::int64_t(values.size())) {}

  template <class U, class = std::enable_if_t<std::is_same_v<T, const U>>>
  SUNDOG_IMPL_INLINE Span(const Span<U>& other)
      : IndexCheck<1>(static_cast<const IndexCheck<1>&>(other)), data_(other.data()) {}

  SUNDOG_IMPL_INLINE explicit operator bool() const { return data_ != nullptr; }
  SUNDOG_IMPL_INLINE T* data() const { return data_; }

  template <class Index>
  SUNDOG_IMPL_INLINE T& operator[](Index index) const {
    this->check(0, std::int64_t(index));
    return data_[index];
  }

  template <class Index>
  SUNDOG_IMPL_INLINE Span subspan(Index first, std::int64_t size) const {
    if (size > 0) {
      this->check(0, std::int64_t(first));
      this->check(0, std::int64_t(first) + size - 1);
    }
    return {data_ + first, size};
  }

 private:
  template <class>
  friend class Span;

  T* data_ = nullptr;
};

/// What a View with LayoutStride is: an address, and a stride in values for each dimension.
template <class T, int Rank>
class Strided : IndexCheck<Rank> {
 public:
  Strided() = default;
  SUNDOG_IMPL_INLINE Strided(T* data, const std::int64_t* extents, const std::int64_t* strides)
      : data_(data) {
    for (int d = 0; d < Rank; ++d) {
      this->set_extent(d, extents[d]);
      strides_[d] = strides[d];
    }
  }

  SUNDOG_IMPL_INLINE explicit operator bool() const { return data_ != nullptr; }
  SUNDOG_IMPL_INLINE T* data() const { return data_; }
  SUNDOG_IMPL_INLINE std::int64_t stride(int dimension) const { return strides_[dimension]; }

  /// Of rank 2.
  Strided transposed() const {
    Strided other = *this;
    other.swap_extents();
    std::swap(other.strides_[0], other.strides_[1]);
    return other;
  }

  template <class... Indices>
  SUNDOG_IMPL_INLINE T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank);
    const std::int64_t at[] = {std::int64_t(indices)...};
    std::int64_t offset = 0;
    SUNDOG_IMPL_UNROLLED(d, Rank) {
      this->check(d, at[d]);
      offset += at[d] * strides_[d];
    }
    return data_[offset];
  }

 private:
  T* data_ = nullptr;
  std::int64_t strides_[Rank] = {};
};

/// A caller's table of float or of double, or none.
struct RealTable {
  Strided<float, 2> floats;
  Strided<double, 2> doubles;

  SUNDOG_IMPL_INLINE explicit operator bool() const { return floats || doubles; }
  SUNDOG_IMPL_INLINE double operator()(std::int64_t row, int column) const {
    return floats ? floats(row, column) : doubles(row, column);
  }
};

}  // namespace Sundog::Impl
