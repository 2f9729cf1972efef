#pragma once

namespace Sundog::Impl {

/// Takes a cache line from the core that last read it. The builtin does that only with -mprfchw,
/// though every x86-64 processor at least ignores the instruction.
inline void prefetch_for_writing(const char* address) {
#ifdef __x86_64__
  __asm__("prefetchw %a0" : : "p"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace Sundog::Impl
