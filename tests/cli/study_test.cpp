#include <filesystem>
#include <span>
#include <thread>

#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

const Words kSmallStudy = {"study", "ripley", "--pool-size", "60", "--queries", "8"};

TEST(StudyCommand, IsTheSameOnAnyRanksAndPairsItsRuns) {
  Scratch scratch;
  const Words command =
      kSmallStudy + Words{"--runs", "6", "--strategies", "expected-cost,qbc:committee=2,self-conf"};
  const std::string alone =
      output_of(command + Words{"--threads", "1", "--run-curves", scratch.path("c.csv")});
  EXPECT_THAT(column(alone, "strategy"),
              ElementsAre("expected-cost", "qbc:committee=2", "self-conf", "random"));
  EXPECT_NEAR(numbers(alone, "top_accuracy")[0], 0.91, 0.015);
  for (const int ranks : {2, 5}) EXPECT_EQ(output_of(command, ranks), alone);

  const auto accuracy = column(read_file(scratch.path("c.csv")), "accuracy");
  constexpr std::size_t kPerStrategy = std::size_t{6} * 9;
  ASSERT_EQ(accuracy.size(), 4 * kPerStrategy);
  EXPECT_EQ(accuracy[9], accuracy[9 + 3 * kPerStrategy]);  // The same run's start.
  EXPECT_NE(accuracy[9], accuracy[0]);
}

TEST(StudyCommand, ResumesAfterAKillAndExtends) {
  Scratch scratch;
  const Words kept = kSmallStudy + Words{"--checkpoint", scratch.path("s.h5")};
  output_of(kept + Words{"--runs", "3"});
  const auto before = std::filesystem::last_write_time(scratch.path("s.h5"));
  Process process(launch("prospect") + kept + Words{"--runs", "40"});
  while (std::filesystem::last_write_time(scratch.path("s.h5")) == before)
    std::this_thread::yield();
  process.kill();
  process.wait();
  EXPECT_EQ(output_of(kept + Words{"--runs", "40"}, 2),
            output_of(kSmallStudy + Words{"--runs", "40"}));
  EXPECT_THAT(error_of(kept + Words{"--runs", "5"}), says({"holds 40"}));
  EXPECT_THAT(error_of(kept + Words{"--runs", "40", "--seed", "1"}), says({"--seed"}));
}

TEST(StudyCommand, HonoursBatchesCostsAndATestTable) {
  Scratch scratch;
  const std::string pool =
      scratch.write("pool.csv", output_of({"generate", "two-gaussians", "--rows", "40"}));
  const std::string test = scratch.write("test.csv", "x2,x1,label\n-1.5,1.5,1\n1.5,-1.5,1\n");
  output_of({"study", pool, "--test", test, "--strategies", "bald", "--runs", "2", "--queries",
             "25", "--batch", "10", "--cost-fn", "2", "--curves", scratch.path("c.csv")});
  const std::string curves = read_file(scratch.path("c.csv"));
  const auto queries = column(curves, "queries");
  EXPECT_THAT(std::span(queries).first(5), ElementsAre("0", "10", "20", "25", "0"));
  // One of the two test rows is a false negative, which costs 2.
  EXPECT_EQ(numbers(curves.substr(0, curves.find("bald,auc")), "mean")[7], 1);
}

TEST(StudyCommand, RefusesWhatCannotBeRun) {
  Scratch scratch;
  EXPECT_THAT(error_of({"study", scratch.write("t.csv", "x,label\n1,0\n2,1\n3,1\n"), "--queries",
                        "1", "--start", "none"}),
              says({"needs 3"}));
  EXPECT_THAT(error_of({"study", "ripley", "--classes", "1,0"}), says({"--classes needs a file"}));
  const Words base = {"study", source("data/ionosphere.csv")};
  EXPECT_THAT(error_of(base + Words{"--pool-size", "351"}),
              says({"351 labelled rows", "3 to 350"}));
  EXPECT_THAT(error_of(base + Words{"--pool-size", "20"}), says({"--queries is 50", "18 rows"}));
  EXPECT_THAT(error_of(base + Words{"--strategies", "qbc,qbc:committee=100"}), says({"twice"}));
  EXPECT_THAT(error_of(base + Words{"--strategies", "qbc:committee=1"}),
              says({"--committee", "from 2"}));
}

TEST(OwnStrategy, InCppItRunsInAStudyUnderMpi) {
  const Words study = kSmallStudy + Words{"--runs", "4", "--strategies", "farthest"};
  const Outcome alone = Process(launch("tests/farthest/farthest") + study).wait();
  EXPECT_THAT(column(alone.out, "strategy"), ElementsAre("farthest", "random"));
  EXPECT_EQ(Process(launch("tests/farthest/farthest", 3) + study).wait().out, alone.out);
}

TEST(OwnStrategy, InPythonMarginSamplingReproducesUncertainty) {
  const auto lines = parse_csv(output_of(
      kSmallStudy + Words{"--runs", "2", "--cost-fp", "2", "--strategies", "command,uncertainty",
                          "--command", "python3 " + source("examples/margin.py")},
      2));
  Record theirs = lines.at(0);
  theirs["strategy"] = "uncertainty";
  EXPECT_EQ(theirs, lines.at(1));
}

TEST(OwnStrategy, AFailureOnAWorkerEndsTheJobWithOneMessage) {
  const Outcome outcome =
      run_prospect(kSmallStudy + Words{"--strategies", "command", "--command", "exit 9"}, 3);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(occurrences(outcome.err, "status 9"), 1);
}

TEST(FitCommand, WritesAConfigFileThatFixesTheModel) {
  Scratch scratch;
  const std::string pool = scratch.write(
      "pool.csv", output_of({"generate", "two-gaussians", "--rows", "120", "--features", "3"}));
  const std::string config = scratch.write("model", output_of({"fit", pool}));
  const auto values = [](const std::string& text) {
    return text.substr(text.find('\n'), text.find("\n#") - text.find('\n'));
  };
  EXPECT_EQ(values(output_of({"fit", pool, "--config", config}) + '#'), values(read_file(config)));
  EXPECT_NE(output_of({"predict", pool, "--config", config}), output_of({"predict", pool}));
  EXPECT_THAT(error_of({"fit", scratch.write("one.csv", "x,label\n1,1\n2,\n")}),
              says({"both classes"}));
}

}  // namespace
}  // namespace prospect::test
