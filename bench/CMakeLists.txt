find_package(benchmark REQUIRED)

function(sundog_add_benchmark name source)
  set(target sundog_bench_${name})
  add_executable(${target} ${source})
  sundog_set_compile_options(${target})
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE
    SUNDOG_INPUTS="${PROJECT_SOURCE_DIR}/examples/inputs")
  target_link_libraries(${target} PRIVATE sundog_support benchmark::benchmark)
  if(SUNDOG_BUILD_TESTS) # a benchmark checks its results before it times them
    add_test(NAME bench.${name} COMMAND ${target} --benchmark_min_time=0.001 ${ARGN})
  endif()
endfunction()

sundog_add_benchmark(pack core/PackBenchmark.cpp --benchmark_filter=/edge:32/)
sundog_add_benchmark(bonded physics/BondedBenchmark.cpp --benchmark_filter=/atoms:24300/)
sundog_add_benchmark(grid physics/GridBenchmark.cpp --benchmark_filter=/cells:2/)
if(SUNDOG_ENABLE_MPI)
  sundog_add_benchmark(halo comm/HaloBenchmark.cpp "--benchmark_filter=/(edge:16|count:12000)/")
endif()
