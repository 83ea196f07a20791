#include <filesystem>
#include <thread>

#include "base/random.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

class RunCommand : public testing::Test {
 protected:
  Scratch scratch;
  std::string pool = scratch.write("pool.csv", output_of({"generate", "ripley", "--rows", "600"}));

  Words command(const std::string& checkpoint, int budget, const Words& more = {}) {
    return Words{"run",
                 pool,
                 "--replay",
                 "--budget",
                 std::to_string(budget),
                 "--checkpoint",
                 scratch.path(checkpoint)} +
           more;
  }
};

TEST_F(RunCommand, LearnsAndGivesOneHistoryOnAnyRanks) {
  const std::string history = output_of(command("alone", 25));
  EXPECT_EQ(column(history, "step").back(), "25");
  EXPECT_GT(numbers(history, "accuracy").back(), 0.85);
  const auto labels = column(read_file(pool), "label");
  for (const Record& step : parse_csv(history)) {
    EXPECT_EQ(step.at("label"), labels[std::stoi(step.at("row"))]);
  }
  for (const int ranks : {1, 2, 5}) {
    EXPECT_EQ(output_of(command(std::to_string(ranks), 25), ranks), history);
  }
}

TEST_F(RunCommand, KilledAtAnyMomentItEndsWithTheUninterruptedHistory) {
  Rng rng(4);
  int interrupted = 0;
  for (int i = 0; i < 6; ++i) {
    // Killed a random time after its next checkpoint appears, so always in mid-run.
    std::error_code absent;
    const auto written = [&] {
      return std::filesystem::last_write_time(scratch.path("k"), absent);
    };
    const auto before = written();
    Process process(launch("prospect", i == 3 ? 2 : 0) + command("k", 500));
    while (written() == before) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::this_thread::sleep_for(std::chrono::microseconds(rng.below(40'000)));
    process.kill();
    interrupted += process.wait().status == 137 ? 1 : 0;
  }
  EXPECT_EQ(interrupted, 6);
  const int budget = static_cast<int>(parse_csv(output_of(command("k", 0))).size()) + 5;
  EXPECT_GT(budget, 5);
  EXPECT_EQ(output_of(command("k", budget), 3), output_of(command("whole", budget)));
}

TEST_F(RunCommand, ALargerBudgetExtendsEvenFromTheMiddleOfABatch) {
  for (const std::string strategy : {"expected-cost", "random"}) {
    const Words more = {"--batch", "4", "--strategy", strategy};
    EXPECT_EQ(parse_csv(output_of(command(strategy, 6, more))).size(), 6);
    EXPECT_EQ(output_of(command(strategy, 11, more)), output_of(command(strategy + "2", 11, more)));
  }
}

TEST_F(RunCommand, RefusesAnotherProblemAndLeavesTheCheckpointAlone) {
  output_of(command("c", 2));
  const std::string stored = read_file(scratch.path("c"));
  EXPECT_THAT(error_of(command("c", 3, {"--cost-fn", "2"})), says({"--cost-fn '1'", "now '2'"}));
  EXPECT_THAT(error_of(command("c", 3, {"--update", "site"})), says({"update=site"}));
  EXPECT_THAT(error_of(command("c", 3, {"--ignore", "x2"})), says({"other features", "600 x 1"}));
  EXPECT_THAT(error_of(command("c", 3, {"--output", scratch.path("c")})), says({"would replace"}));
  EXPECT_EQ(read_file(scratch.path("c")), stored);

  const std::string cut = stored.substr(0, stored.size() / 2);
  scratch.write("c", cut);
  EXPECT_THAT(error_of(command("c", 3)), says({"damaged"}));
  EXPECT_EQ(read_file(scratch.path("c")), cut);
}

TEST_F(RunCommand, AFullDiskLeavesTheLastCheckpointWhole) {
  output_of(command("c", 3));
  const Outcome outcome = Process(Words{"sh", "-c", "ulimit -f 4; exec \"$@\"", "sh"} +
                                  launch("prospect") + command("c", 5))
                              .wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, says({"cannot write", "unchanged"}));
  EXPECT_EQ(output_of(command("c", 5)), output_of(command("whole", 5)));
}

TEST_F(RunCommand, NeverAsksForAnEmptyLabelAndEndsWhenThePoolDoes) {
  pool = scratch.write("few.csv", "x,label\n1,no\n2,\n3,yes\n4,\n");
  const Outcome outcome = run_prospect(command("c", 9));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(column(outcome.out, "row"), testing::UnorderedElementsAre("0", "2"));
  EXPECT_THAT(outcome.err, says({"exhausted"}));
  const auto p = numbers(output_of({"predict", pool}), "p");
  EXPECT_NEAR(numbers(outcome.out, "risk")[1],
              (std::min(p[1], 1 - p[1]) + std::min(p[3], 1 - p[3])) / 2, 1e-9);
}

TEST_F(RunCommand, StopsWhenALabelIsNoLongerWorthItsPrice) {
  const auto saving = numbers(output_of(command("whole", 40)), "saving");
  std::size_t bought = 0;
  for (int below = 0; (below = 1000 * saving.at(bought) < 8 ? below + 1 : 0) < 3;) ++bought;
  const Outcome outcome = run_prospect(
      command("c", 40, {"--label-cost", "8", "--population", "1000", "--patience", "3"}));
  EXPECT_GT(bought, 5);
  EXPECT_EQ(parse_csv(outcome.out).size(), bought);
  EXPECT_THAT(outcome.err, says({"--label-cost 8", "1000 rows"}));
  EXPECT_EQ(numbers(output_of(command("c", 40)), "saving"), saving);  // The rule can be lifted.
}

TEST_F(RunCommand, StopsAtATargetRisk) {
  const auto risk =
      numbers(output_of(command("c", 99, {"--target-risk", "0.2", "--patience", "2"})), "risk");
  ASSERT_THAT(risk.size(), testing::AllOf(testing::Gt(2), testing::Lt(99)));
  EXPECT_LE(std::max(risk.rbegin()[0], risk.rbegin()[1]), 0.2);
  EXPECT_GT(risk.rbegin()[2], 0.2);
}

}  // namespace
}  // namespace prospect::test
