sundog_add_library(grid
  Sundog_GridPlan.cpp
  Sundog_GridScreen.cpp
  impl/tasks/Sundog_KeySort.cpp
  impl/tasks/Sundog_ListInput.cpp
  impl/tasks/Sundog_PairPlanner.cpp
  impl/tasks/Sundog_SpherePlanner.cpp
  impl/transform/Sundog_Contraction.cpp
  impl/points/Sundog_GeneralMapper.cpp
  impl/Sundog_GridEngine.cpp
  reference/Sundog_GridValidator.cpp
  impl/transform/Sundog_TaskTransforms.cpp
  impl/points/gpu/Sundog_TileCollocate.cpp
  impl/points/gpu/Sundog_TileIntegrate.cpp)
sundog_add_host_sources(grid
  reference/Sundog_GridReference.cpp
  impl/screen/Sundog_Screen.cpp
  Sundog_GridTaskList.cpp
  Sundog_SphericalSet.cpp
  impl/screen/Sundog_AtomBins.cpp
  impl/screen/Sundog_ScreenTables.cpp
  impl/tasks/Sundog_Cp2kArrays.cpp
  impl/transform/Sundog_FuncTerms.cpp
  impl/transform/Sundog_GeneralTransform.cpp
  impl/transform/Sundog_AxesTables.cpp
  impl/tasks/Sundog_ListTables.cpp
  impl/points/Sundog_OrthorhombicStencils.cpp
  impl/tasks/Sundog_TaskFault.cpp
  impl/points/cpu/Sundog_BoxKernel.cpp
  impl/points/cpu/Sundog_SweepKernel.cpp
  impl/points/cpu/Sundog_SweepPlan.cpp
  impl/transform/Sundog_TaskTransforms_cpu.cpp
  impl/points/gpu/Sundog_TileLayout.cpp
  io/Sundog_GridFiles.cpp
  io/Sundog_GridwlReader.cpp
  io/Sundog_TaskFileReader.cpp)
sundog_vectorise(impl/points/cpu/Sundog_BoxKernel.cpp impl/points/cpu/Sundog_SweepKernel.cpp
  impl/transform/Sundog_TaskTransforms_cpu.cpp)
# Clang takes minutes over the forced unrolling of this file.
set_property(SOURCE impl/transform/Sundog_TaskTransforms_cpu.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS $<$<NOT:$<CXX_COMPILER_ID:GNU>>:SUNDOG_IMPL_WITHOUT_UNROLLING>)
# A centre that lies on a grid plane must round to the same cell as in CP2K.
set_property(SOURCE reference/Sundog_GridReference.cpp APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(sundog_grid PUBLIC Sundog::core)
if(TARGET Kokkos::kokkoskernels)
  target_include_directories(sundog_grid SYSTEM PRIVATE
    $<TARGET_PROPERTY:Kokkos::kokkoskernels,INTERFACE_INCLUDE_DIRECTORIES>)
else() # Debian's package
  target_include_directories(sundog_grid SYSTEM PRIVATE ${KokkosKernels_INCLUDE_DIRS})
endif()
