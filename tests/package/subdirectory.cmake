# add_subdirectory, in an application whose flags would make the kernels slow and wrong.
include("${CMAKE_CURRENT_LIST_DIR}/Steps.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Application.cmake")

add_sundog("${SUNDOG_SOURCE}" "-DKokkosKernels_DIR=${KOKKOS_KERNELS_DIR}"
  -DSUNDOG_ENABLE_MPI=${HAS_MPI} -DCOMPONENT=physics
  -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_CXX_FLAGS=-ffast-math)
foreach(file Sundog_CopyOnHost.cpp Sundog_BondedSimdKernel.cpp Sundog_SweepKernel.cpp)
  expect_last_flag(${file} "^-O" -O3)
  expect_last_flag(${file} "fast-math$" -fno-fast-math)
endforeach()
expect_last_flag(Sundog_BondedSimdKernel.cpp "^-march=" -march=native)
