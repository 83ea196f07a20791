// More than two classes, and what no renaming may change.
#include <fmt/format.h>

#include "base/random.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

class ManyClasses : public testing::Test {
 protected:
  Scratch scratch;

  /// Makes a cluster for each class, at x = 0, 4, 8 and so on. The first rows are labelled.
  std::string clusters(const Words& names, int labelled, double unit = 1, double origin = 0) {
    Rng rng(1);
    std::string text = "x,y,label\n";
    for (std::size_t row = 0; row < 60; ++row) {
      const std::size_t k = row % names.size();
      const double x = std::round(64 * (4.0 * static_cast<double>(k) + rng.normal())) / 64;
      text += fmt::format("{},{:.3f},{}\n", origin + unit * x, rng.normal(),
                          static_cast<int>(row) < labelled ? names[k] : "");
    }
    return scratch.write("pool.csv", text);
  }
};

TEST_F(ManyClasses, ProbabilitiesSumToOneAndTheDecisionIsTheCheapest) {
  const Words names = {"ant", "bee", "cow"};
  const std::string pool = clusters(names, 12);
  const Words priced = {"--cost-matrix",
                        scratch.write("c", "is;cow;ant;bee\nbee;1;30;0\nant;1;0;1\ncow;0;2,5;1\n")};
  const std::array<std::array<double, 3>, 3> costs = {{{0, 1, 1}, {30, 0, 1}, {2.5, 1, 0}}};
  const auto plain = parse_csv(output_of({"predict", pool}));
  int right = 0;
  int moved = 0;
  std::size_t row = 0;
  for (const Record& line : parse_csv(output_of(Words{"predict", pool} + priced))) {
    std::array<double, 3> expected{};
    double sum = 0;
    for (std::size_t truth = 0; truth < 3; ++truth) {
      const double p = std::stod(line.at("p_" + names[truth]));
      sum += p;
      for (std::size_t k = 0; k < 3; ++k) expected.at(k) += p * costs.at(truth).at(k);
    }
    EXPECT_NEAR(sum, 1, 1e-14);
    EXPECT_EQ(line.at("label"), names[std::ranges::min_element(expected) - expected.begin()]);
    moved += line.at("label") != plain[row].at("label") ? 1 : 0;
    right += plain[row].at("label") == names[row % 3] ? 1 : 0;
    ++row;
  }
  EXPECT_GE(right, 50);
  EXPECT_GT(moved, 0);
  EXPECT_NE(output_of({"suggest", pool}), output_of(Words{"suggest", pool} + priced));
}

TEST_F(ManyClasses, ACostMatrixMustFitTheClasses) {
  const auto error = [&](const std::string& matrix) {
    return error_of(
        {"suggest", clusters({"a", "b", "c"}, 9), "--cost-matrix", scratch.write("c", matrix)});
  };
  EXPECT_THAT(error(",a,b\na,0,1\nb,1,0\n"), says({"pool.csv:4", "'c'"}));
  EXPECT_THAT(error(",a,b,c\na,0,1,1\nb,1,0,1\n"), says({"'c' needs a line"}));
  EXPECT_THAT(error(",a,b,c\na,0,1,1\nb,1,0,-1\nc,1,1,0\n"), says({"c:3", "'-1'"}));
  EXPECT_THAT(error_of({"suggest", scratch.path("pool.csv"), "--cost-fn", "2"}),
              says({"--cost-matrix"}));
}

TEST_F(ManyClasses, AMisspeltLabelDrawsAWarning) {
  const auto remarks = [&](const Words& names) {
    return run_prospect({"suggest", clusters(names, 8)}).err;
  };
  EXPECT_THAT(remarks({"benign", "malignant", "benign", "bengin"}),
              says({"pool.csv:5", "'bengin' looks like a misspelling of 'benign'"}));
  EXPECT_EQ(occurrences(remarks({"type_a", "type_b", "g1", "g2"}), "misspelling"), 0);
}

TEST_F(ManyClasses, ARunTakesInANewClassResumesAndIsDrawn) {
  const std::string pool = clusters({"a", "b", "<c>"}, 2);
  const auto run = [&](const std::string& name, const char* budget, int ranks) {
    return output_of(
        {"run", pool, "--budget", budget, "--checkpoint", scratch.path(name), "--new-classes",
         "--batch", "2", "--oracle", R"(echo a b '<c>' | cut -d' ' -f$((PROSPECT_ROW % 3 + 1)))"},
        ranks);
  };
  const std::string whole = run("whole", "12", 0);
  EXPECT_THAT(column(whole, "label"), testing::Contains("<c>"));
  run("parts", "7", 2);
  EXPECT_EQ(run("parts", "12", 3), whole);
  EXPECT_GT(
      numbers(output_of({"predict", pool, "--checkpoint", scratch.path("parts")}), "p_<c>")[2],
      0.5);
  const std::string page = output_of({"report", scratch.path("whole")});
  EXPECT_THAT(page, says({"<svg", "&#60;c&#62;"}));
  EXPECT_EQ(occurrences(page, "<c>"), 0);
}

TEST_F(ManyClasses, AStudyServesEveryKindOfStrategy) {
  const std::string summary = output_of(
      {"study", clusters({"a", "b", "c"}, 60), "--strategies", "expected-cost,bald,svm-margin",
       "--runs", "2", "--queries", "10", "--pool-size", "30", "--checkpoint", scratch.path("s")});
  EXPECT_THAT(numbers(summary, "final_accuracy"),
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::Gt(0.7))));
  EXPECT_THAT(output_of({"report", scratch.path("s")}), says({"<svg"}));
}

TEST_F(ManyClasses, NoPickDependsOnTheLabelsNamesOrAFeaturesUnits) {
  const auto picks = [](const std::string& pool) {
    Words rows;
    for (const char* strategy : {"expected-cost", "bald", "qbc"})
      rows = rows +
             column(output_of({"suggest", pool, "--batch", "4", "--strategy", strategy}), "row");
    return rows;
  };
  const auto expected = picks(clusters({"0", "1"}, 5));
  for (const Words& names :
       {Words{"-1", "1"}, {"1", "2"}, {"1", "0"}, {"well", "ill"}, {"0.0", " TRUE"}})
    EXPECT_EQ(picks(clusters(names, 5)), expected) << names[0];
  EXPECT_EQ(picks(clusters({"0", "1"}, 5, 1, 1e9)), expected);
  EXPECT_EQ(picks(clusters({"0", "1"}, 5, 2.54e-7)), expected);
  EXPECT_EQ(picks(clusters({"a", "b", "c"}, 7)), picks(clusters({"3", "1", "2"}, 7)));
}

TEST_F(ManyClasses, ABatchLargerThanTheDistinctRowsHasDistinctNumbersAndAFullPoolSaysSo) {
  const std::string copies = scratch.write("c.csv", "x,label\n0,0\n9,1\n4,\n4,\n4,\n5,\n5,\n");
  EXPECT_THAT(column(output_of({"suggest", copies, "--batch", "9"}), "row"),
              testing::UnorderedElementsAre("2", "3", "4", "5", "6"));
  EXPECT_THAT(error_of({"suggest", clusters({"0", "1"}, 60)}), says({"all 60 rows are labelled"}));
}

TEST_F(ManyClasses, NamesStayTextInTheOutputAndOnTheTerminal) {
  const Outcome outcome = run_prospect({"predict", clusters({"=1+1", "-1", "\x1B[2J"}, 9)});
  EXPECT_THAT(column(outcome.out, "label"), testing::IsSupersetOf({"'=1+1", "-1"}));
  EXPECT_EQ(occurrences(outcome.out + outcome.err, "\x1B"), 0);
}

}  // namespace
}  // namespace prospect::test
