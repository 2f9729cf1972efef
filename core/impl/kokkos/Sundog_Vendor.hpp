#pragma once

#include <Kokkos_Macros.hpp>

// The runtimes of CUDA and HIP differ in little but their prefix.
#if defined(KOKKOS_ENABLE_CUDA)
#define SUNDOG_IMPL_VENDOR(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define SUNDOG_IMPL_VENDOR(name) hip##name
#endif
