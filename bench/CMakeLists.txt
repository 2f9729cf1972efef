find_package(benchmark 1.7 REQUIRED)

sundog_add_host_objects(sundog_bench_host inputs/Alkanes.cpp machine/HostFma.cpp)
sundog_vectorise(machine/HostFma.cpp)
target_include_directories(sundog_bench_host PRIVATE ../tools ../physics/bonded ../physics/grid)

add_executable(sundog_bench main.cpp Suite.cpp $<TARGET_OBJECTS:sundog_bench_host>
  core/PackBenchmark.cpp
  machine/Ceilings.cpp
  physics/BondedBenchmark.cpp
  physics/CustomBenchmark.cpp)
if(SUNDOG_ENABLE_GRID)
  target_sources(sundog_bench_host PRIVATE inputs/Water.cpp)
  target_sources(sundog_bench PRIVATE physics/GridBenchmark.cpp)
endif()
if(SUNDOG_ENABLE_MPI)
  target_sources(sundog_bench PRIVATE comm/HaloBenchmark.cpp comm/ManyBlocks.cpp
    dynamics/DynamicsBenchmark.cpp)
endif()
sundog_set_compile_options(sundog_bench)
target_include_directories(sundog_bench PRIVATE .)
target_link_libraries(sundog_bench PRIVATE sundog_harness benchmark::benchmark)
install(TARGETS sundog_bench)

# Python follows the link, and so finds the script's modules beside it.
set(scripts "${CMAKE_INSTALL_DATADIR}/sundog")
install(PROGRAMS report.py DESTINATION "${scripts}")
install(DIRECTORY peers reporting DESTINATION "${scripts}" USE_SOURCE_PERMISSIONS
  PATTERN __pycache__ EXCLUDE)
file(RELATIVE_PATH report "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/sundog/report.py")
file(CREATE_LINK "${report}" "${CMAKE_CURRENT_BINARY_DIR}/sundog_report" SYMBOLIC)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sundog_report" TYPE BIN)

if(SUNDOG_BUILD_TESTS) # a benchmark checks its results before it times them
  set(smallest "bytes:131072|fma|launch|edge:16/|pack.*edge:32/|mesh/edge:64|:12000|cycle.*:10000/|blocks:8/|atoms:2....[^0-9]|bonds:1000/|molecules:2/|weak")
  set(options --benchmark_min_time=0.001 "--benchmark_filter=${smallest}")
  add_test(NAME bench.smallest COMMAND sundog_bench ${options})
  if(SUNDOG_ENABLE_MPI)
    sundog_add_mpi_test(bench.smallest_on_ranks 2 sundog_bench ${options})
  endif()
endif()
