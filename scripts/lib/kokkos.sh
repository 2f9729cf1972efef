# shellcheck shell=bash
# Finds a Kokkos with a parallel back end, or builds one. Debian's binary Kokkos is serial, but its
# source package of Trilinos holds Kokkos and Kokkos Kernels 3.4.01, and each builds alone.

readonly trilinos_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90

# Succeeds if CMake finds Kokkos Kernels on a parallel, position-independent Kokkos.
has_usable_kokkos() {
  local probe status=0
  probe=$(mktemp -d)
  { cmake -S scripts/lib/kokkos_probe -B "$probe" -G Ninja && cmake --build "$probe"; } \
    >/dev/null 2>&1 || status=1
  rm -rf "$probe"
  return $status
}

# download_trilinos DIR: uses the machine's own mirrors, with private lists, so it needs no root.
download_trilinos() (
  cd "$1" || exit
  mkdir -p lists/partial cache parts
  # shellcheck disable=SC2016 # apt expands these fields
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Identifier: Packages' 'Component: main' | grep -E ' (bookworm|oldstable|stable) ' |
    sort -u >sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update || true # one unreachable mirror does no harm if another has the package
  "${apt[@]}" source --download-only trilinos &&
    echo "$trilinos_sha256 " trilinos_13.2.0.orig.tar.* | sha256sum --check --quiet &&
    tar -xf trilinos_13.2.0.orig.tar.* --strip-components=2 --wildcards --no-wildcards-match-slash \
      '*/packages/kokkos' '*/packages/kokkos-kernels'
)

# install_package SOURCE PREFIX OPTION...
install_package() {
  cmake -S "$1" -B "$1-build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$2" \
    -DCMAKE_PREFIX_PATH="$2" -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_CXX_STANDARD=17 "${@:3}" &&
    cmake --build "$1-build" --parallel "$(build_jobs)" --target install
}

# build_kokkos PREFIX
build_kokkos() {
  local prefix=$1 work=$1-work log=$1.log
  local advice="install Kokkos (3.4.01 or later, with OpenMP or a GPU back end, position-independent)"
  advice+=" and Kokkos Kernels, and name their folders in CMAKE_PREFIX_PATH"
  command -v apt-get >/dev/null || die "no usable Kokkos was found" "$advice"
  echo "== Building Kokkos and Kokkos Kernels with OpenMP, once, in $prefix"
  rm -rf "$work" "$prefix"
  mkdir -p "$work"
  {
    download_trilinos "$work" &&
      install_package "$work/kokkos" "$prefix" -DKokkos_ENABLE_OPENMP=ON &&
      install_package "$work/kokkos-kernels" "$prefix" -DKokkosKernels_ADD_DEFAULT_ETI=OFF
  } >"$log" 2>&1 || die "building Debian 12's source package trilinos failed; see $log" "or $advice"
  rm -rf "$work"
  touch "$prefix/complete"
}

# Prints the CMake options that select Kokkos, one a line: none if the user's own will do.
kokkos_options() {
  has_usable_kokkos && return
  local prefix
  prefix=$(cache_dir)/kokkos-3.4.01-openmp
  mkdir -p "$(cache_dir)"
  (
    flock 9
    [[ -e $prefix/complete ]] || build_kokkos "$prefix" >&2
  ) 9>"$prefix.lock" || exit
  printf '%s\n' "-DKokkos_ROOT=$prefix" "-DKokkosKernels_ROOT=$prefix"
}
