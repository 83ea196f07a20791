#!/usr/bin/env bash
# Sourced by the SLURM scripts. Set PROSPECT to the program, and LAUNCHER to "mpirun" where srun has no
# PMIx.
set -euo pipefail
warned=''
trap 'warned=yes' USR1 # SLURM's warning may come while no command is running.
PROSPECT=${PROSPECT:-$(command -v prospect || echo "$PWD/build/prospect")}
read -ra launcher <<<"${LAUNCHER:-srun --mpi=pmix}"
# The ranks end together. If one crashes before MPI is up, srun must not let the rest wait for ever.
export SLURM_WAIT=${SLURM_WAIT:-60}

# One task of an array has the whole array's SLURM_JOB_ID, so tasks are named as JOB_TASK instead.
this_job=${SLURM_JOB_ID:-}
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then this_job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; fi

# checkpoint_in ARGUMENT...: prints the checkpoint that prospect's arguments or their --config name.
checkpoint_in() {
  local checkpoint='' config=''
  while (($#)); do
    case $1 in
    --checkpoint) checkpoint=${2:-} ;;
    --checkpoint=*) checkpoint=${1#*=} ;;
    --config) config=${2:-} ;;
    --config=*) config=${1#*=} ;;
    esac
    shift
  done
  if [[ -z $checkpoint && -f $config ]]; then
    checkpoint=$(sed -nE "s/\s+(#.*)?$//; s/^\s*checkpoint\s*=\s*([\"']?)(.*)\1$/\2/Ip" "$config")
  fi
  echo "$checkpoint"
}

# work_saved_in CHECKPOINT: prints the number of queries settled or runs made, or 0 if it is absent.
work_saved_in() {
  { "$PROSPECT" status "$1" 2>/dev/null || true; } | awk -F, '
    NR == 1 { split($0, name) }
    NR == 2 { for (i in name) if (name[i] ~ /^(labels|failed|made)$/) saved += $i }
    END { print saved + 0 }'
}

# Prints how many seconds too early a warning would be now. SLURM warns at once if the script's own
# --signal lead is as long as the time limit, as after `sbatch --time=20 campaign.sbatch`; it may also
# be a minute early. Such a job should work for half its limit before it stops.
seconds_too_early() {
  local lead limit
  lead=$(sed -n 's/^#SBATCH --signal=.*@\([0-9]*\).*/\1/p' "$0")
  limit=$({ squeue --noheader --jobs="$this_job" --format=%l || true; } | # [[DAYS-]HOURS:]MM:SS
    awk -F'[-:]' 'NF > 1 { s = $NF + 60 * $(NF - 1) } NF > 2 { s += 3600 * $(NF - 2) }
                  NF > 3 { s += 86400 * $1 } END { print s + 0 }')
  echo $((limit <= ${lead:-0} + 60 ? limit / 2 - SECONDS : 0))
}

# Handles USR1 during `resumable`, whose variables it uses.
on_warning() {
  local early
  interrupted=yes
  if [[ -z $checkpoint ]]; then
    echo "The time limit is near. This command has no --checkpoint to resume from, so it runs on." >&2
    return 0 # In a trap, a bare return would give the interrupted command's status.
  fi
  early=$(seconds_too_early)
  if ((early > 0)); then
    echo "The time limit is too short for the lead of --signal, so the warning is put off by $early s." >&2
    (sleep "$((early + 1))" && kill -USR1 $$) &
    timers+=($!)
  else
    stopping=yes
    kill -USR1 "$process" || true
  fi
}

# resumable ARGUMENT...: runs prospect on the job's tasks, and passes USR1 on to it. If it stops with
# exit code 75 and has added to its checkpoint, the job is requeued, at most MOST_RESTARTS times.
resumable() {
  local status checkpoint before process interrupted='' stopping='' timers=()
  checkpoint=$(checkpoint_in "$@")
  before=$(work_saved_in "$checkpoint")
  "${launcher[@]}" "$PROSPECT" "$@" &
  process=$!
  trap on_warning USR1
  if [[ $warned ]]; then on_warning; fi
  while true; do
    status=0
    wait "$process" || status=$?
    [[ $interrupted && $status == 138 ]] || break # Otherwise the trap ended the wait.
    interrupted=''
  done
  trap 'warned=yes' USR1
  kill "${timers[@]}" 2>/dev/null || true

  if [[ $stopping && $status == 138 ]]; then status=75; fi # It was still starting up.
  if ((status != 75)); then return "$status"; fi
  if (($(work_saved_in "$checkpoint") <= before)); then
    echo "Job $this_job is not requeued: it saved no label or run, and would fare the same again." \
      "Submit it with a longer --time." >&2
  elif ((${SLURM_RESTART_COUNT:-0} >= ${MOST_RESTARTS:-100})); then
    echo "Job $this_job is not requeued: it has reached MOST_RESTARTS. Submit it again to go on." >&2
  else
    echo "Requeueing job $this_job" >&2
    scontrol requeue "$this_job"
  fi
  return 75
}
