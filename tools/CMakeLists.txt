# sundog_support sets up, runs and checks each job. The command, the tests and the benchmarks share
# it; it is not installed.
add_library(sundog_support STATIC support/Measure.cpp support/Runtime.cpp)
sundog_set_compile_options(sundog_support)
sundog_add_host_sources(support
  support/BondedCheck.cpp support/BondedSystem.cpp support/GridCheck.cpp support/Machine.cpp)
target_include_directories(sundog_support PUBLIC .)
target_link_libraries(sundog_support PUBLIC Sundog::physics)
if(SUNDOG_ENABLE_MPI)
  target_sources(sundog_support PRIVATE
    support/DomainRunner.cpp support/HaloRunner.cpp support/MeshRunner.cpp support/ParticleRunner.cpp)
  target_link_libraries(sundog_support PUBLIC Sundog::comm)
endif()

set_property(SOURCE support/Runtime.cpp
  PROPERTY COMPILE_DEFINITIONS SUNDOG_CPU_ARCH="${SUNDOG_CPU_ARCH}")

set(library_headers ../physics/bonded ../physics/grid)
target_include_directories(sundog_support_host PRIVATE ${library_headers})

if(SUNDOG_BUILD_TOOLS)
  find_package(CLI11 2 REQUIRED)
  find_package(nlohmann_json 3.9 REQUIRED)
  sundog_add_host_objects(sundog_command
    command/BondedCommand.cpp
    command/GridCommand.cpp
    command/HaloCommand.cpp
    command/InfoCommand.cpp
    command/main.cpp)
  target_include_directories(sundog_command PRIVATE ${library_headers})
  target_link_libraries(sundog_command PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
  add_executable(sundog $<TARGET_OBJECTS:sundog_command>)
  target_link_libraries(sundog PRIVATE sundog_support)
  install(TARGETS sundog)
endif()
