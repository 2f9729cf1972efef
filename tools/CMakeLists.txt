# sundog_harness sets up, runs and checks each job. The command, the tests and the benchmarks share
# it; it is not installed.
add_library(sundog_harness STATIC harness/Measure.cpp harness/Runtime.cpp)
sundog_set_compile_options(sundog_harness)
sundog_add_host_sources(harness harness/BondedCheck.cpp harness/BondedSystem.cpp harness/GromacsVirial.cpp
  harness/Machine.cpp harness/SystemFiles.cpp)
target_include_directories(sundog_harness PUBLIC .)
target_link_libraries(sundog_harness PUBLIC Sundog::bonded)
if(SUNDOG_ENABLE_GRID)
  target_sources(sundog_harness PRIVATE harness/MeasureGrid.cpp)
  target_sources(sundog_harness_host PRIVATE harness/GridCheck.cpp)
  target_link_libraries(sundog_harness PUBLIC Sundog::grid)
endif()
if(SUNDOG_ENABLE_MPI)
  target_sources(sundog_harness PRIVATE
    harness/DomainRunner.cpp harness/HaloRunner.cpp harness/MeshRunner.cpp harness/ParticleCycle.cpp
    harness/ParticleRunner.cpp harness/PlainKokkos.cpp harness/PlainLoops.cpp harness/VerletRunner.cpp)
  target_link_libraries(sundog_harness PUBLIC Sundog::comm)
endif()

set(library_headers ../physics/bonded ../physics/grid)
target_include_directories(sundog_harness_host PRIVATE ${library_headers})

if(SUNDOG_BUILD_TOOLS)
  find_package(CLI11 2 REQUIRED)
  find_package(nlohmann_json 3.9 REQUIRED)
  sundog_add_host_objects(sundog_command
    command/BondedCommand.cpp command/HaloCommand.cpp command/InfoCommand.cpp command/main.cpp)
  if(SUNDOG_ENABLE_GRID)
    target_sources(sundog_command PRIVATE command/GridCommand.cpp)
  endif()
  target_include_directories(sundog_command PRIVATE ${library_headers})
  target_link_libraries(sundog_command PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
  add_executable(sundog $<TARGET_OBJECTS:sundog_command>)
  target_link_libraries(sundog PRIVATE sundog_harness)
  install(TARGETS sundog)
endif()
