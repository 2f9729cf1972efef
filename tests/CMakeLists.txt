find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(sundog_test_support STATIC support/main.cpp support/ToolHooks.cpp)
sundog_set_compile_options(sundog_test_support)
target_include_directories(sundog_test_support PUBLIC .)
target_compile_definitions(sundog_test_support PUBLIC SUNDOG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sundog_test_support PUBLIC sundog_support GTest::gtest GTest::gmock)

function(sundog_add_test_program name)
  add_executable(sundog_test_${name} ${ARGN})
  sundog_set_compile_options(sundog_test_${name})
  target_link_libraries(sundog_test_${name} PRIVATE sundog_test_support)
endfunction()

sundog_add_test_program(core
  core/BoxTest.cpp core/CopyTest.cpp core/PackerTest.cpp core/QueueTest.cpp core/TextTest.cpp)
sundog_add_test_program(bonded
  physics/bonded/BondedKernelTest.cpp
  physics/bonded/BondedPlanTest.cpp
  physics/bonded/BondedReferenceTest.cpp
  physics/bonded/DirectBondedPlanTest.cpp
  physics/bonded/GromacsFilesTest.cpp)
sundog_add_test_program(grid
  physics/grid/GridFilesTest.cpp
  physics/grid/GridKernelTest.cpp
  physics/grid/GridPlanTest.cpp
  physics/grid/GridSystemTest.cpp)
foreach(name core bonded grid)
  add_test(NAME ${name} COMMAND sundog_test_${name})
endforeach()

if(SUNDOG_ENABLE_MPI)
  sundog_add_test_program(comm
    comm/BlockHaloTest.cpp
    comm/CommunicatorTest.cpp
    comm/LinkHaloTest.cpp
    comm/MeshHaloTest.cpp
    comm/ParticleHaloTest.cpp
    comm/SetUpCostTest.cpp
    comm/TransportTest.cpp)
  foreach(ranks 1 2 3 4 6 8)
    sundog_add_mpi_test(comm.ranks${ranks} ${ranks} sundog_test_comm --mpi)
  endforeach()
endif()

if(SUNDOG_BUILD_TOOLS)
  set(command_tests bonded grid reference_data)
  if(SUNDOG_ENABLE_MPI)
    list(APPEND command_tests halo)
  endif()
  foreach(name IN LISTS command_tests)
    add_test(NAME command.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/tools")
    set_tests_properties(command.${name} PROPERTIES ENVIRONMENT
      "SUNDOG=$<TARGET_FILE:sundog>;MPIEXEC=${MPIEXEC_EXECUTABLE};${sundog_mpi_test_environment}")
  endforeach()
  set_tests_properties(command.reference_data PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endif()

if(SUNDOG_BUILD_CP2K)
  add_library(sundog_test_cp2k_mock SHARED tools/Cp2kMock.cpp)
  add_test(NAME cp2k COMMAND Python3::Interpreter -B -m unittest -v test_cp2k
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/tools")
  set_tests_properties(cp2k PROPERTIES ENVIRONMENT
    "SUNDOG_CP2K=$<TARGET_FILE:sundog_cp2k>;CP2K_MOCK=$<TARGET_FILE:sundog_test_cp2k_mock>")
endif()

include(package/PackageTests.cmake)
