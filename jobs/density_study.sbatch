#!/usr/bin/env bash
#SBATCH --job-name=prospect-density
#SBATCH --ntasks=16
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
# A query-density study that requeues itself, and its report. After a name come the arguments of
# `prospect density study`; the results are NAME.h5, NAME.csv and NAME.html.
#
#   sbatch jobs/density_study.sbatch audit --model strata --features 10 --runs 400
# shellcheck source=jobs/slurm.sh
source "${PROSPECT_JOBS:-jobs}/slurm.sh"

resumable density study "${@:2}" --checkpoint "$1.h5" --output "$1.csv"
"$PROSPECT" report "$1.h5" --output "$1.html"
