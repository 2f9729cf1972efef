sundog_add_library(comm
  Sundog_Block.cpp
  Sundog_BlockHalo.cpp
  Sundog_Context.cpp
  Sundog_Halo.cpp
  Sundog_Links.cpp
  Sundog_MeshHalo.cpp
  Sundog_ParticleDomain.cpp
  Sundog_ParticleHalo.cpp
  Sundog_ParticleMigration.cpp
  Sundog_Transport.cpp
  impl/blocks/Sundog_BlockKinds.cpp
  impl/blocks/Sundog_BlockLinks.cpp
  impl/blocks/Sundog_FormCache.cpp
  impl/blocks/Sundog_GhostForms.cpp
  impl/blocks/Sundog_Neighbourhoods.cpp
  impl/blocks/Sundog_Placement.cpp
  impl/boxes/Sundog_BoxChunking.cpp
  impl/boxes/Sundog_BoxLinks.cpp
  impl/boxes/Sundog_BoxPacking.cpp
  impl/context/Sundog_Communicator.cpp
  impl/context/Sundog_CountExchange.cpp
  impl/context/Sundog_ErrorNotices.cpp
  impl/context/Sundog_PrivateComm.cpp
  impl/exchange/Sundog_Exchange.cpp
  impl/exchange/Sundog_FusedRunner.cpp
  impl/exchange/Sundog_HaloChecks.cpp
  impl/exchange/Sundog_MatchedLinks.cpp
  impl/exchange/Sundog_PlanStatus.cpp
  impl/particles/Sundog_GhostSearch.cpp
  impl/particles/Sundog_MigrationLinks.cpp
  impl/particles/Sundog_OwnerSearch.cpp
  impl/particles/Sundog_PulseLinks.cpp
  impl/particles/Sundog_ZoneLinks.cpp
  impl/rows/Sundog_RowChains.cpp
  impl/rows/Sundog_RowLists.cpp
  impl/rows/Sundog_RowPacking.cpp
  impl/transport/Sundog_MessageBuffers.cpp
  impl/transport/Sundog_Messages.cpp
  impl/transport/Sundog_SharedMemory.cpp
  impl/transport/Sundog_Signer.cpp)
sundog_add_host_sources(comm
  impl/particles/Sundog_MaskKernel_cpu.cpp
  impl/rows/Sundog_RowKernel_cpu.cpp
  impl/rows/Sundog_RowParts.cpp)
sundog_vectorise(impl/particles/Sundog_MaskKernel_cpu.cpp)
target_link_libraries(sundog_comm PUBLIC Sundog::core MPI::MPI_CXX PRIVATE $<$<PLATFORM_ID:Linux>:rt>)

if(SUNDOG_ENABLE_NVSHMEM)
  # Shared, with NVSHMEM's device library hidden in it, so that an application can link its own.
  add_library(sundog_nvshmem SHARED impl/transport/Sundog_Nvshmem.cu)
  set_target_properties(sundog_nvshmem PROPERTIES
    CUDA_STANDARD 17 CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY Shared)
  target_compile_definitions(sundog_nvshmem PRIVATE SUNDOG_IMPL_WITHOUT_KOKKOS)
  target_include_directories(sundog_nvshmem PRIVATE . ../core "${PROJECT_BINARY_DIR}/core")
  target_include_directories(sundog_nvshmem SYSTEM PRIVATE "${NVSHMEM_INCLUDE_DIR}")
  target_link_libraries(sundog_nvshmem PRIVATE
    "${NVSHMEM_DEVICE_LIBRARY}" "${NVSHMEM_HOST_LIBRARY}")
  target_link_options(sundog_nvshmem PRIVATE $<HOST_LINK:LINKER:--exclude-libs,ALL>)
  install(TARGETS sundog_nvshmem EXPORT SundogTargets)
  target_sources(sundog_comm PRIVATE impl/transport/Sundog_SymmetricMemory.cpp)
  target_link_libraries(sundog_comm PRIVATE sundog_nvshmem)
endif()
