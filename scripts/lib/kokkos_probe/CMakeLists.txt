# Builds only if the Kokkos that CMake finds is parallel and can go into a shared library.
cmake_minimum_required(VERSION 3.22)
project(KokkosProbe CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Kokkos REQUIRED)
list(REMOVE_ITEM Kokkos_DEVICES SERIAL)
if(NOT Kokkos_DEVICES)
  message(FATAL_ERROR "This Kokkos has no parallel back end")
endif()
find_package(KokkosKernels REQUIRED)

file(WRITE "${CMAKE_BINARY_DIR}/probe.cpp"
  "#include <Kokkos_Core.hpp>\nvoid probe() { Kokkos::initialize(); }\n")
add_library(probe SHARED "${CMAKE_BINARY_DIR}/probe.cpp")
target_link_libraries(probe PRIVATE Kokkos::kokkos)
