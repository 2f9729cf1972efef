# The package is put together in python/sundog of the build folder. A wheel gets the component
# `python`, which has any shared libraries of Kokkos too.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_of_python OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3 CONFIG REQUIRED HINTS "${nanobind_of_python}")

nanobind_add_module(sundog_python NB_SUPPRESS_WARNINGS NOMINSIZE
  bindings/BondedPlans.cpp bindings/GromacsFiles.cpp bindings/KokkosThread.cpp bindings/Module.cpp
  bindings/Plans.cpp bindings/Topologies.cpp)
sundog_set_compile_options(sundog_python)
target_compile_options(sundog_python PRIVATE -O1) # glue, which takes longer to optimise than to run
target_include_directories(sundog_python PRIVATE bindings)
target_link_libraries(sundog_python PRIVATE Sundog::bonded)
if(SUNDOG_ENABLE_GRID)
  target_sources(sundog_python PRIVATE bindings/GridPlans.cpp bindings/TaskLists.cpp)
  target_link_libraries(sundog_python PRIVATE Sundog::grid)
endif()
if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  target_compile_options(nanobind-static PRIVATE --host-only)
endif()

# The libraries of Kokkos inherit the old kind of search path, and so find each other.
set(package "${PROJECT_BINARY_DIR}/python/sundog")
target_link_options(sundog_python PRIVATE LINKER:--disable-new-dtags LINKER:--exclude-libs,ALL)
set_target_properties(sundog_python PROPERTIES OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/sundog"
  sundog/*.py sundog/*.pyi sundog/py.typed)
foreach(source IN LISTS sources)
  configure_file(sundog/${source} "${package}/${source}" COPYONLY)
endforeach()

install(TARGETS sundog_python RUNTIME_DEPENDENCY_SET kokkos_libraries
  LIBRARY DESTINATION sundog COMPONENT python EXCLUDE_FROM_ALL)
install(RUNTIME_DEPENDENCY_SET kokkos_libraries PRE_INCLUDE_REGEXES kokkos PRE_EXCLUDE_REGEXES .
  LIBRARY DESTINATION sundog COMPONENT python EXCLUDE_FROM_ALL)
