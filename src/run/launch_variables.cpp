#include "run/launch_variables.hpp"

#include <algorithm>
#include <initializer_list>

namespace prospect {
namespace {

using Prefixes = std::initializer_list<std::string_view>;

/// Returns the length of the longest prefix that `variable` starts with, or 0.
std::size_t longest_match(std::string_view variable, Prefixes prefixes) {
  std::size_t longest = 0;
  for (const std::string_view prefix : prefixes) {
    if (variable.starts_with(prefix)) longest = std::max(longest, prefix.size());
  }
  return longest;
}

}  // namespace

// The longest prefix decides, and a variable that matches none is kept. MPI's launchers set a few
// known names among hundreds of settings, so those names are listed. srun exports most of its own
// options, and a later srun reads them back, so for SLURM it is the settings that are listed.
bool describes_our_launch(std::string_view variable) {
  const Prefixes of_the_launch = {
      // Open MPI 4 and 5 describe the ranks and the command with these.
      "OMPI_APP_CTX_", "OMPI_ARGV=", "OMPI_COMMAND=", "OMPI_COMM_WORLD_",
      "OMPI_FILE_LOCATION=", "OMPI_FIRST_RANKS=", "OMPI_LIBDIR_LOC=", "OMPI_NUM_APP_CTX=",
      "OMPI_TOOL_NAME=", "OMPI_UNIVERSE_SIZE=", "OMPI_VERSION=", "OMPI_WORLD_",
      "OMPI_MCA_PREFIXES=", "OMPI_MCA_cpu_type=", "OMPI_MCA_initial_wdir=",
      "OMPI_MCA_mpi_oversubscribe=", "OMPI_MCA_num_procs=", "OMPI_MCA_shmem_RUNTIME_QUERY_hint=",
      "OPAL_OUTPUT_", "OPAL_USER_PARAMS_GIVEN=",
      // These describe Open MPI's daemons, and where those placed our ranks.
      "OMPI_MCA_ess", "OMPI_MCA_orte_", "OMPI_MCA_pmix=", "OMPI_MCA_rmaps_",
      "OMPI_MCA_hwloc_base_cpu_", "ORTE_", "PRTE_LAUNCHED=", "PRTE_SHARED_FS=",
      // The connection to the PMIx or PMI server.
      "PMIX_BFROP_", "PMIX_DSTORE_", "PMIX_GDS_MODULE=", "PMIX_HOSTNAME=", "PMIX_ID=",
      "PMIX_NAMESPACE=", "PMIX_PARAM_FILE_PASSED=", "PMIX_PTL_MODULE=", "PMIX_RANK=",
      "PMIX_SECURITY_MODE=", "PMIX_SERVER_", "PMIX_SYSTEM_TMPDIR=", "PMIX_VERSION=", "PMI_",
      // The SLURM step.
      "SLURM_", "SLURM_PMIX_MAPPING_SERV="};
  const Prefixes kept = {
      // Settings among Open MPI's names above.
      "OMPI_MCA_orte_keep_fqdn_hostnames=", "OMPI_MCA_orte_rsh_agent=",
      "OMPI_MCA_orte_tmpdir_base=", "OMPI_MCA_rmaps_base_oversubscribe=",
      // The SLURM job, which an srun needs in order to start a step in it.
      "SLURM_ARRAY_", "SLURM_CLUSTER", "SLURM_JOB_", "SLURM_RESTART_", "SLURM_SUBMIT_",
      // SLURM's settings.
      "SLURM_ACCOUNT=", "SLURM_CONF", "SLURM_EXIT_", "SLURM_HINT=", "SLURM_JWT=", "SLURM_MPI_TYPE=",
      "SLURM_OVERLAP=", "SLURM_PARTITION=", "SLURM_PMIX_",
      "SLURM_QOS=", "SLURM_RESERVATION=", "SLURM_TIME_FORMAT=", "SLURM_WCKEY="};
  return longest_match(variable, of_the_launch) > longest_match(variable, kept);
}

}  // namespace prospect
