#include <cmath>

#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

class Suggest : public testing::Test {
 protected:
  Scratch scratch;
  std::string small = scratch.write("small.csv", "id,x,label\na,0,cat\n=b,1,\nc,2,\nd,5,dog\n");

  std::string generated(const std::string& name, const std::string& rows,
                        const std::string& labelled) {
    return scratch.write("pool.csv",
                         output_of({"generate", name, "--rows", rows, "--labelled", labelled}));
  }
};

TEST_F(Suggest, GivesTheSameOutputOnAnyRanksAndThreads) {
  const std::string pool = generated("waveform", "1100", "12");
  for (const Words& command :
       {Words{"suggest", pool, "--batch", "2"}, Words{"suggest", pool, "--all"},
        Words{"suggest", pool, "--update", "site"}, Words{"predict", pool}}) {
    const std::string alone = output_of(command + Words{"--threads", "1"});
    EXPECT_EQ(output_of(command + Words{"--threads", "3"}), alone);
    for (const int ranks : {1, 2, 5}) EXPECT_EQ(output_of(command, ranks), alone) << ranks;
  }
}

TEST_F(Suggest, WorksWithFewerCandidatesThanRanks) {
  const std::string pool = generated("ripley", "10", "7");
  for (const char* update : {"joint", "refit"}) {
    const Words command = {"suggest", pool, "--all", "--update", update};
    const std::string alone = output_of(command);
    EXPECT_EQ(parse_csv(alone).size(), 3);
    for (const int ranks : {1, 2, 5}) EXPECT_EQ(output_of(command, ranks), alone) << ranks;
  }
}

TEST_F(Suggest, ScoreIsThePresentRiskMinusTheExpectedOne) {
  const std::string pool = generated("ripley", "50", "6");
  const auto p = numbers(output_of({"predict", pool}), "p");
  const std::string all = output_of({"suggest", pool, "--all", "--cost-fn", "3"});
  double present = 0;
  for (const double row : numbers(all, "row")) {
    present += std::min(3 * p[std::lround(row)], 1 - p[std::lround(row)]) / 44;
  }
  EXPECT_NEAR(numbers(all, "score")[5] + numbers(all, "risk")[5], present, 1e-12);
  EXPECT_EQ(parse_csv(output_of({"suggest", pool, "--cost-fn", "3"}))[0], parse_csv(all)[0]);
}

TEST_F(Suggest, TakesNoLabelsOneClassRepeatedRowsAndConstantColumns) {
  for (const char* text :
       {"x,y\n1,2\n3,5\n4,1\n", "x,label\n1,1\n2,1\n3,\n", "x,label\n1,0\n1,1\n1,\n1,\n",
        "x,c,label\n1,7,0\n2,7,\n3,7,1\n", "x,label\n1,\n"}) {
    const std::string out = output_of({"suggest", scratch.write("t.csv", text)});
    EXPECT_GT(numbers(out, "score").at(0), 0) << text;
    EXPECT_NEAR(numbers(out, "p").at(0), 0.5, 0.499) << text;
  }
}

TEST_F(Suggest, SpeaksInTheUsersIdsAndLabels) {
  const Outcome outcome = run_prospect({"predict", small, "--id-column", "id"});
  EXPECT_THAT(column(outcome.out, "id"), ElementsAre("a", "'=b", "c", "d"));
  EXPECT_THAT(column(outcome.out, "line"), ElementsAre("2", "3", "4", "5"));
  EXPECT_THAT(column(outcome.out, "label"), ElementsAre("cat", "cat", "cat", "dog"));
  EXPECT_THAT(outcome.err, says({"probability of 'dog'"}));
  const std::string swapped =
      output_of({"predict", small, "--ignore", "id", "--classes", "dog,cat"});
  EXPECT_NEAR(numbers(swapped, "p")[1], 1 - numbers(outcome.out, "p")[1], 1e-12);
}

TEST_F(Suggest, PredictScalesAnotherTableAsThePool) {
  const Words command = {"predict", small, "--ignore", "id"};
  const std::string at = output_of(command + Words{"--at", scratch.write("at.csv", "x\n2\n99\n")});
  EXPECT_EQ(column(at, "p")[0], column(output_of(command), "p")[2]);
}

TEST_F(Suggest, RefusesBadInputWithThePlaceTheValueAndTheFix) {
  const Words base = {"suggest", small, "--ignore", "id"};
  EXPECT_THAT(error_of({"suggest", "absent.csv"}), says({"absent.csv", "No such file"}));
  EXPECT_THAT(error_of({"suggest", small, "--use", "name"}), says({"no column 'name'", "--use"}));
  EXPECT_THAT(error_of(base + Words{"--length-scale", "1,2"}), says({"2 values", "1 feature"}));
  EXPECT_THAT(error_of(base + Words{"--cost-fp", "0"}), says({"--cost-fp", "'0'", "above 0"}));
  EXPECT_THAT(error_of(base + Words{"--cost-fn", "-1"}), says({"--cost-fn", "'-1'"}));
  EXPECT_THAT(error_of(base + Words{"--cost-fn", "2"}), says({"--classes"}));
  EXPECT_THAT(error_of(base + Words{"--classes", "cat,cow"}), says({"small.csv:5", "'dog'"}));
  EXPECT_THAT(error_of(base + Words{"--update", "fast"}), says({"'fast'", "'refit'"}));
  EXPECT_THAT(error_of(base + Words{"--see", "1"}), says({"--see", "--help"}));
  EXPECT_THAT(error_of(base + Words{"--output", small}), says({"would replace"}));
  EXPECT_THAT(error_of({"suggest", source("data/ionosphere.csv")}), says({"all 351 rows"}));
  EXPECT_THAT(error_of({"advise"}), says({"'advise'", "suggest, predict"}));
}

TEST_F(Suggest, AnErrorUnderMpirunIsSaidOnce) {
  EXPECT_EQ(occurrences(error_of({"suggest", "absent.csv"}, 3), "absent.csv"), 1);
}

TEST_F(Suggest, RefusesTasksThatCannotReachEachOther) {
  const Outcome outcome =
      Process(Words{"SLURM_STEP_NUM_TASKS=4"} + launch("prospect") + Words{"suggest", small})
          .wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, says({"--mpi=pmix"}));
}

TEST_F(Suggest, ReadsAConfigFileButTheCommandLineWins) {
  const std::string config =
      scratch.write("c", "# Ours\nignore = id\nall = true\nstrategy = bald\n");
  EXPECT_EQ(output_of({"suggest", small, "--config", config, "--strategy", "random"}),
            output_of({"suggest", small, "--ignore", "id", "--all", "--strategy", "random"}));
  EXPECT_THAT(error_of({"suggest", small, "--config", scratch.write("c", "\nsede = 1\n")}),
              says({"c:2", "'sede'"}));
}

TEST_F(Suggest, WritesToAFileAndCanBeQuiet) {
  const Words command = {"suggest", small, "--ignore", "id"};
  const Outcome outcome =
      run_prospect(command + Words{"--quiet", "--output", scratch.path("o.csv")});
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(read_file(scratch.path("o.csv")), output_of(command));
}

TEST(Output, ADashIsStandardOutputEvenIfTheTableIsStandardInput) {
  const std::string pool = output_of({"generate", "two-gaussians", "--rows", "20"});
  const Outcome outcome =
      Process(launch("prospect") + Words{"fit", "-", "--output", "-"}, pool).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, says({"signal-variance"}));
}

TEST(Help, EveryCommandHasAnExample) {
  for (const std::string command :
       {"suggest", "predict", "evaluate", "fit", "run", "study", "report", "generate"}) {
    EXPECT_THAT(output_of({"--help"}), says({command}));
    EXPECT_THAT(output_of({command, "--help"}),
                says({"Example:", "prospect " + command, "--seed"}));
  }
}

}  // namespace
}  // namespace prospect::test
