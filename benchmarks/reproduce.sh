#!/usr/bin/env bash
# Reruns the experiments of docs/results.md and prints their tables.
#
#   benchmarks/reproduce.sh [DATA_FOLDER [PART...]]
#
# Generated and bundled tables need no folder; any other table that is not in it is passed over.
# RUNS sets the runs of recall, audits, preferences, relevance, anywhere and stream.
# The part `tables` also runs the program that RELEASE names.
RELEASE=${RELEASE:+$(realpath -e "$RELEASE")} || exit 2
export RELEASE
folder=$(realpath -e "${1:-.}") || exit 2
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

need python3-numpy python3-sklearn
build prospect_main
OMP_NUM_THREADS=1 /usr/bin/python3 benchmarks/reproduce.py build/prospect "$folder" "${@:2}"
