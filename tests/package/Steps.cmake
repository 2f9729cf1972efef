# What the package tests share. PackageTests.cmake sets the variables in capitals.
cmake_minimum_required(VERSION 3.22)

set(projects "${CMAKE_CURRENT_LIST_DIR}")
set(installation "${SCRATCH}/installation/moved")
set(work "${SCRATCH}/${TEST}")
file(REMOVE_RECURSE "${work}")

set(only_kokkos "")
foreach(package KokkosKernels MPI CLI11 nlohmann_json)
  list(APPEND only_kokkos -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON)
endforeach()

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(cmake_configure "${CMAKE_COMMAND}" -G "${GENERATOR}" -C "${SCRATCH}/toolchain.cmake"
  --no-warn-unused-cli -B "${work}/build")

# configure(SOURCE OPTION...)
function(configure source)
  run(${cmake_configure} -S "${source}" ${ARGN})
endfunction()

# expect_refusal(PATTERN SOURCE OPTION...): configuring fails, with a message that matches.
function(expect_refusal pattern source)
  execute_process(COMMAND ${cmake_configure} -S "${source}" ${ARGN}
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE message)
  string(REGEX REPLACE "[ \n]+" " " message "${message}")
  if(NOT failed OR NOT message MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN} should be refused with '${pattern}', but CMake said: ${message}")
  endif()
endfunction()

function(build)
  run("${CMAKE_COMMAND}" --build "${work}/build" ${ARGN})
endfunction()

function(run_tests)
  run("${CMAKE_CTEST_COMMAND}" --test-dir "${work}/build" --output-on-failure --no-tests=error)
endfunction()
