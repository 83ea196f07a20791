#!/usr/bin/env bash
#SBATCH --job-name=prospect-study
#SBATCH --ntasks=1
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
# A study as a job array that counts from 0. Submitted without --array, it merges the parts, makes any
# run that is missing, and writes NAME.h5, NAME.csv and NAME.html. After the name come the arguments of
# `prospect study`.
#
#   study=(wine wine.csv --strategies expected-cost,bald --runs 1000)
#   parts=$(sbatch --parsable --array=0-19 jobs/study_array.sbatch "${study[@]}")
#   sbatch --dependency="afterany:$parts" jobs/study_array.sbatch "${study[@]}"
# shellcheck source=jobs/slurm.sh
source "${PROSPECT_JOBS:-jobs}/slurm.sh"

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  resumable study "${@:2}" --part "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --checkpoint "$1.part-$SLURM_ARRAY_TASK_ID.h5"
else
  "$PROSPECT" merge "$1".part-*.h5 --checkpoint "$1.h5"
  resumable study "${@:2}" --checkpoint "$1.h5" --output "$1.csv"
  "$PROSPECT" report "$1.h5" --output "$1.html"
fi
