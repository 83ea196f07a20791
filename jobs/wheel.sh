#!/usr/bin/env bash
# Builds a wheel that holds its own libraries, and leaves it in build-wheel/dist. Its user needs no
# compiler, MPI or HDF5. It suits machines with this Python's version and at least this glibc.
#
#   [PYTHON=python3.12] jobs/wheel.sh
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

need_libraries
need python3-dev python3-venv patchelf
tools=$(python_tools wheel-tools 'scikit-build-core<2' nanobind 'auditwheel<6.5') # Later ones refuse Debian 12's patchelf.
rm -rf build-wheel/dist build-wheel/plain
# Under the name that CMake gives the compiler, ccache finds the objects of build/.
CXX=${CXX:-c++} "$tools/bin/pip" wheel --quiet --no-deps --no-build-isolation --wheel-dir build-wheel/plain \
  --config-settings build-dir=build-wheel \
  --config-settings "cmake.define.PROSPECT_WERROR=${PROSPECT_WERROR:-OFF}" .
"$tools/bin/auditwheel" repair --wheel-dir build-wheel/dist build-wheel/plain/*.whl 2>build-wheel/repair.log ||
  { cat build-wheel/repair.log >&2 && exit 1; }
ls build-wheel/dist/*.whl
