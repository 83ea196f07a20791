#!/usr/bin/env bash
# The tests that run in one process, under AddressSanitizer and UBSan in build/sanitized. Then the
# thread pool and the Learner under ThreadSanitizer in build/threads, which is also the check that
# the engine builds without MPI and HDF5. Arguments go to ctest.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

# check FOLDER CMAKE_OPTION...
check() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING --no-warn-unused-cli -DCMAKE_BUILD_TYPE=None \
    -DPROSPECT_INSTALL=OFF "${@:2}"
  cmake --build "$1" --parallel "$(nproc)" --target prospect_tests learner
  ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure "${arguments[@]}"
}

need_libraries
arguments=("$@")
export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.txt:print_suppressions=0
check build/sanitized -DPROSPECT_SANITIZE=address,undefined -DPROSPECT_MPI=OFF
check build/threads -DPROSPECT_SANITIZE=thread -DPROSPECT_ENGINE_ONLY=ON \
  -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON
