#!/usr/bin/env bash
#SBATCH --job-name=prospect-scaling
#SBATCH --ntasks=64
#SBATCH --exclusive
#SBATCH --time=1:00:00
# The scaling study on 1, 2, 4, ... of this job's tasks. From the top of the tree:
#
#   ROWS="50000 200000" sbatch --ntasks=256 jobs/scaling.sbatch [FOLDER [BENCH_OPTION...]]
export PROSPECT=${PROSPECT:-$PWD/build/prospect}
export LAUNCHER=${LAUNCHER:-srun --mpi=pmix --distribution=pack --ntasks}
"${PROSPECT_JOBS:-jobs}/scaling.sh" "$@"
