#pragma once

#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace Sundog::Impl {

/// Queues a copy between spaces. As bytes, all types share one instantiation.
template <class To, class From, class Exec>
void copy_bytes(const Exec& exec, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  Kokkos::deep_copy(exec, ValuesIn<char, To>(static_cast<char*>(to), bytes),
                    ValuesIn<const char, From>(static_cast<const char*>(from), bytes));
}

/// Queues the copy of an object to the host.
template <class Exec, class T>
void start_to_fetch(const Exec& exec, const T& on_device, T& on_host) {
  copy_bytes<Kokkos::HostSpace, Exec>(exec, &on_host, &on_device, sizeof(T));
}

template <class Exec>
void clear_bytes(const Exec& exec, void* on_device, std::size_t bytes) {
  Kokkos::deep_copy(exec, ValuesIn<char, Exec>(static_cast<char*>(on_device), bytes), char(0));
}

/// An uninitialised array, in an execution or a memory space, that keeps its capacity. Growing it
/// discards the contents. It stores bytes, so that all element types share one set of View
/// instantiations.
template <class T, class Space>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);
  using Bytes = Kokkos::View<char*, typename Space::memory_space>;

 public:
  explicit Buffer(const char* label) : label_(label) {}

  T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return bytes_.size() / sizeof(T); }
  UnmanagedView<T*> view() const { return UnmanagedView<T*>(data(), size_); }

  /// Growing waits for `exec`, where earlier kernels may still use the old storage.
  template <class Exec>
  void resize(const Exec& exec, std::size_t size) {
    std::size_t needed = size * sizeof(T);
    if (needed > bytes_.size()) {
      if (bytes_.size() > 0) {
        fence(exec, "Sundog::Buffer (old storage is idle before it is freed)");
        needed += needed / 8;  // what grew once is likely to grow again
      }
      size_ = 0;
      bytes_ = Bytes();
      bytes_ = Bytes(Kokkos::view_alloc(std::string(label_), Kokkos::WithoutInitializing), needed);
    }
    size_ = size;
  }

  /// Likewise, for a size that changes a little with each call. Returns whether it has allocated.
  template <class Exec>
  bool resize_with_room(const Exec& exec, std::size_t size) {
    const bool grows = size * sizeof(T) > bytes_.size();
    if (grows) resize(exec, size + size / 4 + 64);
    size_ = size;
    return grows;
  }

  template <class Exec>
  void set_to_zero(const Exec& exec) {
    // Not as bytes, which a host fills one by one.
    if (size_ > 0) Kokkos::deep_copy(exec, ValuesIn<T, Space>(data(), size_), T(0));
  }

  /// Queues the copy. `values` must stay as they are until `exec` has done it.
  template <class Exec>
  void assign_async(const Exec& exec, const T* values, std::size_t size) {
    resize(exec, size);
    copy_bytes<Space, Kokkos::HostSpace>(exec, data(), values, size * sizeof(T));
  }

  template <class Exec>
  void assign(const Exec& exec, const std::vector<T>& values) {
    assign_async(exec, values.data(), values.size());
    if (!values.empty()) fence(exec, "Sundog::Buffer (the upload ends before its source is freed)");
  }

  template <class Exec>
  std::vector<T> to_host(const Exec& exec) const {
    std::vector<T> values(size_);
    copy_bytes<Kokkos::HostSpace, Space>(exec, values.data(), data(), size_ * sizeof(T));
    fence(exec, "Sundog::Buffer (the host reads the values)");
    return values;
  }

 private:
  const char* label_;
  Bytes bytes_;
  std::size_t size_ = 0;
};

}  // namespace Sundog::Impl
