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

macro(sundog_find_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels)
    find_package(KokkosKernels REQUIRED)
  endif()
  if(NOT TARGET Sundog::kokkos_kernels)
    add_library(Sundog::kokkos_kernels INTERFACE IMPORTED)
    if(TARGET Kokkos::kokkoskernels)
      target_link_libraries(Sundog::kokkos_kernels INTERFACE Kokkos::kokkoskernels)
    else() # Debian's target would pull in LAPACK, and Sundog uses nothing but headers
      target_include_directories(Sundog::kokkos_kernels INTERFACE ${KokkosKernels_INCLUDE_DIRS})
    endif()
  endif()
endmacro()

macro(sundog_find_mpi)
  if(NOT TARGET MPI::MPI_CXX)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI 3.0 REQUIRED COMPONENTS CXX)
  endif()
endmacro()
