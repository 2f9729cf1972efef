#pragma once

// A box in a kernel's arguments costs no register and no load, so the usual kernels keep it there.
// For a DeviceBox, a first launch copies the kernel to device memory and fills in the box, and the
// second reads all its arguments from there.

#include <impl/call/Sundog_BondedCall.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

#include <cstdint>
#include <new>

namespace Sundog::Impl {

template <class Kernel>
struct StoreWithBox {
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(std::int64_t /*index*/) const {
    auto& call = (new (kernel.call().device_box.kernel) Kernel(kernel))->call();
    call.box =
        decltype(call.box)::of(*call.device_box.facts, call.scale, call.device_box.bond_length);
  }
};

template <class Kernel, class Argument>
struct StoredKernel {
  const Kernel* kernel;

  SUNDOG_IMPL_INLINE void operator()(const Argument& argument) const { (*kernel)(argument); }
};

/// `Kernel::call()` is its BondedCall.
template <class Exec, class Policy, class Kernel>
void launch_with_device_box(const char* label, const Exec& exec, const Policy& policy,
                            const Kernel& kernel) {
  static_assert(sizeof(Kernel) <= DeviceBoxUse::kernel_bytes - 64,
                "Sundog: the functor is too large for a DeviceBox");
  for_range("Sundog::bonded::box", exec, 1, StoreWithBox<Kernel>{kernel});
  Kokkos::parallel_for(label, policy,
                       StoredKernel<Kernel, typename Policy::member_type>{
                           reinterpret_cast<const Kernel*>(kernel.call().device_box.kernel)});
}

}  // namespace Sundog::Impl
