#!/usr/bin/env bash
# Installs the build outside the tree, plainly and from both packages, and uses each copy: the program,
# and a client of the library. With `git` as well, a client fetches and builds this tree's last commit,
# which takes some minutes.
#
#   tests/install.sh BUILD_FOLDER [git]
set -euo pipefail
build=$(realpath "$1")
tree=$(realpath "$(dirname "$0")/..")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$home"
cp -r "$tree/examples/client" .
printf 'x,label\n0,0\n1,\n2,\n3,\n4,\n5,\n6,\n7,\n8,1\n' >pool.csv

# use NAME PROGRAM CMAKE_OPTION
use() {
  cmake -S client -B "$1-client" -G Ninja --log-level=WARNING "$3" >/dev/null
  cmake --build "$1-client" >"$1.log" || { cat "$1.log" && exit 1; }
  local row
  row=$("$2" suggest pool.csv --quiet | awk -F, 'NR == 2 { print $1 }')
  [[ $row == [345] && $("$1-client/client") == "label row $row" ]]
  echo "ok: $1"
}

cmake --install "$build" --prefix plain >/dev/null
use plain plain/bin/prospect "-DCMAKE_PREFIX_PATH=$home/plain"
grep -q 'density suggest' plain/share/man/man1/prospect.1
# shellcheck source=/dev/null
source plain/share/bash-completion/completions/prospect
COMP_WORDS=(prospect density run --parallel) COMP_CWORD=3
_prospect
[[ ${COMPREPLY[*]} == --parallel-oracles ]]

cpack --config "$build/CPackConfig.cmake" -G TGZ -B packages >/dev/null
mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components=1
use tarball tarball/bin/prospect "-DCMAKE_PREFIX_PATH=$home/tarball"

if command -v dpkg-shlibdeps >/dev/null; then
  cpack --config "$build/CPackConfig.cmake" -G DEB -B packages >/dev/null
  dpkg-deb --field packages/*.deb Depends | grep -q libhdf5
  dpkg-deb --extract packages/*.deb deb
  use deb deb/usr/bin/prospect "-DCMAKE_PREFIX_PATH=$home/deb/usr"
fi

if [[ ${2:-} == git ]]; then use git git-client/_deps/prospect-build/prospect "-DPROSPECT_GIT=file://$tree"; fi
