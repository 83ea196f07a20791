#include "run/process.hpp"

#include "run/launch_variables.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

TEST(LaunchVariables, ASitesSettingsAreKeptAndOurLaunchIsNot) {
  for (const char* setting :
       {"PATH=/bin", "OPAL_PREFIX=/opt/mpi", "PMIX_INSTALL_PREFIX=/opt/pmix", "OMPI_MCA_pml=ucx",
        "OMPI_MCA_pmix_base_verbose=1", "PMIX_MCA_gds=hash", "PRTE_MCA_plm=ssh", "OMPI_CC=gcc",
        "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_MCA_orte_tmpdir_base=/scratch", "SLURM_MPI_TYPE=pmix",
        "SLURM_PMIX_DIRECT_CONN=false", "SLURM_ACCOUNT=lab", "SLURM_JOB_ID=7"}) {
    EXPECT_FALSE(describes_our_launch(setting)) << setting;
  }
  for (const char* ours :
       {"OMPI_COMM_WORLD_SIZE=2", "OMPI_MCA_ess=^singleton", "OMPI_MCA_orte_hnp_uri=1.0;tcp",
        "OMPI_MCA_pmix=^s1", "OMPI_MCA_rmaps_base_mapping_policy=node", "PRTE_LAUNCHED=1",
        "PMIX_RANK=0", "PMIX_SERVER_URI41=x", "PMI_FD=10", "SLURM_STEP_NUM_TASKS=4",
        "SLURM_NTASKS=4", "SLURM_LABELIO=1", "SLURM_PMIX_MAPPING_SERV=(vector)"}) {
    EXPECT_TRUE(describes_our_launch(ours)) << ours;
  }
}

TEST(RunChild, GivesTheInputAndReturnsBothStreamsAndTheStatus) {
  const ChildResult child = run_child("cat; echo $WORD >&2; exit 3", "in", {"WORD=err"});
  EXPECT_EQ(child.out, "in");
  EXPECT_EQ(child.err, "err\n");
  EXPECT_EQ(child.status, 3);
}

}  // namespace
}  // namespace prospect::test
