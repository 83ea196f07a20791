// Answers that are numbers, through the program.
#include <fmt/format.h>

#include "base/random.hpp"
#include "numerics/normal.hpp"
#include "support/campaign.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

TEST(NumbersReference, PredictionsAndBothGoalsMatch) {
  for (const std::string name : {"equal-costs", "noisy-costs"}) {
    const std::string folder = source("tests/reference/measurements/" + name);
    const auto expected = parse_csv(read_file(folder + "/expected.csv"));
    const auto compare = [&](const Words& command, const char* ours, const char* theirs) {
      const auto found =
          parse_csv(output_of(command + Words{folder + "/pool.csv", "--scale", "none", "--config",
                                              folder + "/model.txt"}));
      EXPECT_EQ(found.size(), std::ranges::count_if(expected, [&](const Record& row) {
                  return !row.at(theirs).empty();
                }));
      for (const Record& row : found)
        EXPECT_NEAR(parse_number(row.at(ours)).value(),
                    parse_number(expected[std::stoi(row.at("row"))].at(theirs)).value(), 1e-8)
            << name << ' ' << theirs;
    };
    for (const char* figure : {"value", "value_sd", "p"}) compare({"predict"}, figure, figure);
    compare({"suggest", "--all"}, "risk", "risk");
    compare({"suggest", "--all", "--goal", "regress"}, "risk", "variance_after");
  }
}

class NumericRun : public Campaign {
 protected:
  /// The oracle prints x7 + x8 / 2 as Fortran would.
  Words numeric(const std::string& name, int budget, const Words& more = {"--threshold", "4"},
                const std::string& before = "") {
    return run(
        name, budget,
        "awk -F, 'NR == 2 { " + before + R"( printf "%.9E\n", $7 + $8 / 2 }' | tr E D; exit)",
        more);
  }

  std::string table(const Words& labels) {
    std::string text = "x;label\n";
    for (std::size_t i = 0; i < labels.size(); ++i) text += fmt::format("{};{}\n", i, labels[i]);
    return scratch.write("table.csv", text);
  }
};

TEST_F(NumericRun, TheHistoryIsTheSameOnAnyRanksAndAfterAResume) {
  const Words options = {"--threshold", "4", "--batch", "3"};
  const std::string whole = output_of(numeric("whole", 14, options));
  EXPECT_EQ(output_of(numeric("five", 14, options), 5), whole);
  output_of(numeric("parts", 8, options));
  EXPECT_EQ(output_of(numeric("parts", 14, options), 2), whole);
  for (const Record& line : parse_csv(whole))
    EXPECT_EQ(line.at("label"), std::stod(line.at("value")) >= 4 ? "1" : "0");
  for (const char* figure : {"value", "share", "share_low", "share_high"})
    EXPECT_EQ(status("whole", figure), column(whole, figure).back());
  EXPECT_THAT(output_of({"report", scratch.path("whole")}),
              says({"95% interval", "The answers", "each call took"}));
}

TEST_F(NumericRun, ACheckpointGoesOnWithAnotherThresholdAndBuysNothingTwice) {
  output_of(numeric("classes", 1));
  EXPECT_THAT(error_of(numeric("classes", 1, {"--threshold", "2"})), says({"only a class"}));

  pool = scratch.write("bare.csv",
                       output_of({"generate", "waveform", "--rows", "150", "--labelled", "0"}));
  const Words before = column(output_of(numeric("c", 10)), "value");
  const std::string after =
      output_of(numeric("c", 10, {"--threshold", "2", "--positive", "below"}));
  EXPECT_EQ(column(after, "value"), before);
  EXPECT_EQ(lines("c.log").size(), 10);
  const auto predicted = parse_csv(output_of({"predict", pool, "--checkpoint", scratch.path("c")}));
  for (const Record& line : parse_csv(after)) {
    EXPECT_EQ(line.at("label"), std::stod(line.at("value")) <= 2 ? "1" : "0");
    EXPECT_NEAR(std::stod(predicted[std::stoi(line.at("row"))].at("value")),
                std::stod(line.at("value")), 0.5);
  }
  EXPECT_THAT(error_of(numeric("c", 11, {"--threshold", "2", "--learn-from", "classes"})),
              says({"--learn-from"}));
}

TEST_F(NumericRun, StoredRunsGoOnLearningFromWhatTheyLearnedFrom) {
  for (const auto& [version, has_values] : {std::pair("1", false), std::pair("2", true)}) {
    const std::string folder = source(fmt::format("tests/fixtures/version-{}/", version));
    const std::string history =
        output_of({"run", folder + "pool.csv", "--oracle", "awk -F, 'NR == 2 { print $1 + $2 }'",
                   "--threshold", "0.5", "--budget", "14", "--checkpoint",
                   scratch.write(version, read_file(folder + "threshold.h5"))});
    EXPECT_EQ(parse_csv(history).at(13).contains("value"), has_values);
    EXPECT_TRUE(history.starts_with(read_file(folder + "threshold.csv")));
  }
}

TEST_F(NumericRun, CellsAreNumbersInAnyUsualFormOrNamedClasses) {
  const auto predict = [&](const Words& labels, const Words& more = {}) {
    return Words{"predict", table(labels), "--threshold", "2"} + more;
  };
  const std::string clean = output_of(predict({"0.5", "", "1.5", "", "120"}));
  EXPECT_EQ(output_of(predict({"0,5", "NA", "1,5", "", "1,2D+02"})), clean);
  EXPECT_THAT(error_of(predict({"0,5", "", "1.5"})), says({"table.csv:4", "decimal mark"}));
  EXPECT_THAT(error_of(predict({"0.5", "", "safe"})), says({"table.csv:4", "--classes"}));
  EXPECT_THAT(column(output_of(predict({"0.5", "safe", "1.5", "inf", "fails"},
                                       {"--classes", "safe,fails"})),
                     "label"),
              ElementsAre("safe", "safe", "safe", "fails", "fails"));
  const Words fixed = {"--length-scale", "1", "--signal-variance", "4"};
  EXPECT_EQ(output_of(predict({"0.5", "", "3"}, fixed)),
            output_of(Words{"predict", table({"0", "", "1"})} + fixed));
}

TEST_F(NumericRun, FitGivesAModelThatPredictsAsTheDefaultDoes) {
  Words labels(21);
  for (std::size_t i = 0; i < labels.size(); i += 2)
    labels[i] = fmt::format("{}", 1e9 * std::sin(0.3 * static_cast<double>(i)));
  const std::string sines = table(labels);
  const std::string model = scratch.write("model", output_of({"fit", sines, "--goal", "regress"}));
  EXPECT_NEAR(numbers(output_of({"predict", sines, "--config", model}), "value")[7],
              1e9 * std::sin(2.1), 1e7);
}

TEST_F(NumericRun, AStudyLearnsFasterFromValuesAndAReplayStopsOnTheShare) {
  Rng rng(1);
  std::string text = "a,b,w,label\n";
  double failed = 0;
  double total = 0;
  for (int row = 0; row < 800; ++row) {
    const double a = rng.normal();
    const double b = rng.normal();
    text += fmt::format("{},{},{},{}\n", a, b, 1 + row % 3, a + b * b / 4);
    total += 1 + row % 3;
    failed += a + b * b / 4 >= 1 ? 1 + row % 3 : 0;
  }
  const Words given = {scratch.write("t.csv", text), "--threshold", "1"};
  const auto accuracy = [&](const char* from) {
    return numbers(output_of(Words{"study", "--ignore", "w", "--runs", "2", "--queries", "15",
                                   "--learn-from", from} +
                             given),
                   "mean_accuracy")[0];
  };
  EXPECT_GT(accuracy("values"), accuracy("classes"));
  const auto shares = numbers(
      output_of(Words{"run", "--replay", "--weight-column", "w", "--target-share-error", "0.05"} +
                given),
      "share");
  EXPECT_LT(shares.size(), 40);
  EXPECT_NEAR(shares.back(), failed / total, 0.01);
}

TEST_F(NumericRun, NoRuleEndsARunThatCallsEveryTargetSafeAfterAFailure) {
  pool = table({"yes", "no", "no", "no", "", "", "", "", "", "", "", ""});
  const Words options = {"--targets",     scratch.write("far.csv", "x\n8\n9\n"),
                         "--target-risk", "0.9",
                         "--patience",    "1"};
  EXPECT_EQ(column(output_of(run("c", 5, "echo no; exit", options)), "row").size(), 5);
}

TEST_F(NumericRun, CrashesAreAvoidedOrCountedButABrokenOracleStopsTheRun) {
  const std::string crash = "if ($7 > 4.5) exit;";
  EXPECT_EQ(column(output_of(numeric("avoid", 25, {"--threshold", "4"}, crash)), "row").size(), 25);
  EXPECT_LE(lines("avoid.log").size(),
            25 + 2 + std::stoi(status("avoid", "failed")));  // Only one is retried.

  const Words counted = {"--threshold", "4", "--on-crash", "positive"};
  const std::string history = output_of(numeric("count", 20, counted, crash));
  EXPECT_THAT(column(history, "value"), testing::Contains(""));
  for (const Record& line : parse_csv(history))
    EXPECT_TRUE(!line.at("value").empty() || line.at("label") == "1");
  const Words kept = column(history, "row");
  EXPECT_EQ(
      run_prospect(numeric("count", 90, counted + Words{"--max-failures", "4"}, "exit;")).status,
      1);
  EXPECT_LE(std::stoi(status("count", "labels")), 20);  // Those crashes were taken back.
  EXPECT_THAT(run_prospect(numeric("never", 3, counted, "exit;")).err, says({"keeps failing"}));
  EXPECT_EQ(status("never", "labels"), "0");
}

TEST_F(NumericRun, TheBeamExampleFindsItsProbabilityOfFailure) {
  const std::string history = output_of(
      {"run", "--anywhere", "--bounds", source("examples/beam/inputs.csv"), "--oracle",
       source("examples/beam/oracle.sh"), "--isolate-calls", "--threshold", "30",
       "--target-share-error", "0.1", "--budget", "60", "--checkpoint", scratch.path("c")});
  // The deflection is a product of powers of log-normal inputs, so the truth has a closed form.
  const auto variance = [](double sd) { return std::log1p(sd * sd); };
  const double mean = std::log(4 * 10e3 * 8 / (210e9 * 0.1 * 1e-3) * 1000) +
                      (variance(0.05) - variance(0.15) + variance(0.02) + 3 * variance(0.03)) / 2;
  const double sd =
      std::sqrt(variance(0.15) + variance(0.05) + variance(0.02) + 9 * variance(0.03));
  EXPECT_NEAR(numbers(history, "share").back() / normal_cdf((mean - std::log(30)) / sd), 1, 0.1);
  EXPECT_LT(numbers(history, "share").size(), 60);
  EXPECT_THAT(output_of({"report", scratch.path("c")}), says({"Slices", "share of positives"}));
}

TEST_F(NumericRun, ABadDistributionIsRefusedAtItsLine) {
  for (const auto& [line, cause] :
       {std::pair("a,weibull,1,2", "'weibull'"), std::pair("a,lognormal,-1,2", "above 0"),
        std::pair("a,normal,1,", "'sd'"), std::pair("a,uniform,1,2", "'lo'")}) {
    const std::string bounds =
        scratch.write("b.csv", fmt::format("name,distribution,mean,sd\n{}\n", line));
    EXPECT_THAT(error_of({"suggest", "--anywhere", "--bounds", bounds, "--threshold", "1"}),
                says({"b.csv:2", cause}));
  }
}

TEST_F(NumericRun, AWrittenTableReadsBackWithEveryRowOnItsSide) {
  const std::string written = scratch.path("written.csv");
  pool = table({"0.5", "", "", "", "", "", "", "", "", ""});
  const std::string oracle = "awk -F, 'NR == 2 { if ($1 > 7) exit 3; print $1 + 0.5 }'; exit";
  const Words options = {"--threshold", "6", "--on-crash", "positive", "--write-table", written};
  output_of(run("c", 9, oracle, options));
  EXPECT_THAT(column(output_of({"predict", written, "--threshold", "6"}), "label"),
              ElementsAre("0", "0", "0", "0", "0", "0", "1", "1", "1", "1"));
  EXPECT_THAT(error_of(run("c", 9, oracle, options + Words{"--positive", "below"})),
              says({"only a class"}));

  pool = table({"2", "2", "", "", "", "", "", "", "4", "4"});  // These are codes for the classes.
  output_of(run("codes", 6, oracle, options));
  EXPECT_THAT(column(read_file(written), "label"),
              ElementsAre("2", "2", "2", "2", "2", "2", "4", "4", "4", "4"));
}

TEST_F(NumericRun, TargetsHaveTheirOwnWeightsAndASolversMarkTellsOnlyItsSide) {
  const std::string known = table({"0.5", "1.5", "2.5", "3.5", "4.5", "5.5", "", "1e30"});
  const Outcome outcome =
      run_prospect({"suggest", known, "--threshold", "4", "--weight-column", "w", "--targets",
                    scratch.write("t.csv", "x,w\n1,1\n2.5,2\n5,1\n")});
  EXPECT_THAT(outcome.err, says({"the share of positives is 0.25 (95%: 0.25 to 0.25)"}));
}

}  // namespace
}  // namespace prospect::test
