# examples/embed, against the moved installation.
include("${CMAKE_CURRENT_LIST_DIR}/Steps.cmake")

configure("${SUNDOG_SOURCE}/examples/embed"
  "-DSundog_ROOT=${installation}" "-DKokkos_DIR=${KOKKOS_DIR}")
build()
run_tests()
