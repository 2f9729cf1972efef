# shellcheck shell=bash
# Installs the LAMMPS that the plugin is tested in: its makers' own Python package, with its MPICH.

readonly lammps_version=2025.7.22.4.0

# Prints the CMake options that build the plugin against it, one a line.
lammps_options() {
  local prefix
  prefix=$(cache_dir)/lammps-$lammps_version
  mkdir -p "$(cache_dir)"
  (
    flock 9
    [[ -e $prefix/complete ]] && exit
    echo "== Installing LAMMPS, once, in $prefix"
    python3 -m venv --clear "$prefix" &&
      "$prefix/bin/pip" install --quiet --disable-pip-version-check "lammps[mpi]==$lammps_version" &&
      touch "$prefix/complete"
  ) 9>"$prefix.lock" >&2 || die "LAMMPS $lammps_version could not be installed with pip"
  printf '%s\n' -DSUNDOG_BUILD_LAMMPS=ON "-DLAMMPS_EXECUTABLE=$prefix/bin/lmp" \
    "-DLAMMPS_INCLUDE_DIR=$(echo "$prefix"/lib/python*/site-packages/lammps/include/lammps)" \
    "-DLAMMPS_MPI_INCLUDE_DIR=$prefix/include"
}
