#include <Plans.hpp>

#include <cstdint>
#include <string>

namespace Sundog::Python {
namespace {

[[noreturn]] void refuse(const char* name, const std::string& cause) {
  throw Error("sundog", name + (' ' + cause));
}

template <class T, class Space, class Array>
Field view_of(const char* name, const Array& array) {
  auto* data = static_cast<T*>(array.data());
  if (reinterpret_cast<std::uintptr_t>(data) % sizeof(T) != 0) refuse(name, "is not aligned");
  Kokkos::LayoutStride layout;
  for (std::size_t d = 0; d < array.ndim(); ++d) {
    if (array.stride(d) < 0) refuse(name, "has a negative stride");
    layout.dimension[d] = array.shape(d);
    layout.stride[d] = array.stride(d);
  }
  using Memory = typename Space::memory_space;
  using Layout = Kokkos::LayoutStride;
  if (array.ndim() == 1)
    return Kokkos::View<T*, Layout, Memory, Kokkos::MemoryUnmanaged>(data, layout);
  if (array.ndim() == 2)
    return Kokkos::View<T**, Layout, Memory, Kokkos::MemoryUnmanaged>(data, layout);
  return Kokkos::View<T***, Layout, Memory, Kokkos::MemoryUnmanaged>(data, layout);
}

template <class T, class Array>
Field field_in_its_memory(const char* name, const Array& array) {
  using Value = std::conditional_t<std::is_same_v<Array, Input>, const T, T>;
  const int kind = array.device_type();
  if (kind == nb::device::cpu::value || kind == nb::device::cuda_host::value ||
      kind == nb::device::rocm_host::value)
    return view_of<Value, Host>(name, array);
  if (!has_device) refuse(name, "is on a device, but this build's Kokkos has no device back end");
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  if (array.device_id() != Kokkos::device_id()) {
    refuse(name, "is on device " + std::to_string(array.device_id()) + ", but Kokkos uses device " +
                     std::to_string(Kokkos::device_id()) + "; set KOKKOS_DEVICE_ID");
  }
#endif
  return view_of<Value, Device>(name, array);
}

template <class Array>
Field field_of_any(const char* name, const Array& array) {
  if (array.ndim() < 1 || array.ndim() > 3)
    refuse(name, "has " + std::to_string(array.ndim()) + " dimensions; the limits are 1 and 3");
  if (array.dtype() == nb::dtype<double>()) return field_in_its_memory<double>(name, array);
  if (array.dtype() == nb::dtype<float>()) return field_in_its_memory<float>(name, array);
  if (array.dtype() == nb::dtype<int>()) return field_in_its_memory<int>(name, array);
  if (array.dtype() == nb::dtype<std::int64_t>())
    return field_in_its_memory<std::int64_t>(name, array);
  refuse(name, "must hold float64, float32, int32 or int64");
}

}  // namespace

Field field_of(const char* name, const Input& array) { return field_of_any(name, array); }
Field field_of(const char* name, const Output& array) { return field_of_any(name, array); }

}  // namespace Sundog::Python
