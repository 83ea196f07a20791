#!/usr/bin/env bash
# Fuzzes each parser, and stops at the first fault. Its input is put into tests/fuzz/corpus, which
# the tests replay.
#
#   jobs/fuzz.sh [SECONDS [PARSER...]]    The default is 600 s for each folder of that corpus.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

need_libraries
need clang libclang-rt-dev
CXX=clang++ cmake -S tests/fuzz -B build/fuzz -G Ninja --log-level=WARNING
cmake --build build/fuzz --parallel "$(nproc)"
parsers=("${@:2}")
((${#parsers[@]})) || parsers=(tests/fuzz/corpus/*)
for parser in "${parsers[@]##*/}"; do
  mkdir -p "build/fuzz/$parser"
  PROSPECT_PARSER=$parser build/fuzz/fuzzer "build/fuzz/$parser" "tests/fuzz/corpus/$parser" \
    -max_total_time="${1:-600}" -max_len=1000 -timeout=30 -rss_limit_mb=4000 \
    -artifact_prefix="tests/fuzz/corpus/$parser/"
done
