# Installs the build, moves the installed tree, and runs the programs from there.
include("${CMAKE_CURRENT_LIST_DIR}/Steps.cmake")

unset(ENV{DESTDIR})
run("${CMAKE_COMMAND}" --install "${SUNDOG_BUILD}" --config "${CONFIG}" --prefix "${work}/first")
file(RENAME "${work}/first" "${installation}")

file(GLOB_RECURSE package_files "${installation}/*.cmake")
foreach(file IN LISTS package_files)
  file(READ "${file}" text)
  string(REPLACE "${KOKKOS_DIR}" "" text "${text}") # a hint, which may lie anywhere
  foreach(folder "${SUNDOG_SOURCE}/" "${SUNDOG_BUILD}/")
    string(FIND "${text}" "${folder}" position)
    if(position GREATER -1)
      message(FATAL_ERROR "${file} depends on ${folder}")
    endif()
  endforeach()
endforeach()

set(bin "${installation}/${BINDIR}")
if(HAS_TOOLS)
  set(peptide "${SUNDOG_SOURCE}/examples/inputs/peptide")
  run("${bin}/sundog" info)
  run("${bin}/sundog" bonded "${peptide}/topol.top" "${peptide}/conf.gro"
    --expect "${peptide}/reference.txt")
endif()
if(HAS_BENCHMARKS)
  run("${bin}/sundog_bench" --help)
  run("${bin}/sundog_report" --help)
endif()
