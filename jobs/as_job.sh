#!/usr/bin/env bash
# An oracle that runs a command as a SLURM job of its own, and cancels that job if the call is ended.
#
#   prospect run ... --parallel-oracles 8 --isolate-calls \
#       --oracle 'jobs/as_job.sh "$PROSPECT_START_DIR/simulate" --ntasks=64 --time=2:00:00'
#
# The first argument is the command, and the others go to sbatch. The job runs in the call's working
# folder, which --isolate-calls makes a separate one for each call.
set -euo pipefail
trap 'scancel "$(cut -d";" -f1 "$PROSPECT_DIR/job")"; exit 143' TERM
status=0
sbatch --wait --parsable --input="$PROSPECT_DIR/input.csv" --output="$PROSPECT_DIR/job.out" \
  --error="$PROSPECT_DIR/job.err" "${@:2}" --wrap="$1" >"$PROSPECT_DIR/job" &
wait $! || status=$?
cat "$PROSPECT_DIR/job.err" >&2
cat "$PROSPECT_DIR/job.out"
exit "$status"
