#!/usr/bin/env bash
# This stands in for the person or the laboratory in the how-to guides. SENT is a file of rows from
# `prospect suggest` or an audit. It is printed with a last column `label`, which is looked up in
# the last column of TRUTH.
#
#   examples/fill_in.sh SENT TRUTH
set -euo pipefail
awk -F, '
  NR == FNR { label[FNR - 2] = $NF; next }
  FNR == 1 { comma = $NF == "label" ? "" : ","; print $0 (comma ? ",label" : ""); next }
  { print $0 comma label[$1] }' "$2" "$1"
