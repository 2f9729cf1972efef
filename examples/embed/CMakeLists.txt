# An application of its own. It takes an installed Sundog, or with -DSUNDOG_SOURCE a folder or a git
# URL to build it from. Either way Sundog uses the application's Kokkos.
cmake_minimum_required(VERSION 3.22)
project(Embed LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

if(NOT TARGET Sundog::core)
  find_package(Kokkos REQUIRED)
  if(NOT SUNDOG_SOURCE)
    find_package(Sundog 0.1 REQUIRED COMPONENTS comm bonded grid)
  elseif(IS_DIRECTORY "${SUNDOG_SOURCE}")
    add_subdirectory("${SUNDOG_SOURCE}" sundog)
  else()
    include(FetchContent)
    FetchContent_Declare(Sundog GIT_REPOSITORY "${SUNDOG_SOURCE}" GIT_TAG main)
    FetchContent_MakeAvailable(Sundog)
  endif()
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE Sundog::comm Sundog::bonded Sundog::grid MPI::MPI_CXX)

add_test(NAME embed COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS}
  $<TARGET_FILE:embed> ${MPIEXEC_POSTFLAGS})
# Open MPI wants permission to run as root, and with more ranks than cores.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
set_tests_properties(embed PROPERTIES ENVIRONMENT "${environment}" PROCESSORS 3)
