#include <fmt/format.h>

#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

class Compare : public testing::Test {
 protected:
  Scratch scratch;

  /// The utility peaks at x = 0.7.
  Words command(int items, const Words& more) {
    std::string text = "name,x,worth\n";
    for (int i = 0; i < items; ++i) {
      const double x = static_cast<double>(i) / items;
      text += fmt::format("item {},{},{}\n", i, x, -std::abs(x - 0.7001));
    }
    return Words{"compare",          scratch.write("items.csv", text),
                 "--id-column",      "name",
                 "--utility-column", "worth"} +
           more;
  }
};

TEST_F(Compare, ARunLearnsTheOrderResumesAndItsHistoryIsAFileOfPairs) {
  const auto run = [&](const std::string& name, const char* budget, int ranks) {
    return output_of(command(80, {"--replay", "--budget", budget, "--batch", "2", "--checkpoint",
                                  scratch.path(name)}),
                     ranks);
  };
  const std::string history = run("whole", "24", 0);
  EXPECT_GT(numbers(history, "rank_correlation").back(), 0.9);
  run("parts", "9", 2);
  EXPECT_EQ(run("parts", "24", 0), history);
  EXPECT_THAT(output_of({"report", scratch.path("parts")}), says({"<svg", "item 56"}));

  const auto ranking =
      parse_csv(output_of(command(80, {"--pairs", scratch.write("p", history), "--rank"})));
  ASSERT_EQ(ranking.size(), 80);
  EXPECT_NEAR(std::stod(ranking[0].at("row")), 56, 6);
  EXPECT_LT(std::stoi(ranking[0].at("worst_rank")), std::stoi(ranking[79].at("best_rank")));
}

TEST_F(Compare, ACommandJudgesAsTheReplayDoes) {
  const std::string judge =
      "awk -F, 'NR > 1 && (NR == 2 || $3 > best) { best = $3; name = $1 } END { print name }'";
  EXPECT_EQ(output_of(command(
                20, {"--oracle", judge, "--budget", "5", "--checkpoint", scratch.path("c")})),
            output_of(command(20, {"--replay", "--budget", "5"})));
}

TEST_F(Compare, ContradictionsCancelAndItemsNeedNoFeatures) {
  const std::string items = scratch.write("i.csv", "name\nash\nbox\nelm\nfir\n");
  const auto rank = [&](const std::string& pairs) {
    return output_of({"compare", items, "--id-column", "name", "--rank", "--pairs",
                      scratch.write("p", "winner,loser\n" + pairs)});
  };
  for (const char* pairs : {"ash,box\nbox,ash\n", "box,elm\nelm,fir\nfir,box\n"})
    EXPECT_THAT(numbers(rank(pairs), "utility"), testing::Each(testing::DoubleNear(0, 1e-8)));
  EXPECT_THAT(column(rank("fir,elm\nfir,elm\nelm,fir\nfir,elm\nelm,ash\nash,box\n"), "id"),
              ElementsAre("fir", "elm", "ash", "box"));
}

TEST_F(Compare, APairThatWasSetAsideIsNotAskedAgain) {
  const std::string log = scratch.path("log");
  const std::string judge =
      "echo $PROSPECT_ROW_B >>" + log + "; [ $PROSPECT_ROW_B = 1 ] && echo tie || echo first";
  output_of(command(3, {"--oracle", judge, "--skip-label", "tie", "--budget", "6", "--checkpoint",
                        scratch.path("c")}));
  EXPECT_EQ(occurrences(read_file(log), "1"), 1);
}

TEST_F(Compare, ItemsWithEqualFeaturesDrawAWarningAndCanBeToldApart) {
  const Words rank = {
      "compare", scratch.write("i", "name,x\nA,1\nB,1\nC,2\n"), "--id-column", "name", "--rank",
      "--pairs", scratch.write("p", "winner,loser\nB,A\nB,A\n")};
  EXPECT_THAT(run_prospect(rank).err, says({"same features", "i:2", "i:3", "--categorical"}));
  EXPECT_THAT(column(output_of(rank + Words{"--categorical", "name"}), "id"),
              ElementsAre("B", "C", "A"));
}

TEST_F(Compare, PendingPairsAreNotSuggestedAgainAndRanksChangeNothing) {
  const Words pairs = {"--pairs", scratch.write("p", "winner,loser\nitem 200,item 3\n")};
  const std::string batch = output_of(command(300, pairs + Words{"--batch", "2"}));
  EXPECT_EQ(output_of(command(300, pairs + Words{"--batch", "2"}), 3), batch);
  const Record next =
      parse_csv(output_of(command(300, pairs + Words{"--pending", scratch.write("s", batch)})))[0];
  for (const Record& sent : parse_csv(batch))
    EXPECT_NE(sent.at("id_a") + sent.at("id_b"), next.at("id_a") + next.at("id_b"));
}

TEST_F(Compare, RefusesAJudgementThatNamesNoTwoItems) {
  const auto error = [&](const std::string& text) {
    return error_of(command(5, {"--pairs", scratch.write("p", text)}));
  };
  EXPECT_THAT(error("winner,loser\nitem 1,item 9\n"), says({"p:2", "'item 9'"}));
  EXPECT_THAT(error("winner,loser\nitem 1,item 1\n"), says({"p:2", "itself"}));
  EXPECT_THAT(error("a,b\nitem 1,item 2\n"), says({"'winner'"}));
}

}  // namespace
}  // namespace prospect::test
