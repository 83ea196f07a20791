// A child process must not inherit some of MPI's and SLURM's environment variables.
#pragma once

#include <string_view>

namespace prospect {

/// Returns whether "NAME=value" describes the launch that started this process: its rank, its
/// servers, its placement or its SLURM step. A child that saw it would take itself for one of our
/// ranks, or an srun would repeat our step's shape. A site's settings (OPAL_PREFIX, OMPI_MCA_pml,
/// SLURM_MPI_TYPE) and the SLURM job's own variables are not part of the launch.
bool describes_our_launch(std::string_view variable);

}  // namespace prospect
