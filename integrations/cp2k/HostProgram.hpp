#pragma once

#include <dlfcn.h>

namespace Sundog::Cp2k {

/// CP2K's own function of this name, or null if the library was opened without a CP2K behind it.
template <class Function>
Function* own_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// They differ only in the arguments of grid_library_print_stats.
enum class Interface { before_2026, since_2026 };

/// That of the CP2K behind the library, or the latest if there is none. Throws if it is unknown.
Interface host_interface();

/// The device that a CP2K with GPU support has chosen for this rank, or -1.
int chosen_device();

}  // namespace Sundog::Cp2k
