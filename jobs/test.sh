#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test. Arguments go to ctest.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

build all
ctest --test-dir build --parallel "$(nproc)" --output-on-failure "$@"
