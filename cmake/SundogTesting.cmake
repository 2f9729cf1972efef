# Open MPI wants permission to run as root, and with more ranks than cores. Others ignore these.
set(sundog_mpi_test_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMP_PROC_BIND=false)

# sundog_add_mpi_test(NAME RANKS TARGET [ARGUMENT...])
function(sundog_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
    ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${ARGN})
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks}
    ENVIRONMENT "${sundog_mpi_test_environment};OMP_NUM_THREADS=1")
endfunction()
