sundog_add_test_program(grid
  GridFilesTest.cpp
  GridKernelTest.cpp
  GridPlanTest.cpp
  GridScreenTest.cpp
  GridSystemTest.cpp
  KeySortTest.cpp)
set_source_files_properties(GridKernelTest.cpp PROPERTIES COMPILE_OPTIONS -O1)
add_test(NAME grid COMMAND sundog_test_grid)
