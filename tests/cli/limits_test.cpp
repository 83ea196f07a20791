// The program at the edges of its input: huge batches, tiny costs, long fits and the last rows.
#include <fmt/format.h>

#include "support/campaign.hpp"

namespace prospect::test {
namespace {

using testing::AnyOf;
using testing::ElementsAre;
using testing::SizeIs;

class Extremes : public Campaign {
 protected:
  /// Starts a run whose first fit has 3,000 labels, and so takes far longer than any test here.
  Words long_fit(const std::string& name, const Words& more) {
    pool = scratch.write(
        "large.csv", output_of({"generate", "waveform", "--rows", "3100", "--labelled", "3000"}));
    return launch("prospect") + run(name, 1, ":", more + Words{"--threads", "1"});
  }

  /// The first save of a run holds its first fit, and the first call follows that.
  void expect_stopped_in_the_fit(const std::string& name, const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 75) << outcome.err;
    EXPECT_FALSE(exists(name));
    EXPECT_FALSE(exists(name + ".log"));
  }

  Words fixed = {"--length-scale", "1", "--signal-variance", "4"};
  Words tiny_costs = {"--cost-fp", "1e-90", "--cost-fn", "1e-90"};
  std::string small = scratch.write("small.csv", "x,label\n0,0\n4,1\n1,\n2,\n3,\n");
};

TEST_F(Extremes, ASettingOfAnotherStrategyDrawsANote) {
  const Words suggest = Words{"suggest", small, "--strategy", "uncertainty"} + fixed;
  const Outcome outcome = run_prospect(suggest + Words{"--about", "hyperparameters"});
  EXPECT_THAT(outcome.err, says({"--about has no effect", "uncertainty"}));
  EXPECT_EQ(outcome.out, output_of(suggest));
}

TEST_F(Extremes, AHugeBatchIsRefusedUnlessFewRowsAreLeft) {
  const Words huge = {"--batch", "1000000000"};
  const auto too_many = says({"--batch of 1000000000", "real and imagined labels", "fewer"});
  const std::string box = scratch.write("box.csv", "name,lo,hi\nx,0,4\n");
  EXPECT_THAT(error_of(Words{"suggest", small, "--anywhere", "--bounds", box} + huge), too_many);
  std::string items = "x\n";
  for (int item = 0; item < 300; ++item) items += fmt::format("{}.5\n", item);  // 44,850 pairs.
  EXPECT_THAT(error_of(Words{"compare", scratch.write("items.csv", items)} + huge), too_many);

  const Outcome outcome = run_prospect(Words{"suggest", small} + huge);
  EXPECT_THAT(column(outcome.out, "row"), testing::UnorderedElementsAre("2", "3", "4"));
  EXPECT_THAT(outcome.err, says({"only 3 rows are left"}));
}

TEST_F(Extremes, TheLastPointsOfAGridAreFound) {
  std::string tried = "a,b,label\n";
  for (int a = 1; a <= 20; ++a) {
    for (int b = 1; b <= 20; ++b) {
      if ((a == 5 && b == 6) || (a == 10 && b == 10)) continue;
      tried += fmt::format("{},{},{}\n", a, b, a > b ? 1 : 0);
    }
  }
  const std::string box =
      scratch.write("box.csv", "name,lo,hi,scale\na,1,20,integer\nb,1,20,integer\n");
  const Words suggest = Words{"--anywhere", "--bounds", box, "--seed", "2"} + fixed;
  const Record pick =
      parse_csv(output_of(Words{"suggest", scratch.write("tried.csv", tried)} + suggest)).at(0);
  EXPECT_THAT(pick.at("a") + ',' + pick.at("b"), AnyOf("5,6", "10,10"));
}

TEST_F(Extremes, TermEndsARunDuringItsFirstFit) {
  Process process(long_fit("term", {}));
  await([&] { return exists("term.lock"); });
  process.kill(SIGTERM);
  expect_stopped_in_the_fit("term", process.wait());
}

TEST_F(Extremes, TheTimeLimitEndsARunDuringItsFirstFit) {
  expect_stopped_in_the_fit("time", Process(long_fit("time", {"--time-limit", "1"})).wait());
}

TEST_F(Extremes, TheTimeLimitEndsTheCommandsOfAStudyOnEveryRank) {
  const std::string command = "echo $$ >>" + scratch.path("pids") + "; exec sleep 600";
  const Outcome outcome =
      run_prospect(Words{"study", "two-gaussians", "--strategies", "command", "--command", command,
                         "--pool-size", "20", "--queries", "2", "--runs", "4", "--threads", "1",
                         "--time-limit", "3"} +
                       fixed,
                   2);
  EXPECT_EQ(outcome.status, 75) << outcome.err;
  EXPECT_THAT(lines("pids"), SizeIs(2));
  for (const std::string& process : lines("pids")) await([&] { return !is_alive(process); });
}

TEST_F(Extremes, AStreamRowThatIsMarkedUnlabelledAwaitsItsLabel) {
  const Words stream = Words{"stream",       small,
                             "--budget",     "1",
                             "--rate",       "1",
                             "--unlabelled", "-1",
                             "--checkpoint", scratch.path("stream")} +
                       fixed;
  const Outcome outcome =
      Process(launch("prospect") + stream, "x,label\n2,-1\n3,0\nlabel,0,1\n").wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(column(outcome.out, "query"), ElementsAre("1", "0"));
  EXPECT_THAT(column(output_of({"status", scratch.path("stream"), "--history"}), "label"),
              ElementsAre("1"));
}

TEST_F(Extremes, AnIdBetweenApostrophesSurvivesTheRoundTrip) {
  const std::string table =
      scratch.write("ids.csv", "id,x,label\nlow,0,0\nhigh,4,1\n\"'abc'\",2,\nabc,0.1,\n");
  const Words suggest = Words{"suggest", table, "--id-column", "id"} + fixed;
  const Words sent = split(trim(output_of(suggest + Words{"--strategy", "uncertainty"})), '\n');
  ASSERT_THAT(sent, ElementsAre(says({"id"}), says({",\"'abc'\","})));
  const std::string back = scratch.write("back.csv", sent[0] + ",label\n" + sent[1] + ",1\n");
  EXPECT_THAT(column(output_of(suggest + Words{"--labels", back, "--all"}), "id"),
              ElementsAre("abc"));
}

TEST_F(Extremes, TinyCostsChangeNoQueryDensity) {
  for (const char* model : {"high-low", "three-gaussians", "pie"}) {
    const auto pick = [&](const Words& costs) {
      Record best =
          parse_csv(output_of(Words{"density", "suggest", "--model", model, "--resolution", "40"} +
                              costs))
              .at(0);
      for (const char* figure : {"risk", "gain", "present_risk"}) best.erase(figure);
      return best;
    };
    EXPECT_EQ(pick(tiny_costs), pick({})) << model;
  }
}

TEST_F(Extremes, TinyCostsChangeNoCurveOfAStudy) {
  const auto figures = [&](const Words& study, const std::string& figure, const Words& costs) {
    return numbers(output_of(study + costs), figure);
  };
  const Words study = {"study", "two-gaussians", "--pool-size", "30", "--queries", "5", "--runs",
                       "3"};
  EXPECT_EQ(figures(study, "mean_accuracy", tiny_costs), figures(study, "mean_accuracy", {}));

  const Words densities = {"density", "study",     "--model", "high-low", "--resolution",
                           "40",      "--queries", "4",       "--runs",   "3"};
  std::vector<double> costs = figures(densities, "median_cost", tiny_costs);
  for (double& cost : costs) cost *= 1e90;
  EXPECT_THAT(costs,
              testing::Pointwise(testing::DoubleNear(1e-9), figures(densities, "median_cost", {})));
}

}  // namespace
}  // namespace prospect::test
