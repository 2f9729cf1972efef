# An application with a Kokkos of its own, to which SUNDOG_SOURCE, a folder or a git URL, adds Sundog.
cmake_minimum_required(VERSION 3.22)
project(Application CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
enable_testing()

include(../../../cmake/SundogDependencies.cmake) # for its repair of Debian's Kokkos
sundog_find_kokkos(REQUIRED)
sundog_find_kokkos_kernels(QUIET)
set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON) # a second search would now fail

if(IS_DIRECTORY "${SUNDOG_SOURCE}")
  add_subdirectory("${SUNDOG_SOURCE}" sundog)
elseif(SUNDOG_SOURCE)
  include(FetchContent)
  FetchContent_Declare(Sundog GIT_REPOSITORY "${SUNDOG_SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(Sundog)
endif()

add_executable(pack pack.cpp)
target_compile_features(pack PRIVATE cxx_std_17)
target_link_libraries(pack PRIVATE Kokkos::kokkos)
if(SUNDOG_SOURCE)
  target_link_libraries(pack PRIVATE Sundog::${COMPONENT})
endif()
add_test(NAME pack COMMAND pack)
