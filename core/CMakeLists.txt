sundog_add_library(core
  Sundog_BlockField.cpp
  Sundog_DeviceBox.cpp
  Sundog_MeshSlabs.cpp
  Sundog_Packer.cpp
  impl/field/Sundog_FieldOverlap.cpp
  impl/pack/Sundog_ChunkTable.cpp)
sundog_add_host_sources(core
  Sundog_Box.cpp
  impl/pack/Sundog_BoxSplitter.cpp
  impl/pack/Sundog_ChunkKernel_cpu.cpp
  impl/pack/Sundog_Chunks.cpp
  impl/pack/Sundog_CopyChunks.cpp
  impl/simd/Sundog_CpuFeatureProbe.cpp
  impl/simd/Sundog_CpuFeatures.cpp
  impl/field/Sundog_FieldShape.cpp
  impl/pack/Sundog_Places.cpp
  impl/pack/Sundog_SumChunks.cpp
  impl/base/Sundog_Require.cpp
  impl/base/Sundog_Text.cpp)
sundog_vectorise(impl/simd/Sundog_CpuFeatureProbe.cpp)
set_property(SOURCE impl/simd/Sundog_CpuFeatureProbe.cpp APPEND PROPERTY COMPILE_OPTIONS -O0 -fno-lto)
target_link_libraries(sundog_core PUBLIC Kokkos::kokkos)

if(DEBUG_BOUNDS_CHECK IN_LIST Kokkos_OPTIONS OR Kokkos_ENABLE_DEBUG_BOUNDS_CHECK OR
    CMAKE_CXX_FLAGS MATCHES KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
  set(SUNDOG_IMPL_CHECK_BOUNDS ON)
endif()
configure_file(Sundog_Config.hpp.in Sundog_Config.hpp)
target_include_directories(sundog_core PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/Sundog_Config.hpp"
  DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/sundog")
