# Each example checks its own result.

add_executable(example_bonded bonded.cpp)
target_link_libraries(example_bonded PRIVATE Sundog::bonded)
add_test(NAME example.bonded COMMAND example_bonded
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/inputs/peptide")

foreach(name class2_angle direct_bonded packer virtual_sites)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE Sundog::bonded)
  add_test(NAME example.${name} COMMAND example_${name})
endforeach()

if(TARGET Sundog::grid)
  foreach(name grid moving_atoms)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE Sundog::grid)
    add_test(NAME example.${name} COMMAND example_${name})
  endforeach()
endif()

if(TARGET Sundog::comm)
  foreach(name halo heat lattice_boltzmann particles porting unstructured)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE Sundog::comm)
    sundog_add_mpi_test(example.${name} 2 example_${name})
  endforeach()

  add_executable(example_refinement refinement/main.cpp)
  target_link_libraries(example_refinement PRIVATE Sundog::comm)
  foreach(ranks 2 3 4)
    sundog_add_mpi_test(example.refinement.ranks${ranks} ${ranks} example_refinement)
  endforeach()

  add_executable(example_graph graph.cpp)
  target_link_libraries(example_graph PRIVATE Sundog::comm Sundog::bonded)
  sundog_add_mpi_test(example.graph 1 example_graph)

  add_executable(example_md md/main.cpp)
  target_link_libraries(example_md PRIVATE Sundog::comm Sundog::bonded)

  add_executable(example_pme pme/main.cpp)
  target_link_libraries(example_pme PRIVATE Sundog::comm)
  sundog_add_mpi_test(example.pme 6 example_pme)
endif()

if(TARGET Sundog::comm AND TARGET Sundog::grid)
  add_executable(example_density density/main.cpp)
  target_link_libraries(example_density PRIVATE Sundog::comm Sundog::grid)
  sundog_add_mpi_test(example.density 8 example_density)

  add_subdirectory(embed)
endif()
