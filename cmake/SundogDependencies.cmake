# Finds what Sundog links to, for its own build and for the installed package alike.
# A target that the application already has is used as it is.

macro(sundog_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    # No version here: Debian's version file accepts its own major number only.
    find_package(Kokkos REQUIRED)
    if(Kokkos_VERSION VERSION_LESS 3.4)
      message(FATAL_ERROR "Sundog needs Kokkos 3.4.01 or later, but found ${Kokkos_VERSION}")
    endif()
    if(TARGET trilinos_kokkoscore) # Debian's target names an include folder that does not exist
      set_target_properties(Kokkos::kokkos PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
    endif()
  endif()
endmacro()

# sundog_find_kokkos_kernels(QUIET|REQUIRED). Sundog uses nothing but its headers, so an installed
# Sundog does not need it.
macro(sundog_find_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels AND NOT KokkosKernels_FOUND)
    find_package(KokkosKernels ${ARGN})
  endif()
  set(sundog_has_kokkos_kernels OFF)
  if(TARGET Kokkos::kokkoskernels OR KokkosKernels_FOUND)
    set(sundog_has_kokkos_kernels ON)
  endif()
endmacro()

macro(sundog_find_mpi)
  if(NOT TARGET MPI::MPI_CXX)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI 3.0 REQUIRED COMPONENTS CXX)
  endif()
endmacro()
