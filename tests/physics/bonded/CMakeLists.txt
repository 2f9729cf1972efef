sundog_add_test_program(bonded
  BondedExtremesTest.cpp
  BondedKernelTest.cpp
  BondedPlanTest.cpp
  BondedReferenceTest.cpp
  DirectBondedPlanTest.cpp
  DomainBondedPlanTest.cpp
  GromacsFilesTest.cpp
  GromacsInputsTest.cpp
  LongListsTest.cpp
  VirtualSitePlanTest.cpp
  GpuKernelOnHost.cpp)
set_source_files_properties(GpuKernelOnHost.cpp PROPERTIES COMPILE_OPTIONS -O1)
add_test(NAME bonded COMMAND sundog_test_bonded)
add_test(NAME bonded.threads COMMAND sundog_test_bonded --gtest_filter=LongLists*:*ManyThreads)
set_property(TEST bonded.threads PROPERTY ENVIRONMENT OMP_NUM_THREADS=5 OMP_WAIT_POLICY=passive)

sundog_add_test_program(bonded_fast_math FastMathTest.cpp)
if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  target_compile_options(sundog_test_bonded_fast_math PRIVATE --use_fast_math)
endif()
target_compile_options(sundog_test_bonded_fast_math PRIVATE -O3 -ffast-math)
target_link_options(sundog_test_bonded_fast_math PRIVATE -ffast-math)
add_test(NAME bonded.fast_math COMMAND sundog_test_bonded_fast_math)
