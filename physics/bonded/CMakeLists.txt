sundog_add_library(bonded Sundog_BondedPlan.cpp)
sundog_add_host_sources(bonded
  Sundog_BondedReference.cpp
  Sundog_BondedTopology.cpp
  impl/Sundog_BondedSimdKernel.cpp
  impl/Sundog_BondedTiles.cpp
  impl/Sundog_RecordBuilder.cpp
  io/Sundog_ForceField.cpp
  io/Sundog_GroReader.cpp
  io/Sundog_MoleculeReader.cpp
  io/Sundog_TopPreprocessor.cpp
  io/Sundog_TopReader.cpp)
sundog_vectorise(impl/Sundog_BondedSimdKernel.cpp)
target_link_libraries(sundog_bonded PUBLIC Sundog::core)
