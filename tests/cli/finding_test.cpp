// Searches for positives, through the program.
#include <fmt/format.h>

#include "support/campaign.hpp"

namespace prospect::test {
namespace {

class Screening : public testing::Test {
 protected:
  Scratch scratch;

  /// One row in ten is a hit, and with `third` some of the others are toxic.
  static std::string label(int row, bool third = false) {
    const int x = row * 37 % 200;
    return x >= 180 ? "hit" : third && x < 40 ? "toxic" : "miss";
  }

  std::string table(int labelled, bool third = false) {
    std::string text = "x,y,label\n";
    for (int row = 0; row < 200; ++row)
      text += fmt::format("{},{},{}\n", row * 37 % 200, row * 11 % 23,
                          row < labelled ? label(row, third) : "");
    return scratch.write(fmt::format("{}-{}.csv", labelled, third), text);
  }

  Words replay(const std::string& name, const Words& more) {
    return Words{"run",     table(200), "--replay",     "--positive",      "hit",
                 "--batch", "4",        "--checkpoint", scratch.path(name)} +
           more;
  }
};

TEST_F(Screening, InconclusiveAnswersAndLateHitsRaiseNoRecall) {
  std::string read = "row,label\n";
  std::string doubts = read;
  for (const bool hits : {true, false}) {
    for (int row = 0; row < 150; ++row) {
      if ((label(row) == "hit") == hits) read += fmt::format("{},{}\n", row, label(row));
    }
  }
  for (int row = 150; row < 190; ++row) doubts += fmt::format("{},maybe\n", row);
  const Words search = {
      "suggest", table(0),       "--goal", "find",     "--positive",
      "hit",     "--skip-label", "maybe",  "--labels", scratch.write("read.csv", read)};
  const auto with = [&](const std::string& more, const std::string& figure) {
    return numbers(output_of(search + Words{"--labels", scratch.write("more.csv", more)}),
                   figure)[0];
  };
  const std::string plain = output_of(search);
  EXPECT_EQ(with(doubts, "recall"), numbers(plain, "recall")[0]);
  EXPECT_EQ(with("row,label\n0,hit\n", "found"), numbers(plain, "found")[0] + 1);
  EXPECT_LT(with("row,label\n0,hit\n", "recall"), numbers(plain, "recall")[0]);
}

TEST_F(Screening, ARunStopsOnceItsRecallIsEstablishedOnAnyRanksAndAfterAResume) {
  const std::string history = output_of(replay("whole", {"--target-recall", "0.9"}));
  double found = 0;
  for (const Record& line : parse_csv(history))
    EXPECT_EQ(std::stod(line.at("found")), found += line.at("label") == "hit" ? 1 : 0);
  EXPECT_EQ(found, 20);
  const std::vector<double> recall = numbers(history, "recall");
  EXPECT_LT(recall.size(), 150);
  EXPECT_GE(recall.back(), 0.9);
  EXPECT_LT(*(recall.end() - 2), 0.9);

  output_of(replay("parts", {"--goal", "find", "--budget", "9"}));
  EXPECT_EQ(output_of(replay("parts", {"--target-recall", "0.9"}), 2), history);
  EXPECT_EQ(numbers(output_of({"status", scratch.path("whole")}), "recall").at(0), recall.back());
  EXPECT_THAT(output_of({"report", scratch.path("whole")}), says({"Positives found"}));
  EXPECT_EQ(
      column(output_of({"predict", table(200), "--checkpoint", scratch.path("whole")}), "label")
          .at(5),
      "hit");
}

TEST_F(Screening, TheStatelessLoopEstablishesTheSameRecallFromTheOrderOfItsLabels) {
  const std::string history = output_of(replay("run", {"--goal", "find", "--budget", "80"}));
  const auto recall = [&](const std::string& labels) {
    return numbers(output_of({"suggest", table(0), "--goal", "find", "--positive", "hit",
                              "--labels", scratch.write("labels.csv", labels)}),
                   "recall")
        .at(0);
  };
  EXPECT_EQ(recall(history), numbers(history, "recall").back());
  std::string reversed;
  for (const Record& line : parse_csv(history))
    reversed.insert(0, line.at("row") + ',' + line.at("label") + '\n');
  EXPECT_LT(recall("row,label\n" + reversed), numbers(history, "recall").back() / 2);
}

TEST_F(Screening, TheClassToFindIsNeverGuessedAndNeedsNoLabelYet) {
  EXPECT_THAT(error_of({"suggest", table(30), "--goal", "find"}), says({"--positive"}));
  EXPECT_THAT(error_of({"suggest", table(30, true), "--goal", "find"}), says({"--positive"}));
  EXPECT_THAT(error_of({"suggest", table(30), "--goal", "find", "--positive", "hti"}),
              says({"'hti'", "'hit'"}));
  for (const std::string sought : {"hit", "toxic"}) {
    const Words command = {"suggest",    table(40, true), "--goal",  "find",
                           "--positive", sought,          "--batch", "5"};
    for (const double row : numbers(output_of(command), "row"))
      EXPECT_EQ(label(static_cast<int>(row), true), sought);
  }
  EXPECT_THAT(run_prospect({"suggest", table(3), "--goal", "find", "--positive", "hit"}).err,
              says({"no positive is known"}));
  EXPECT_THAT(error_of(replay("r", {"--target-recall", "95"})), says({"a fraction"}));
  EXPECT_THAT(error_of(replay("r", {"--target-recall", "0.9", "--goal", "classify"})),
              says({"--goal find"}));
}

TEST_F(Screening, AStudyCountsWhatEachStrategyFinds) {
  const Words study = {
      "study", table(200, true), "--goal", "find",    "--positive", "toxic", "--runs",
      "3",     "--queries",      "12",     "--batch", "3"};
  const std::string summary = output_of(study + Words{"--checkpoint", scratch.path("s")});
  EXPECT_GT(numbers(summary, "found").at(0), 2 * numbers(summary, "found").at(1));
  EXPECT_EQ(output_of(study, 2), summary);
  EXPECT_THAT(output_of({"report", scratch.path("s")}), says({"Positives found"}));
}

TEST_F(Screening, ARunInABoxFindsAClassWithoutARecall) {
  const std::string history = output_of(
      {"run", "--anywhere", "--bounds", scratch.write("b.csv", "name,lo,hi\na,0,1\nb,0,1\n"),
       "--goal", "find", "--budget", "25", "--oracle",
       "awk -F, 'NR == 2 { print ($1 + $2 > 1.6) }'", "--checkpoint", scratch.path("box")});
  EXPECT_GE(numbers(history, "found").back(), 10);
  EXPECT_FALSE(parse_csv(history).at(0).contains("recall"));
}

}  // namespace
}  // namespace prospect::test
