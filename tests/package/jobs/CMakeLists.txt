# One example for each job that an installed Sundog has. It needs no MPI launcher.
cmake_minimum_required(VERSION 3.22)
project(Jobs CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

find_package(Sundog REQUIRED)

set(components comm bonded grid)
set(examples halo class2_angle grid)
foreach(component example IN ZIP_LISTS components examples)
  if(TARGET Sundog::${component})
    add_executable(${example} ../../../examples/${example}.cpp)
    target_link_libraries(${example} PRIVATE Sundog::${component})
    add_test(NAME ${example} COMMAND ${example})
  endif()
endforeach()
