#!/usr/bin/env bash
# This stands in for the person or the laboratory in the how-to guides. SENT is a file of rows from
# `prospect suggest` or an audit. It is printed with its column `label` filled in from the last
# column of TRUTH. If it has no such column, one is added.
#
#   examples/fill_in.sh SENT TRUTH
set -euo pipefail
awk -F, -v OFS=, '
  NR == FNR { label[FNR - 2] = $NF; next }
  FNR == 1 { for (i = 1; i <= NF; i++) if ($i == "label") at = i }
  { $(at ? at : NF + 1) = FNR == 1 ? "label" : label[$1]; print }' "$2" "$1"
