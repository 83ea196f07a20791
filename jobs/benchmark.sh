#!/usr/bin/env bash
# The figures of docs/performance.md. Run it while nothing else does.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

need python3-numpy python3-scipy libopenblas0-pthread
build prospect_main query_bench
OPENBLAS_NUM_THREADS=1 /usr/bin/python3 jobs/benchmark.py
