# Every public header compiles alone, as it is installed.
include("${CMAKE_CURRENT_LIST_DIR}/Steps.cmake")

configure("${projects}/headers" "-DSundog_ROOT=${installation}" "-DKokkos_DIR=${KOKKOS_DIR}")
build()
