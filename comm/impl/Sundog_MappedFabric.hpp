#pragma once

#include <impl/Sundog_Protocol.hpp>

#include <chrono>
#include <cstdint>
#include <thread>

#ifdef __CUDACC__
#include <cuda/atomic>
#endif

namespace Sundog::Impl {

/// Reaches peers whose memory is mapped here, from the host or from a CUDA kernel. The pack has
/// stored the message there already, so a put is only its signal.
struct MappedFabric {
#ifdef __CUDA_ARCH__
  using PeerWord = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_system>;
  using Counter = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

  __device__ std::uint64_t acquire(std::uint64_t& word) const {
    return PeerWord(word).load(cuda::memory_order_acquire);
  }
  __device__ void release(std::uint64_t& word, std::uint64_t value) const {
    PeerWord(word).store(value, cuda::memory_order_release);
  }
  __device__ unsigned acquire(unsigned& counter) const {
    return Counter(counter).load(cuda::memory_order_acquire);
  }
  __device__ unsigned count_up(unsigned& counter) const {
    return Counter(counter).fetch_add(1, cuda::memory_order_acq_rel);
  }
  __device__ unsigned draw(unsigned& counter) const {
    return Counter(counter).fetch_add(1, cuda::memory_order_relaxed);
  }
  __device__ void set(unsigned& counter, unsigned value) const {
    Counter(counter).store(value, cuda::memory_order_relaxed);
  }
  __device__ double seconds() const {
    std::uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return 1e-9 * double(nanoseconds);
  }
  __device__ void pause() const {}
#else
  template <class Word>
  Word acquire(Word& word) const {
    return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
  }
  void release(std::uint64_t& word, std::uint64_t value) const {
    __atomic_store_n(&word, value, __ATOMIC_RELEASE);
  }
  unsigned count_up(unsigned& counter) const {
    return __atomic_fetch_add(&counter, 1, __ATOMIC_ACQ_REL);
  }
  unsigned draw(unsigned& counter) const {
    return __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
  }
  void set(unsigned& counter, unsigned value) const {
    __atomic_store_n(&counter, value, __ATOMIC_RELAXED);
  }
  double seconds() const {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
  }
  void pause() const { std::this_thread::yield(); }
#endif

  SUNDOG_IMPL_INLINE void signal(const Route& /*route*/, std::uint64_t& word,
                                 std::uint64_t value) const {
    release(word, value);
  }
  SUNDOG_IMPL_INLINE void put_and_signal(const Route& route, std::uint64_t value) const {
    release(route.there->arrived, value);
  }
};

}  // namespace Sundog::Impl
