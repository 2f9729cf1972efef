// The task-list part of CP2K's C interface. As in CP2K, an error ends the program.

#include <cp2k/HostProgram.hpp>
#include <cp2k/Library.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string_view>
#include <utility>

namespace Sundog::Cp2k {
namespace {

std::mutex guard;
Library* library = nullptr;
Interface interface = Interface::since_2026;
bool has_stopped = false;

/// Kokkos cannot start twice, so it outlasts grid_library_finalize.
void stop_at_exit() {
  const char* setting = std::getenv("SUNDOG_CP2K_REPORT");
  if (setting != nullptr && std::string_view(setting) == "1")
    std::fprintf(stderr, "%s\n", library->report().c_str());
  has_stopped = true;
  if (!guard.try_lock()) return;  // another thread is within a call
  delete std::exchange(library, nullptr);
  stop_kokkos();
  guard.unlock();
}

template <class Work>
void serve(const char* function, const Work& work) {
  try {
    const std::lock_guard lock(guard);
    if (has_stopped) return;
    if (library == nullptr) {
      interface = host_interface();
      start_kokkos(chosen_device());
      library = new Library;
      std::atexit(stop_at_exit);
    }
    work(*library);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sundog: %s: %s\n", function, Sundog::Impl::cause_of(error));
    std::abort();
  }
}

/// CP2K's single products still need its own library to be set up.
template <class... Arguments>
void pass_on(const char* function, Arguments... arguments) {
  if (auto* own = own_function<void(Arguments...)>(function)) own(arguments...);
}

}  // namespace

using Impl::Cp2kBasis;

extern "C" {

void grid_library_init() {
  serve(__func__, [](Library&) {});
  pass_on(__func__);
}

void grid_library_finalize() { pass_on(__func__); }

void grid_library_set_config(int backend, bool validate, bool apply_cutoff) {
  serve(__func__, [&](Library& all) { all.configure(backend, validate); });
  pass_on(__func__, backend, validate, apply_cutoff);
}

/// The arguments are (comm, print, unit), or (sum, comm, print, unit) before 2026. Each travels in
/// a register of its own, whether it is an integer or a pointer.
void grid_library_print_stats(void* first, void* second, void* third, void* fourth) {
  pass_on(__func__, first, second, third, fourth);
  serve(__func__, [&](Library& all) {
    const auto integer = [](void* word) { return int(reinterpret_cast<std::intptr_t>(word)); };
    const std::string line = " Task lists of this rank, " + all.report() + '\n';
    if (interface == Interface::before_2026) {
      reinterpret_cast<void (*)(const char*, int)>(third)(line.c_str(), integer(fourth));
    } else {
      reinterpret_cast<void (*)(const char*, int, int)>(second)(line.c_str(), int(line.size()),
                                                                integer(third));
    }
  });
}

void offload_create_buffer(int length, OffloadBuffer** buffer) {
  serve(__func__, [&](Library& all) { all.create_buffer(length, *buffer); });
}

void offload_free_buffer(OffloadBuffer* buffer) {
  serve(__func__, [&](Library& all) { all.free_buffer(buffer); });
}

void grid_create_basis_set(int nset, int nsgf, int maxco, int maxpgf, const int* lmin,
                           const int* lmax, const int* npgf, const int* nsgf_set,
                           const int* first_sgf, const double* sphi, const double* zet,
                           const Cp2kBasis** basis) {
  serve(__func__, [&](Library& all) {
    *basis = all.create_basis(
        {nset, nsgf, maxco, maxpgf, lmin, lmax, npgf, nsgf_set, first_sgf, sphi, zet});
  });
}

void grid_free_basis_set(const Cp2kBasis* basis) {
  serve(__func__, [&](Library& all) { all.free_basis(basis); });
}

void grid_create_task_list(bool orthorhombic, int ntasks, int nlevels, int natoms, int nkinds,
                           int nblocks, const int* block_offsets, const double* atom_positions,
                           const int* atom_kinds, const Cp2kBasis* const* basis_sets,
                           const int* level, const int* iatom, const int* jatom, const int* iset,
                           const int* jset, const int* ipgf, const int* jpgf,
                           const int* border_mask, const int* block_num, const double* radius,
                           const double* rab, const int* npts_global, const int* npts_local,
                           const int* shift_local, const int* border_width, const double* dh,
                           const double* dh_inv, void** list) {
  serve(__func__, [&](Library& all) {
    all.create_list(
        {orthorhombic, ntasks,       nlevels,   natoms, nblocks, block_offsets, atom_positions,
         atom_kinds,   level,        iatom,     jatom,  iset,    jset,          ipgf,
         jpgf,         border_mask,  block_num, radius, rab,     npts_global,   npts_local,
         shift_local,  border_width, dh,        dh_inv},
        nkinds, basis_sets, *list);
  });
}

void grid_free_task_list(void* list) {
  serve(__func__, [&](Library& all) { all.free_list(list); });
}

void grid_collocate_task_list(const void* list, int func, int nlevels, const int* npts_local,
                              const OffloadBuffer* pab, OffloadBuffer* const* grids) {
  serve(__func__,
        [&](Library& all) { all.collocate(list, func, nlevels, npts_local, pab, grids); });
}

void grid_integrate_task_list(const void* list, bool compute_tau, int natoms, int nlevels,
                              const int* npts_local, const OffloadBuffer* pab,
                              const OffloadBuffer* const* grids, OffloadBuffer* hab, double* forces,
                              double* virial) {
  serve(__func__, [&](Library& all) {
    all.integrate(list, natoms, nlevels, npts_local,
                  {compute_tau, pab, grids, hab, forces, virial});
  });
}

}  // extern "C"
}  // namespace Sundog::Cp2k
