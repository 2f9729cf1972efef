sundog_add_library(bonded
  Sundog_BondedPlan.cpp
  Sundog_BondedPlanBase.cpp
  Sundog_DirectBondedPlan.cpp
  Sundog_DomainBondedPlan.cpp
  impl/fused/Sundog_AtomOrder.cpp
  impl/call/Sundog_BondedState.cpp
  impl/lists/Sundog_ListKernel_gpu.cpp
  impl/kernels/Sundog_TileKernel_gpu.cpp
  impl/direct/Sundog_BoundLists.cpp
  impl/direct/Sundog_DirectEngine.cpp
  impl/domain/Sundog_DomainBinder.cpp
  impl/fused/Sundog_ShiftForces.cpp
  impl/fused/Sundog_TileEngine.cpp)
set(cpu_kernels
  impl/lists/Sundog_BuiltInLists_cpu.cpp
  impl/kernels/Sundog_TileKernel_cpu.cpp
  impl/lists/Sundog_ListKernel_cpu.cpp
  impl/kernels/Sundog_SingleKernel_cpu.cpp)
sundog_add_host_sources(bonded ${cpu_kernels}
  reference/Sundog_BondedReference.cpp
  Sundog_BondedTopology.cpp
  Sundog_Potential.cpp
  impl/planning/Sundog_BondGraph.cpp
  impl/planning/Sundog_BondedTiles.cpp
  impl/domain/Sundog_Completeness.cpp
  impl/domain/Sundog_Fragments.cpp
  impl/model/Sundog_LengthUnit.cpp
  impl/fused/Sundog_ListedInteractions.cpp
  impl/planning/Sundog_SingleBuilder.cpp
  impl/model/Sundog_MapCells.cpp
  impl/planning/Sundog_ClusterBuilder.cpp
  impl/model/Sundog_PairCharges.cpp
  impl/model/Sundog_ParameterChecks.cpp
  impl/model/Sundog_ParameterRows.cpp
  impl/planning/Sundog_RecordBuilder.cpp
  io/Sundog_ForceField.cpp
  io/Sundog_GroReader.cpp
  io/Sundog_LeapOrder.cpp
  io/Sundog_MapTable.cpp
  io/Sundog_MoleculeReader.cpp
  io/Sundog_TopFunctions.cpp
  io/Sundog_TopPreprocessor.cpp
  io/Sundog_TopReader.cpp)
# A potential that the reference lacks must not compile.
set_property(SOURCE reference/Sundog_BondedReference.cpp APPEND PROPERTY COMPILE_OPTIONS -Werror=switch)
set_property(SOURCE Sundog_Potential.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-psabi)
sundog_vectorise(${cpu_kernels})
target_link_libraries(sundog_bonded PUBLIC Sundog::core)
