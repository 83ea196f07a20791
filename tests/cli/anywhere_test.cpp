#include <set>

#include "support/program.hpp"

namespace prospect::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Le;

class Anywhere : public testing::Test {
 protected:
  Scratch scratch;
  Words box = {"--anywhere", "--bounds",
               scratch.write("b", "name,lo,hi,scale\nload,0,10,linear\nrate,0.001,10,log\n")};

  /// A point passes if load + 2 log10(rate) > 3.
  Words run(const std::string& name, const std::string& budget) {
    return Words{"run",
                 "--budget",
                 budget,
                 "--checkpoint",
                 scratch.path(name),
                 "--threshold",
                 "3",
                 "--oracle",
                 "awk -F, 'NR == 2 { print $1 + 2 * log($2) / log(10) }'"} +
           box;
  }
};

TEST_F(Anywhere, ARunFindsTheBoundaryWithNoPoolAndPredictsFromItsCheckpoint) {
  for (const std::string strategy : {"expected-cost", "bald"}) {
    const std::string history = output_of(run(strategy, "16") + Words{"--strategy", strategy});
    EXPECT_THAT(numbers(history, "load"), AllOf(testing::SizeIs(16), Each(AllOf(Ge(0), Le(10)))));
    EXPECT_THAT(numbers(history, "rate"), Each(AllOf(Ge(0.001), Le(10))));
    const std::string at = scratch.write("at", "rate,load\n0.01,5.5\n0.01,8.5\n1,1.5\n1,4.5\n");
    EXPECT_THAT(
        column(output_of({"predict", "--checkpoint", scratch.path(strategy), "--at", at}), "label"),
        testing::ElementsAre("0", "1", "0", "1"));
  }
  EXPECT_THAT(output_of({"report", scratch.path("bald")}), says({"<svg", "load", "rate"}));
}

TEST_F(Anywhere, BatchesResumeOnOtherRanksAndCallsRunSideBySide) {
  const Words batch = {"--batch", "2"};
  output_of(run("parts", "3") + batch, 2);
  EXPECT_EQ(output_of(run("parts", "6") + batch, 3), output_of(run("whole", "6") + batch));
  const Words loads =
      column(output_of(run("side", "6") + Words{"--parallel-oracles", "3"}), "load");
  EXPECT_GE(std::set(loads.begin(), loads.end()).size(), 4);
  scratch.write("b", "load,0,11\nrate,0.001,10\n");
  EXPECT_THAT(error_of(run("whole", "8") + batch), says({"bounds"}));
}

TEST_F(Anywhere, SuggestTakesAHistoryAsItsTableAndAvoidsPendingPoints) {
  const Words suggest = Words{"suggest", scratch.write("t", output_of(run("r", "5")))} + box;
  const std::string batch = output_of(suggest + Words{"--batch", "2"});
  const std::string sent = scratch.write("sent", output_of(suggest));
  EXPECT_EQ(column(batch, "load")[1],
            column(output_of(suggest + Words{"--pending", sent}), "load")[0]);
}

TEST_F(Anywhere, IntegersStayWholeAndAreNotRepeated) {
  scratch.write("b", "name,lo,hi,scale\nlayers,1,4,integer\n");
  EXPECT_THAT(column(output_of(Words{"suggest", "--batch", "9"} + box), "layers"),
              testing::UnorderedElementsAre("1", "2", "3", "4"));
  const std::string tried = scratch.write("t", "layers,label\n2,1\n4,diverged\n");
  EXPECT_THAT(
      column(output_of(Words{"suggest", tried, "--skip-label", "diverged", "--batch", "9"} + box),
             "layers"),
      testing::UnorderedElementsAre("1", "3"));
}

TEST_F(Anywhere, RefusesBoundsThatAreNoBox) {
  const auto error = [&](const std::string& line) {
    scratch.write("b", "name,lo,hi,scale\n" + line);
    return error_of(Words{"suggest"} + box);
  };
  EXPECT_THAT(error_of(Words{"suggest", scratch.write("t", "load,rate,label\n1,0,1\n")} + box),
              says({"t:2", "'rate'", "log scale"}));
  EXPECT_THAT(error("a,2,1,linear\n"), says({"b:2", "lo the smaller"}));
  EXPECT_THAT(error("a,0,1,log\n"), says({"b:2", "above 0"}));
  EXPECT_THAT(error("a,red,blue,categorical\n"), says({"b:2", "category"}));
  EXPECT_THAT(error("a,0,1,\nA,0,1,\n"), says({"b:3", "name of its own"}));
  EXPECT_THAT(error_of({"suggest", "--anywhere"}), says({"--bounds"}));
}

TEST(Relevance, AskingAboutHyperparametersShowsWhichFeaturesMatter) {
  Scratch scratch;
  const std::string pool =
      scratch.write("p.csv", output_of({"generate", "ripley", "--rows", "200", "--features", "6"}));
  output_of({"run", pool, "--replay", "--budget", "45", "--about", "hyperparameters",
             "--write-table", scratch.path("t.csv")});
  const auto shares =
      numbers(output_of({"fit", scratch.path("t.csv"), "--relevance"}), "relevance");
  ASSERT_EQ(shares.size(), 6);
  EXPECT_GT(shares[1], 0.9);
  EXPECT_THAT(std::vector(shares.begin() + 2, shares.end()), Each(Le(0.5)));
  EXPECT_THAT(error_of({"suggest", pool, "--about", "hyperparameters", "--length-scale", "1",
                        "--signal-variance", "1"}),
              says({"nothing to ask"}));
}

TEST_F(Anywhere, AMissingCellOfAnotherTableBecomesTheMeanOfTheBox) {
  output_of(run("box.h5", "8"));
  const auto at = parse_csv(output_of({"predict", "--checkpoint", scratch.path("box.h5"), "--at",
                                       scratch.write("at.csv", "load,rate\n,1\n5,1\n")}));
  EXPECT_NEAR(std::stod(at.at(0).at("value")), std::stod(at.at(1).at("value")), 0.05);
}

}  // namespace
}  // namespace prospect::test
