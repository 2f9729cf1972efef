sundog_add_library(comm
  Sundog_Block.cpp
  Sundog_BlockHalo.cpp
  Sundog_Context.cpp
  Sundog_Halo.cpp
  Sundog_MeshHalo.cpp
  Sundog_Transport.cpp
  impl/Sundog_BlockLinks.cpp
  impl/Sundog_Communicator.cpp
  impl/Sundog_Exchange.cpp
  impl/Sundog_Messages.cpp
  impl/Sundog_Schedule.cpp)
target_link_libraries(sundog_comm PUBLIC Sundog::core MPI::MPI_CXX)
