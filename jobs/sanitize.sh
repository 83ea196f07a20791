#!/usr/bin/env bash
# The unit tests under AddressSanitizer and UBSan, in build/sanitized. Arguments go to ctest.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

need_libraries
cmake -S . -B build/sanitized -G Ninja --log-level=WARNING -DPROSPECT_SANITIZE=ON \
  -DCMAKE_BUILD_TYPE=None -DPROSPECT_INSTALL=OFF
cmake --build build/sanitized --parallel "$(nproc)" --target prospect_tests
export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.txt:print_suppressions=0
ctest --test-dir build/sanitized --parallel "$(nproc)" --output-on-failure "$@"
