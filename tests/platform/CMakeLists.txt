# Tests of what every plan owes to the GPU and to Kokkos.

# The grid's teams are wider on AMD GPUs.
foreach(name launch_bounds launch_bounds_wide)
  sundog_add_test_program(${name} LaunchBoundsTest.cpp)
  add_test(NAME platform.${name} COMMAND sundog_test_${name})
endforeach()
target_compile_definitions(sundog_test_launch_bounds_wide PRIVATE SUNDOG_IMPL_WIDE_TEAMS)

sundog_add_test_program(instance InstanceTest.cpp)
add_executable(sundog_test_finalize FinalizeTest.cpp)
sundog_set_compile_options(sundog_test_finalize)
target_compile_options(sundog_test_finalize PRIVATE -O0)
target_include_directories(sundog_test_finalize PRIVATE ..)
target_link_libraries(sundog_test_finalize PRIVATE sundog_harness)
if(SUNDOG_ENABLE_MPI)
  sundog_add_mpi_test(platform.instance 2 sundog_test_instance --mpi)
  sundog_add_mpi_test(platform.finalize 2 sundog_test_finalize)
else()
  add_test(NAME platform.instance COMMAND sundog_test_instance)
  add_test(NAME platform.finalize COMMAND sundog_test_finalize)
endif()
