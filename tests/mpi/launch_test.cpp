// Launchers other than mpirun, and the interactive shell of srun, are in tests/cluster.sh.
#include "mpi/launch.hpp"

#include "support/program.hpp"

namespace prospect::test {
namespace {

TEST(Launch, TasksThatEachGetAWorldOfTheirOwnAreRefused) {
  // This is what srun --mpi=pmi2 sets. With no server behind it, MPI starts a singleton.
  const Words pmi2 = {"PMI_RANK=0", "PMI_SIZE=4", "OMPI_MCA_ess_singleton_isolated=1",
                      "OMPI_MCA_pml=ob1"};
  const Outcome outcome = Process(pmi2 + launch("prospect") + Words{"--version"}).wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, says({"4 tasks", "--mpi=pmix"}));
  EXPECT_NO_THROW(require_connected({.tasks = 4, .has_pmi = true}, 4));
  EXPECT_NO_THROW(require_connected({.tasks = 0, .has_pmi = true}, 1));
}

TEST(Launch, ASingleTaskDoesNotStartMpi) {
  const Words step = {"SLURM_STEP_NUM_TASKS=1", "PMIX_RANK=0", "PMIX_NAMESPACE=slurm.pmix.1.0",
                      "OMPI_MCA_pml=absent"};  // MPI could not start with this.
  EXPECT_EQ(Process(step + launch("prospect") + Words{"--version"}).wait().status, 0);
}

TEST(Launch, WithoutSharedWindowsEachRankGetsACopy) {
  for (const char* choice : {"OMPI_MCA_osc=ucx", "OMPI_MCA_osc=^sm"}) {
    const Outcome outcome =
        Process(Words{choice} + launch("tests/dispatcher_probe", 3) + Words{"published", "1"})
            .wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(numbers(outcome.out, "sum"), testing::ElementsAre(2e5, 4e5, 6e5));
  }
}

}  // namespace
}  // namespace prospect::test
