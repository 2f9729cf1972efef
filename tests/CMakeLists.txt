find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(sundog_test_support STATIC support/main.cpp support/ToolHooks.cpp)
sundog_set_compile_options(sundog_test_support)
target_include_directories(sundog_test_support PUBLIC .)
target_compile_definitions(sundog_test_support PUBLIC SUNDOG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sundog_test_support PUBLIC sundog_harness GTest::gtest GTest::gmock)

function(sundog_add_test_program name)
  add_executable(sundog_test_${name} ${ARGN})
  sundog_set_compile_options(sundog_test_${name})
  target_link_libraries(sundog_test_${name} PRIVATE sundog_test_support)
  target_compile_options(sundog_test_${name} PRIVATE -Wno-dangling-else) # `if (...) EXPECT_EQ(...)`
  # Optimising GoogleTest's templates takes far longer than running them. A source may ask for more.
  target_compile_options(sundog_test_${name} PRIVATE -O0)
endfunction()

# sundog_add_python_test(NAME FOLDER/MODULE [VARIABLE=VALUE...])
function(sundog_add_python_test name path)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME module)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set(launcher "$<$<BOOL:${SUNDOG_ENABLE_MPI}>:${MPIEXEC_EXECUTABLE}>")
  set(has_grid "$<$<BOOL:${SUNDOG_ENABLE_GRID}>:1>")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "MPIEXEC=${launcher};HAS_GRID=${has_grid};${sundog_mpi_test_environment};${ARGN}")
endfunction()

add_subdirectory(core)
add_subdirectory(physics/bonded)
add_subdirectory(platform)
if(SUNDOG_ENABLE_GRID)
  add_subdirectory(physics/grid)
endif()

if(SUNDOG_ENABLE_MPI)
  add_subdirectory(comm)

  sundog_add_test_program(dynamics dynamics/CaptureTest.cpp dynamics/DynamicsTest.cpp)
  foreach(ranks 1 3 4)
    sundog_add_mpi_test(dynamics.ranks${ranks} ${ranks} sundog_test_dynamics --mpi)
  endforeach()
  sundog_add_python_test(example.md tools/test_md "SUNDOG=$<TARGET_FILE:example_md>"
    OMP_NUM_THREADS=1)
endif()

if(SUNDOG_BUILD_TOOLS)
  set(command_tests bonded reference_data)
  if(SUNDOG_ENABLE_GRID)
    list(APPEND command_tests grid)
  endif()
  if(SUNDOG_ENABLE_MPI)
    list(APPEND command_tests bonded_on_ranks halo launchers)
  endif()
  foreach(name IN LISTS command_tests)
    sundog_add_python_test(command.${name} tools/test_${name} "SUNDOG=$<TARGET_FILE:sundog>")
  endforeach()
  set_tests_properties(command.reference_data PROPERTIES
    SKIP_REGULAR_EXPRESSION "SUNDOG_REFERENCE_DATA is not set")

  # The command on an emulated processor that is older than the one it was tuned for.
  find_program(QEMU_X86_64 qemu-x86_64)
  if(QEMU_X86_64 AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND SUNDOG_CPU_ARCH STREQUAL native AND
      NOT CMAKE_CXX_FLAGS MATCHES "-march|-fsanitize" AND NOT sundog_kokkos MATCHES "CUDA|HIP|SYCL")
    sundog_add_python_test(command.older_cpu tools/test_older_cpu
      "SUNDOG=$<TARGET_FILE:sundog>" "QEMU=${QEMU_X86_64}")
  endif()
endif()

if(SUNDOG_BUILD_CP2K)
  add_library(sundog_test_cp2k_mock SHARED tools/Cp2kMock.cpp)
  sundog_add_python_test(cp2k tools/test_cp2k
    "SUNDOG_CP2K=$<TARGET_FILE:sundog_cp2k>" "CP2K_MOCK=$<TARGET_FILE:sundog_test_cp2k_mock>")
endif()

if(SUNDOG_BUILD_LAMMPS)
  find_program(LAMMPS_EXECUTABLE lmp HINTS ${LAMMPS_ROOT} ENV LAMMPS_ROOT PATH_SUFFIXES bin REQUIRED)
  sundog_add_python_test(lammps tools/test_lammps
    "LMP=${LAMMPS_EXECUTABLE}" "PLUGIN_FOLDER=$<TARGET_FILE_DIR:sundog_lammps>")
endif()

if(SUNDOG_BUILD_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(python_tests bonded)
  if(SUNDOG_ENABLE_GRID)
    list(APPEND python_tests grid device package pyscf)
  endif()
  # Three libraries have pools of threads, which would spin on each other's cores.
  set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "CMAKE=${CMAKE_COMMAND}"
    OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1)
  if(SUNDOG_BUILD_CP2K)
    list(APPEND python_tests peers)
    list(APPEND environment "SUNDOG_CP2K=$<TARGET_FILE:sundog_cp2k>")
  endif()
  foreach(name IN LISTS python_tests)
    add_test(NAME python.${name} COMMAND Python::Interpreter -B -m unittest -v test_${name}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/python")
    set_tests_properties(python.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped="
      ENVIRONMENT "${environment}")
  endforeach()
endif()

if(SUNDOG_BUILD_BENCHMARKS)
  sundog_add_python_test(bench.report bench/test_report "SUNDOG_BENCH=$<TARGET_FILE:sundog_bench>")
  sundog_add_python_test(bench.peers bench/test_peers)
endif()

sundog_add_python_test(docs docs/test_docs)
find_package(Doxygen QUIET)
if(DOXYGEN_FOUND)
  sundog_add_python_test(docs.reference docs/test_reference)
endif()
include(package/PackageTests.cmake)
