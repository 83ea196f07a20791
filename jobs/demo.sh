#!/usr/bin/env bash
# Installs what is missing, builds build/prospect, and lets it learn Ionosphere on two ranks.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

build prospect_main
rm -f build/demo.h5 build/demo.h5.previous
cat <<'TEXT'

Ionosphere: 351 radar returns, good or bad (see data/README.md). All labels start hidden.
prospect buys 50, one at a time; accuracy is measured on the rows that it has not bought.

TEXT
launch 2 build/prospect run data/ionosphere.csv --replay --budget 50 --checkpoint build/demo.h5 --quiet |
  while IFS=, read -r step row _ label risk accuracy _; do
    if [[ $step == step ]]; then
      printf '%5s %5s %6s %7s %9s\n' "$step" "$row" "$label" "$risk" "$accuracy"
    else
      LC_ALL=C printf '%5d %5d %6s %7.3f %9.3f\n' "$step" "$row" "$label" "$risk" "$accuracy"
    fi
  done
printf '\nOn a table of your own: build/prospect suggest TABLE.csv\n'
