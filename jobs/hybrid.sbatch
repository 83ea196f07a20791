#!/usr/bin/env bash
#SBATCH --job-name=prospect-hybrid
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
# Any command, on one rank for each node with threads inside:
#
#   sbatch --cpus-per-task=64 jobs/hybrid.sbatch suggest pool.h5 --batch 96 --output next.csv
#
# A command with a --checkpoint requeues itself. Any other must finish within the time limit.
# shellcheck source=jobs/slurm.sh
source "${PROSPECT_JOBS:-jobs}/slurm.sh"

export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK # srun does not inherit the job's value.
# mpirun would pin each rank to one core. Open MPI 4 reads the first name, and Open MPI 5 the second.
export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
resumable "$@" --threads "$SLURM_CPUS_PER_TASK"
