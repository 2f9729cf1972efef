# shellcheck shell=bash
# Installs Debian packages, or says which ones are needed.

die() {
  printf 'sundog: %s\n' "$@" >&2
  exit 1
}

# Where downloads and private builds are kept between runs and between clones.
cache_dir() {
  echo "${XDG_CACHE_HOME:-$HOME/.cache}/sundog"
}

# need_venv PREFIX PACKAGE...: a Python environment with these packages, made once.
need_venv() {
  local prefix=$1
  shift
  mkdir -p "$(dirname "$prefix")"
  (
    flock 9
    [[ -e $prefix/complete && $(<"$prefix/complete") == "$*" ]] && exit
    echo "== Installing $*, once, in $prefix"
    python3 -m venv --clear "$prefix" &&
      "$prefix/bin/pip" install --quiet --disable-pip-version-check "$@" &&
      echo "$*" >"$prefix/complete"
  ) 9>"$prefix.lock" >&2 || die "pip could not install $*"
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# need_packages NAME...
# Without apt there is no way to tell what is installed, so the build goes ahead and CMake decides.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "sundog: no apt here; the equivalents of these Debian packages are needed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local advice="as root, run: apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    as_root=(sudo)
    [[ -t 0 ]] || as_root+=(--non-interactive)
    "${as_root[@]}" true 2>/dev/null || die "packages are missing and you are not root" "$advice"
  fi
  echo "== Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || echo "sundog: some package lists could not be updated" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    die "the installation failed" "$advice"
}
