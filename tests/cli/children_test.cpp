// What the commands that prospect starts inherit, and that they end with it.
#include "support/campaign.hpp"

namespace prospect::test {
namespace {

class Children : public Campaign {
 protected:
  /// A strategy that never answers. Its own child ignores TERM, and writes its id to `name`.pid.
  Words stuck_strategy(const std::string& name) {
    return {"--strategy", "command", "--command",
            "sh -c 'trap \"\" TERM; echo $$ >" + scratch.path(name + ".pid") +
                "; exec sleep 600' & wait"};
  }

  /// Sends the signal (0 for none) once that strategy runs, and returns prospect's exit code.
  int interrupt(const Words& arguments, const std::string& name, int signal) {
    Process process(launch("prospect") + arguments + stuck_strategy(name));
    await([&] { return !lines(name + ".pid").empty(); });
    process.kill(signal);
    await([&] { return !is_alive(std::to_string(process.id())); });
    await([&] { return !is_alive(lines(name + ".pid").at(0)); });
    process.kill();
    return process.wait().status;
  }

  Words fixed = {"--length-scale", "5", "--signal-variance", "9"};
};

TEST_F(Children, ASignalOrTheTimeLimitEndsACommandStrategy) {
  EXPECT_EQ(interrupt(run("term", 2, ":", fixed), "term", SIGTERM), 75);
  EXPECT_EQ(interrupt(run("int", 2, ":", fixed), "int", SIGINT), 75);
  EXPECT_EQ(interrupt(run("time", 2, ":", fixed + Words{"--time-limit", "3"}), "time", 0), 75);
}

TEST_F(Children, ACommandStrategyDoesNotOutliveAKilledProspect) {
  EXPECT_NE(interrupt(Words{"suggest", pool} + fixed, "term", SIGTERM), 0);
  EXPECT_EQ(interrupt(Words{"suggest", pool} + fixed, "kill", SIGKILL), 128 + SIGKILL);
}

TEST_F(Children, AnOracleKeepsTheSitesSettingsAndMayItselfUseMpi) {
  std::string mpirun;
  for (const std::string& word : launch("tests/dispatcher_probe", 2)) mpirun += word + ' ';
  const std::string before = "env >" + scratch.path("env") + "; " + mpirun +
                             "results 1 </dev/null >" + scratch.path("sums") + " || exit 1";
  const Outcome outcome = Process(Words{"SLURM_MPI_TYPE=pmix"} + launch("prospect", 2) +
                                  run("c", 1, before, fixed + Words{"--oracle-retries", "0"}))
                              .wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_FALSE(lines("sums").empty());
  EXPECT_THAT(lines("env"), testing::IsSupersetOf({"SLURM_MPI_TYPE=pmix", "OMPI_MCA_pml=ob1"}));
  EXPECT_THAT(lines("env"), testing::Not(testing::Contains(testing::StartsWith("PMIX_RANK="))));
}

TEST_F(Children, OpenMpBindingDoesNotConfineTheOracleToOneCore) {
  const std::string show = "grep Cpus_allowed_list /proc/self/status";
  Process(Words{"OMP_PROC_BIND=true", "OMP_PLACES=cores"} + launch("prospect") +
          run("c", 1, show + " >" + scratch.path("cores"), fixed))
      .wait();
  EXPECT_EQ(read_file(scratch.path("cores")), Process({"sh", "-c", show}).wait().out);
}

}  // namespace
}  // namespace prospect::test
