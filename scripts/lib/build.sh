# shellcheck shell=bash
# What scripts/run and scripts/test share. Source it from the top of the tree.

# shellcheck source=scripts/lib/packages.sh
source scripts/lib/packages.sh
# shellcheck source=scripts/lib/kokkos.sh
source scripts/lib/kokkos.sh

# One compiler per core, as long as each gets 2 GB.
build_jobs() {
  local by_memory
  by_memory=$(awk '/^MemTotal/ { print int($2 / 2e6) + 1 }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((by_memory < $(nproc) ? by_memory : $(nproc)))}"
}

# configure [CMAKE OPTION...]: Kokkos is chosen when build/ is new, or its Kokkos is gone.
configure() {
  need_packages g++ cmake ninja-build libopenmpi-dev openmpi-bin libcli11-dev nlohmann-json3-dev \
    xz-utils
  local chosen options=()
  if [[ ! -e build/build.ninja || ! -d $(sed -n 's/^Kokkos_DIR:.*=//p' build/CMakeCache.txt) ]]; then
    rm -f build/CMakeCache.txt
    chosen=$(kokkos_options) || exit
    [[ -z $chosen ]] || mapfile -t options <<<"$chosen"
  fi
  cmake --preset release --log-level=WARNING -DSUNDOG_ENABLE_GRID=ON "${options[@]}" "$@" >/dev/null ||
    die "CMake could not configure the build; its message is above"
}

# build TARGET...
build() {
  cmake --build build --parallel "$(build_jobs)" --target "$@"
}
