#pragma once

#include <Kokkos_Core.hpp>

#include <vector>

namespace Sundog::Test {

using Exec = Kokkos::DefaultExecutionSpace;
using HostExec = Kokkos::DefaultHostExecutionSpace;

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& values) {
  Kokkos::View<T*> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class T>
std::vector<T> to_host(const Kokkos::View<T*>& view) {
  std::vector<T> values(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), view);
  return values;
}

/// A View of any strides over flat storage. The layout alternates extents and strides.
template <class Data, class T, class... Layout>
Kokkos::View<Data, Kokkos::LayoutStride> strided(const Kokkos::View<T*>& storage,
                                                 Layout... layout) {
  return Kokkos::View<Data, Kokkos::LayoutStride>(storage.data(), Kokkos::LayoutStride(layout...));
}

}  // namespace Sundog::Test
