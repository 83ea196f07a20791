#!/usr/bin/env bash
# Reruns the experiments of docs/results.md and prints their tables.
#
#   benchmarks/reproduce.sh [DATA_FOLDER [PART...]]
#
# Generated and bundled tables need no folder; any other table that is not in it is passed over.
folder=$(realpath -e "${1:-.}") || exit 2
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

build prospect_main
python3 benchmarks/reproduce.py build/prospect "$folder" "${@:2}"
