# Finds what Sundog links to, for its own build and for the installed package alike.
# A target that the application already has is used as it is. Arguments go to find_package.

macro(sundog_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    # No version here: Debian's version file accepts its own major number only.
    find_package(Kokkos ${ARGN})
  endif()
  # Debian's target names an include folder that does not exist.
  if(TARGET trilinos_kokkoscore AND Kokkos_INCLUDE_DIRS)
    set_target_properties(Kokkos::kokkos PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
  endif()
endmacro()

# Sundog uses nothing but its headers, so an installed Sundog does not need it.
macro(sundog_find_kokkos_kernels)
  # An installed Kokkos Kernels would bring a second Kokkos to an application that builds its own.
  get_target_property(sundog_kokkos_is_installed Kokkos::kokkos IMPORTED)
  if(sundog_kokkos_is_installed AND NOT TARGET Kokkos::kokkoskernels AND NOT KokkosKernels_FOUND)
    find_package(KokkosKernels ${ARGN})
  endif()
  set(sundog_has_kokkos_kernels OFF)
  if(TARGET Kokkos::kokkoskernels OR KokkosKernels_FOUND)
    set(sundog_has_kokkos_kernels ON)
  endif()
endmacro()

function(sundog_find_mpi)
  if(NOT TARGET MPI::MPI_CXX)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI 3.0 ${ARGN} COMPONENTS CXX)
  endif()
endfunction()
