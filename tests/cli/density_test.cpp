#include "support/program.hpp"

namespace prospect::test {
namespace {

/// A column of `density study`, by strategy and step.
std::map<std::pair<std::string, int>, double> study_of(const Words& options,
                                                       const std::string& figure) {
  std::map<std::pair<std::string, int>, double> values;
  for (const Record& line : parse_csv(output_of(Words{"density", "study"} + options))) {
    values[{line.at("strategy"), std::stoi(line.at("step"))}] = std::stod(line.at(figure));
  }
  return values;
}

auto between(double least, double most) {
  return testing::AllOf(testing::Ge(least), testing::Le(most));
}

Words high_low_runs() { return {"--model", "high-low", "--runs", "50", "--resolution", "160"}; }

TEST(DensitySuggest, WarnsOfRecordsInOtherUnitsThanThePriors) {
  Scratch scratch;
  const auto notes = [&](const std::string& record) {
    return run_prospect({"density", "suggest", "--model", "strata", "--features", "2",
                         "--particles", "400", "--records",
                         scratch.write("r.csv", "lo,hi,x1,x2,y\n" + record)})
        .err;
  };
  EXPECT_THAT(notes("70,inf,85,500,1\n"), says({"far outside"}));
  EXPECT_THAT(notes("2,inf,3.5,2,1\n"), testing::Not(says({"far outside"})));
}

TEST(DensityStudy, TheNarrowProblemStaysInItsBands) {
  const auto cost = study_of(high_low_runs() + Words{"--truth", "0.2375,0.1875"}, "median_cost");
  for (int step = 10; step <= 30; ++step)
    EXPECT_THAT(cost.at({"active", step}), between(0.0307, 0.037)) << step;
  EXPECT_THAT(cost.at({"passive", 10}), between(0.050, 0.070));
  EXPECT_THAT(cost.at({"passive", 30}), between(0.037, 0.043));
}

TEST(DensityStudy, TheWideProblemStaysInItsBands) {
  for (const auto& [where, cost] :
       study_of(high_low_runs() + Words{"--truth", "0.6875,0.375"}, "median_cost")) {
    EXPECT_TRUE(where.second < 10 || (cost >= 0.2272 && cost <= 0.241))
        << where.first << where.second << ' ' << cost;
  }
}

TEST(DensityStudy, OnRandomProblemsActiveSamplingWins) {
  const auto excess = study_of(high_low_runs(), "median_excess");
  EXPECT_LT(excess.at({"active", 30}), 0.002);
  EXPECT_GT(excess.at({"passive", 30}), 0.003);
}

TEST(DensityStudy, PartsOnAnyRanksMergeIntoTheWholeAndAreDrawn) {
  const Scratch scratch;
  const Words study = {"density", "study",  "--model", "strata",    "--particles",
                       "200",     "--runs", "5",       "--queries", "4"};
  const std::string whole = output_of(study);
  output_of(study + Words{"--part", "0/2", "--checkpoint", scratch.path("a")}, 2);
  output_of(study + Words{"--part", "1/2", "--checkpoint", scratch.path("b")}, 5);
  EXPECT_EQ(numbers(output_of({"status", scratch.path("b")}), "made")[0], 2);
  output_of({"merge", scratch.path("b"), scratch.path("a"), "--checkpoint", scratch.path("all")});
  EXPECT_EQ(numbers(output_of({"status", scratch.path("all")}), "made")[0], 5);
  EXPECT_EQ(output_of(study + Words{"--checkpoint", scratch.path("all")}), whole);
  EXPECT_THAT(output_of({"report", scratch.path("all")}),
              says({"Bayes cost", "quartiles", "The posterior", "Query locations"}));

  output_of(study + Words{"--seed", "1", "--checkpoint", scratch.path("other")});
  EXPECT_THAT(error_of({"merge", scratch.path("a"), scratch.path("other"), "--checkpoint",
                        scratch.path("c")}),
              says({"--seed"}));
}

TEST(DensitySuggest, IsTheSameOnAnyRanks) {
  Scratch scratch;
  const Words suggest = {
      "density",
      "suggest",
      "--model",
      "strata",
      "--features",
      "2",
      "--all",
      "--records",
      scratch.write(
          "r.csv",
          "lo,hi,x1,x2,y\n2,inf,2.5,1.5,1\n-inf,inf,0.1,-1,0\n3,inf,3.2,2,1\n0,1,0.5,0.3,\n")};
  const std::string alone = output_of(suggest);
  EXPECT_EQ(numbers(alone, "risk").size(), 7);
  for (const int ranks : {1, 2, 5}) EXPECT_EQ(output_of(suggest, ranks), alone);
}

TEST(DensitySuggest, SummarisesClassifiesAndFeedsAReport) {
  Scratch scratch;
  const Words suggest = {"density",   "suggest",
                         "--model",   "high-low",
                         "--records", scratch.write("r.csv", "y;x;lo;hi\n1;0,5;0,5;0,5\n")};
  const Outcome outcome = run_prospect(suggest + Words{"--checkpoint", scratch.path("s.h5")});
  EXPECT_NEAR(numbers(outcome.out, "lo")[0], 0.364, 0.005);
  EXPECT_THAT(outcome.err, says({"alpha = 0.548", "answer 0, then 1 from x = 0.40"}));
  EXPECT_THAT(output_of({"report", scratch.path("s.h5")}),
              says({"Risk by interval", "Risk after one more record", "Draws from the posterior"}));
  EXPECT_THAT(column(output_of(suggest + Words{"--at", scratch.write("at.csv", "x\n0.39\n0.41\n")}),
                     "label"),
              testing::ElementsAre("0", "1"));
}

TEST(DensitySuggest, NamesTheLineOfABadRecord) {
  Scratch scratch;
  const auto fault = [&](const std::string& line) {
    return error_of({"density", "suggest", "--model", "high-low", "--records",
                     scratch.write("r.csv", "lo,hi,x,y\n0,1,0.3,1\n" + line)});
  };
  EXPECT_THAT(fault("0,1,0,1"), says({"r.csv:3", "impossible"}));
  EXPECT_THAT(fault("0.2,0.4,0.5,1"), says({"r.csv:3", "outside its own query"}));
  EXPECT_THAT(fault("0.2,0.2,0.3,1"), says({"r.csv:3", "outside its own query"}));
  EXPECT_THAT(fault("0.6,0.4,0.5,1"), says({"r.csv:3", "lo <= hi"}));
  EXPECT_THAT(fault("0,1,half,1"), says({"r.csv:3", "'half'"}));
  EXPECT_THAT(fault("0,1,nan,1"), says({"r.csv:3", "finite"}));
  EXPECT_THAT(fault("0,1,0.5,2"), says({"r.csv:3", "0 or 1"}));
  EXPECT_THAT(fault("0,1,0.5"), says({"r.csv:3", "3 cells"}));
  EXPECT_THAT(error_of({"density", "suggest", "--model", "pie", "--cuts", "1"}),
              says({"no --cuts"}));
}

TEST(DensityRun, ResumesOnOtherRanksAndItsHistoryIsAFileOfRecords) {
  Scratch scratch;
  const auto run = [&](const char* name, const char* budget, int ranks) {
    return output_of(
        {"density", "run", "--model", "high-low", "--widths", "0.1", "--posterior", "particles",
         "--particles", "500", "--resolution", "40", "--oracle", source("jobs/high_low_world.py"),
         "--budget", budget, "--checkpoint", scratch.path(name)},
        ranks);
  };
  const std::string whole = run("whole", "8", 0);
  run("halves", "4", 2);
  EXPECT_EQ(run("halves", "8", 5), whole);
  const std::string next = output_of({"density", "suggest", "--model", "high-low", "--posterior",
                                      "particles", "--particles", "500", "--resolution", "40",
                                      "--records", scratch.write("r.csv", whole)});
  EXPECT_EQ(column(next, "present_risk")[0], column(whole, "risk").back());
  EXPECT_THAT(output_of({"report", scratch.path("whole")}),
              says({"Risk after each record", "The posterior"}));
}

TEST(DensityExample, AModelOfOnesOwnWorksOnRanks) {
  const Words study = {"density",   "study", "--model",     "lifetimes", "--runs",          "12",
                       "--queries", "12",    "--particles", "200",       "--outcome-nodes", "60"};
  const Outcome alone = Process(launch("tests/lifetimes/lifetimes") + study).wait();
  EXPECT_EQ(Process(launch("tests/lifetimes/lifetimes", 2) + study).wait().out, alone.out);
  const auto cost = numbers(alone.out, "mean_cost");
  ASSERT_EQ(cost.size(), 26) << alone.err;
  EXPECT_LT(cost[12], cost[0]);
}

}  // namespace
}  // namespace prospect::test
