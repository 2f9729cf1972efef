sundog_add_library(grid
  Sundog_GridPlan.cpp
  impl/Sundog_Contraction.cpp
  impl/Sundog_GeneralMapper.cpp
  impl/Sundog_GridEngine.cpp
  impl/Sundog_GridValidator.cpp
  impl/Sundog_TaskTransforms.cpp
  impl/Sundog_TileCollocate.cpp
  impl/Sundog_TileIntegrate.cpp)
sundog_add_host_sources(grid
  Sundog_GridReference.cpp
  Sundog_GridSystem.cpp
  Sundog_GridTaskList.cpp
  Sundog_SphericalSet.cpp
  impl/Sundog_AtomBins.cpp
  impl/Sundog_Cp2kArrays.cpp
  impl/Sundog_FuncTerms.cpp
  impl/Sundog_GeneralTransform.cpp
  impl/Sundog_KeySort.cpp
  impl/Sundog_PairPlanner.cpp
  impl/Sundog_RuleAShapes.cpp
  impl/Sundog_SpherePlanner.cpp
  impl/Sundog_SweepKernel.cpp
  impl/Sundog_SweepPlan.cpp
  impl/Sundog_TaskTransformsOnHost.cpp
  impl/Sundog_TileLayout.cpp
  io/Sundog_GridFiles.cpp
  io/Sundog_GridwlReader.cpp
  io/Sundog_TaskFileReader.cpp)
sundog_vectorise(impl/Sundog_SweepKernel.cpp impl/Sundog_TaskTransformsOnHost.cpp)
# Clang takes minutes over the forced unrolling of this file.
set_property(SOURCE impl/Sundog_TaskTransformsOnHost.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS $<$<NOT:$<CXX_COMPILER_ID:GNU>>:SUNDOG_IMPL_WITHOUT_UNROLLING>)
# A centre that lies on a grid plane must round to the same cell as in CP2K.
set_property(SOURCE Sundog_GridReference.cpp impl/Sundog_SpherePlanner.cpp
  APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(sundog_grid PUBLIC Sundog::core)
if(TARGET Kokkos::kokkoskernels)
  target_include_directories(sundog_grid SYSTEM PRIVATE
    $<TARGET_PROPERTY:Kokkos::kokkoskernels,INTERFACE_INCLUDE_DIRECTORIES>)
else() # Debian's package
  target_include_directories(sundog_grid SYSTEM PRIVATE ${KokkosKernels_INCLUDE_DIRS})
endif()
