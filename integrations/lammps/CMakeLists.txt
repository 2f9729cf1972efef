# The plugin takes LAMMPS's and MPI's symbols from the program that loads it, so it needs only their
# headers. LAMMPS's own CMake package would bring this build's MPI, which need not be LAMMPS's.
find_path(LAMMPS_INCLUDE_DIR lammps.h HINTS ${LAMMPS_ROOT} ENV LAMMPS_ROOT
  PATH_SUFFIXES include/lammps src)
if(NOT LAMMPS_INCLUDE_DIR)
  message(FATAL_ERROR "SUNDOG_BUILD_LAMMPS needs lammps.h. Name LAMMPS's folder in LAMMPS_ROOT.")
endif()
if(NOT LAMMPS_MPI_INCLUDE_DIR)
  sundog_find_mpi()
  set(LAMMPS_MPI_INCLUDE_DIR ${MPI_CXX_INCLUDE_DIRS})
endif()
if(NOT LAMMPS_MPI_INCLUDE_DIR AND NOT TARGET MPI::MPI_CXX)
  message(FATAL_ERROR "Name the folder of the mpi.h that LAMMPS used in LAMMPS_MPI_INCLUDE_DIR.")
endif()
set(LAMMPS_SIZES smallbig CACHE STRING "As LAMMPS was built: smallbig or bigbig")
string(TOUPPER "LAMMPS_${LAMMPS_SIZES}" sizes)

# It stays loaded because it stops Kokkos at exit.
add_library(sundog_lammps MODULE Forces.cpp)
sundog_set_compile_options(sundog_lammps)
set_target_properties(sundog_lammps PROPERTIES PREFIX "" OUTPUT_NAME sundogplugin)
sundog_add_host_sources(lammps Coefficients.cpp Plugin.cpp)
target_include_directories(sundog_lammps PRIVATE ..)
target_include_directories(sundog_lammps_host PRIVATE .. ../../physics/bonded)
target_include_directories(sundog_lammps_host SYSTEM PRIVATE
  "${LAMMPS_INCLUDE_DIR}" ${LAMMPS_MPI_INCLUDE_DIR})
target_compile_definitions(sundog_lammps_host PRIVATE ${sizes} MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
target_link_libraries(sundog_lammps PRIVATE Sundog::bonded)
target_link_options(sundog_lammps PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")
install(TARGETS sundog_lammps LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
