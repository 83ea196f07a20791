#!/usr/bin/env bash
#SBATCH --job-name=prospect-campaign
#SBATCH --ntasks=4
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@1800
#SBATCH --requeue
#SBATCH --open-mode=append
# A run that requeues itself until it is done. The arguments are those of `prospect run`:
#
#   sbatch jobs/campaign.sbatch pool.csv --oracle ./simulate --parallel-oracles 4 --isolate-calls \
#       --budget 500 --checkpoint run.h5 --output history.csv
#
# With --isolate-calls each call runs in its own folder, so calls cannot overwrite each other's files.
# USR1 comes 1800 s before the limit. Make that a little longer than a call, which may then finish.
# shellcheck source=jobs/slurm.sh
source "${PROSPECT_JOBS:-jobs}/slurm.sh"

resumable run "$@"
