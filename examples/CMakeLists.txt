# Each example checks its own result, and the README shows the heart of each.
include(../cmake/SundogTesting.cmake)

add_executable(example_bonded bonded.cpp)
target_link_libraries(example_bonded PRIVATE Sundog::bonded)
add_test(NAME example.bonded COMMAND example_bonded
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/inputs/peptide")

add_executable(example_grid grid.cpp)
target_link_libraries(example_grid PRIVATE Sundog::grid)
add_test(NAME example.grid COMMAND example_grid)

if(TARGET Sundog::comm)
  add_executable(example_halo halo.cpp)
  target_link_libraries(example_halo PRIVATE Sundog::comm)
  sundog_add_mpi_test(example.halo 2 example_halo)
endif()
