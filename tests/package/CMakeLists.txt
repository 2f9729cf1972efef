# The examples, built as an application would build them.
cmake_minimum_required(VERSION 3.22)
project(SundogConsumer CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

find_package(Sundog 0.1 REQUIRED COMPONENTS bonded grid OPTIONAL_COMPONENTS comm)
add_subdirectory(../../examples examples)
