#pragma once

// Device memory that is handed to MPI. Kokkos may take its own from the stream-ordered pool of CUDA
// or HIP, which Cray MPICH and UCX cannot share between processes.

#include <impl/base/Sundog_Require.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_Vendor.hpp>

#include <cstddef>

namespace Sundog::Impl {

template <class Exec>
class DeviceMessageBuffer : public Buffer<char, Exec> {
 public:
  using Buffer<char, Exec>::Buffer;
};

#ifdef SUNDOG_IMPL_VENDOR

template <>
class DeviceMessageBuffer<Kokkos::DefaultExecutionSpace> {
  using Exec = Kokkos::DefaultExecutionSpace;

 public:
  explicit DeviceMessageBuffer(const char* label) : label_(label) {}
  ~DeviceMessageBuffer() { release(); }
  DeviceMessageBuffer(const DeviceMessageBuffer&) = delete;
  DeviceMessageBuffer& operator=(const DeviceMessageBuffer&) = delete;

  char* data() const { return static_cast<char*>(data_); }

  /// As Buffer::resize.
  void resize(const Exec& exec, std::size_t bytes) {
    if (bytes <= capacity_) return;
    if (capacity_ > 0) {
      fence(exec, "Sundog::DeviceMessageBuffer (old storage is idle before it is freed)");
      bytes += bytes / 8;
    }
    release();
    auto status = SUNDOG_IMPL_VENDOR(SetDevice)(exec.SUNDOG_IMPL_VENDOR(_device)());
    if (status == SUNDOG_IMPL_VENDOR(Success)) status = SUNDOG_IMPL_VENDOR(Malloc)(&data_, bytes);
    if (status != SUNDOG_IMPL_VENDOR(Success)) {
      (void)SUNDOG_IMPL_VENDOR(GetLastError)();  // or the next launch would report it
      fail("a buffer of ", bytes, " bytes could not be allocated on the device: ",
           SUNDOG_IMPL_VENDOR(GetErrorString)(status));
    }
    capacity_ = bytes;
    Kokkos::Tools::allocateData(space(), label_, data_, capacity_);
  }

 private:
  static Kokkos::Tools::SpaceHandle space() {
    return Kokkos::Tools::make_space_handle(Exec::memory_space::name());
  }

  void release() {
    if (capacity_ == 0) return;
    Kokkos::Tools::deallocateData(space(), label_, data_, capacity_);
    (void)SUNDOG_IMPL_VENDOR(Free)(data_);
    data_ = nullptr;
    capacity_ = 0;
  }

  const char* label_;
  void* data_ = nullptr;
  std::size_t capacity_ = 0;
};

#endif

}  // namespace Sundog::Impl
