# The stand-alone test of the Spack package. Sundog has to find Kokkos for it.
include("${CMAKE_CURRENT_LIST_DIR}/Steps.cmake")

configure("${projects}/jobs" "-DSundog_ROOT=${installation}")
build()
run_tests()
