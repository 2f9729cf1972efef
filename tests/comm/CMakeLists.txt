sundog_add_test_program(comm
  BlockForestTest.cpp
  BlockHaloTest.cpp
  CommunicatorTest.cpp
  ContextTest.cpp
  LinkHaloTest.cpp
  MeshHaloTest.cpp
  ParticleHaloTest.cpp
  ParticleMigrationTest.cpp
  PeerFailureTest.cpp
  RepartitionTest.cpp
  SetUpCostTest.cpp
  SignatureTest.cpp
  TransportTest.cpp
  FastMathTest.cpp)  # last, so that the linker takes shared inline functions from the others
set_source_files_properties(FastMathTest.cpp PROPERTIES COMPILE_OPTIONS "-O3;-ffast-math")
foreach(ranks 1 2 3 4 6 8)
  sundog_add_mpi_test(comm.ranks${ranks} ${ranks} sundog_test_comm --mpi)
endforeach()
sundog_add_mpi_test(comm.threads 1 sundog_test_comm --mpi)
set_property(TEST comm.threads APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive)
