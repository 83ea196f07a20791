#!/usr/bin/env bash
# The figures of docs/performance.md. Run it while nothing else does.
#
#   [MAGIC=path/to/magic.csv] benchmarks/benchmark.sh [PART...]
#
# The parts are small and million (the default), ranks, large, growth, race, curves, local,
# projection, densities and shortcuts; and for the default model batches, labels, steps, cliffs,
# default-million, numbers, classes (with BANKING set), forest (with HIV) and sparse (with MAGIC).
# Those also time the program that RELEASE names, for up to PATIENCE seconds each.
MAGIC=${MAGIC:+$(realpath -e "$MAGIC")} || exit 2
HIV=${HIV:+$(realpath -e "$HIV")} || exit 2
RELEASE=${RELEASE:+$(realpath -e "$RELEASE")} || exit 2
BANKING=${BANKING:+$(realpath -e "$BANKING")} || exit 2
export MAGIC HIV BANKING RELEASE
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

need python3-numpy python3-scipy python3-sklearn libopenblas0-pthread time
build prospect_main
/usr/bin/python3 benchmarks/benchmark.py "$@"
