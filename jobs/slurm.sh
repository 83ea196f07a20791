#!/usr/bin/env bash
# Sourced by the SLURM scripts. Set PROSPECT to the program, and LAUNCHER to "mpirun" where srun has no
# PMIx.
set -euo pipefail
PROSPECT=${PROSPECT:-$(command -v prospect || echo "$PWD/build/prospect")}
read -ra launcher <<<"${LAUNCHER:-srun --mpi=pmix}"

# resumable ARGUMENT...: runs prospect on the job's tasks, and passes USR1 on to it. If it stops with
# exit code 75, the job is requeued, at most MOST_RESTARTS times.
resumable() {
  local status=0 signalled='' stopping='' process=''
  trap 'signalled=yes stopping=yes; [[ -z $process ]] || kill -USR1 "$process" || true' USR1
  "${launcher[@]}" "$PROSPECT" "$@" &
  process=$!
  wait "$process" || status=$?
  while [[ $signalled && $status == 138 ]]; do # The trap ended the wait, not the launcher.
    signalled='' status=0
    wait "$process" || status=$?
  done
  if [[ $stopping && $status == 138 ]]; then status=75; fi # It was still starting up.
  if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < ${MOST_RESTARTS:-100})); then
    echo "Requeueing job $SLURM_JOB_ID" >&2
    scontrol requeue "$SLURM_JOB_ID"
  fi
  return "$status"
}
