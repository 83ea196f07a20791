#!/usr/bin/env bash
# Sourced by the other scripts: goes to the top of the tree, and gives them the functions below.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$PWD} # So that the build of the wheel shares its objects with build/.

# need PACKAGE...: installs the Debian packages that are missing.
need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is no Debian or Ubuntu, so nothing is installed. The equivalents of these are needed: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    printf 'Some packages are missing. Install them, then run this again:\n  sudo apt-get install %s\n' \
      "${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}" >&2
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_libraries() {
  need g++ cmake ninja-build ccache libopenmpi-dev openmpi-bin libeigen3-dev libhdf5-dev \
    libboost-dev libboost-iostreams-dev libboost-locale-dev libboost-program-options-dev \
    libfmt-dev libhwy-dev libnlopt-dev liborcus-dev libsvm-dev libutf8proc-dev \
    libgtest-dev libgmock-dev python3
}

# python_tools NAME PACKAGE...: prints the folder of a virtual environment that has those packages.
python_tools() {
  local python=${PYTHON:-/usr/bin/python3} folder
  folder=${XDG_CACHE_HOME:-$HOME/.cache}/prospect/$1-$("$python" -V | tr -dc 0-9.)
  if [[ $(cat "$folder/packages" 2>/dev/null) != "${*:2}" ]]; then
    "$python" -m venv --clear "$folder" >&2 && "$folder/bin/pip" install --quiet "${@:2}" >&2 || exit 1
    echo "${*:2}" >"$folder/packages"
  fi
  echo "$folder"
}

# build TARGET: in build/. Warnings are errors if PROSPECT_WERROR is ON.
build() {
  need_libraries
  if [[ ! -f build/CMakeCache.txt ]]; then
    cmake -S . -B build -G Ninja --log-level=WARNING >&2
  fi
  if [[ -n ${PROSPECT_WERROR:-} ]]; then
    cmake -B build "-DPROSPECT_WERROR=$PROSPECT_WERROR" --log-level=WARNING >&2
  fi
  cmake --build build --parallel "$(nproc)" --target "$@" >&2
}

# launch RANKS COMMAND...: under mpirun, also as root and on a machine with fewer cores.
launch() {
  mpirun --allow-run-as-root --oversubscribe --bind-to none -np "$@"
}
