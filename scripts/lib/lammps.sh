# shellcheck shell=bash
# Installs the LAMMPS that the plugin is tested in: its makers' own Python package, with its MPICH.

readonly lammps_version=2025.7.22.4.0

# Prints the CMake options that build the plugin against it, one a line.
lammps_options() {
  local prefix
  prefix=$(cache_dir)/lammps-$lammps_version
  need_venv "$prefix" "lammps[mpi]==$lammps_version"
  printf '%s\n' -DSUNDOG_BUILD_LAMMPS=ON "-DLAMMPS_EXECUTABLE=$prefix/bin/lmp" \
    "-DLAMMPS_INCLUDE_DIR=$(echo "$prefix"/lib/python*/site-packages/lammps/include/lammps)" \
    "-DLAMMPS_MPI_INCLUDE_DIR=$prefix/include"
}
