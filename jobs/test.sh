#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test. Arguments go to ctest, and the
# Python package's tests are then left out.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

if ((EUID == 0)); then # For the packages and the cluster; without root, those tests say what they skip.
  need dpkg-dev file slurmctld slurmd slurm-client iproute2 hostname
fi
build all
ctest --test-dir build --parallel "$(nproc)" --output-on-failure "$@"
(($# > 0)) || jobs/test_python.sh
