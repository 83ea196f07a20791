#!/usr/bin/env bash
# A strong and a weak scaling study, drawn as a page. jobs/scaling.sbatch runs it under SLURM.
#
#   [RANKS="1 2 4"] [ROWS="20000 50000"] [RACED_ROWS="1000000"] jobs/scaling.sh [FOLDER [BENCH_OPTION...]]
set -euo pipefail
folder=$(realpath -m "${1:-scaling}")
if [[ -z ${PROSPECT:-} ]]; then
  # shellcheck source=jobs/setup.sh
  source "$(dirname "$0")/setup.sh"
  build prospect_main
  PROSPECT=$PWD/build/prospect
fi
read -ra launcher <<<"${LAUNCHER:-mpirun --allow-run-as-root --oversubscribe -np}"
if [[ -z ${RANKS:-} ]]; then
  for ((ranks = 1; ranks <= ${SLURM_NTASKS:-$(nproc)}; ranks *= 2)); do RANKS+="$ranks "; done
fi
options=(--length-scale 4 --signal-variance 10 --labelled 50 --threads 1 --checkpoint "$folder/scaling.h5" "${@:2}")

bench() {
  echo "$ranks rank(s): $*" >&2
  "${launcher[@]}" "$ranks" "$PROSPECT" bench "${options[@]}" "$@" >/dev/null
}

mkdir -p "$folder"
for ranks in $RANKS; do
  for rows in ${ROWS:-20000 50000}; do bench --search exhaustive --rows "$rows"; done
  for rows in ${RACED_ROWS:-100000 1000000}; do bench --search race --rows "$rows"; done
  bench --search exhaustive --rows "${WEAK_ROWS:-20000}" --weak pairs
  bench --search race --rows "${WEAK_ROWS:-100000}" --weak rows
done
"$PROSPECT" report "$folder/scaling.h5" --output "$folder/scaling.html"
echo "See $folder/scaling.html" >&2
