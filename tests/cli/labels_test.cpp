// How labels are spelt, and checkpoints that were made under earlier rules for reading tables.
#include <fmt/format.h>

#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

class Labels : public testing::Test {
 protected:
  Scratch scratch;
  Words fixed = {"--length-scale", "2", "--signal-variance", "5"};

  /// Writes a table with these labels at x = 0, 1, 2 and so on, and returns its path.
  std::string table(const std::string& name, const Words& labels) {
    std::string text = "x,label\n";
    for (std::size_t i = 0; i < labels.size(); ++i) text += fmt::format("{},{}\n", i, labels[i]);
    return scratch.write(name, text);
  }

  std::string released(const std::string& name) {
    return scratch.write(name, read_file(source("tests/fixtures/version-1/" + name)));
  }

  /// The tolerance allows for another kind of CPU than the one that wrote the fixture.
  void expect_as_released(const std::string& output, const std::string& name, const char* figure) {
    EXPECT_THAT(
        numbers(output, figure),
        testing::Pointwise(testing::DoubleNear(1e-6), numbers(read_file(released(name)), figure)))
        << name;
  }
};

TEST_F(Labels, AMarkForNoLabelActsAsAnEmptyCell) {
  const Words marked = Words{"suggest", table("a", {"0", "-1", "-1.0", "-1", "1"})} + fixed;
  const Words empty = Words{"suggest", table("b", {"0", "", "", "", "1"})} + fixed;
  const Words mark = {"--unlabelled", "-1"};
  EXPECT_EQ(output_of(marked + mark), output_of(empty));
  EXPECT_THAT(run_prospect(marked).err, says({"all 5 rows are labelled", "--unlabelled"}));
  EXPECT_THAT(error_of(marked + Words{"--skip-label", "-1"}), says({"--unlabelled"}));
  EXPECT_THAT(error_of(marked + mark + Words{"--classes", "-1,1"}), says({"one of the classes"}));
  EXPECT_EQ(
      output_of(marked + mark + Words{"--labels", scratch.write("l", "row,label\n1,0\n2,-1\n")}),
      output_of(Words{"suggest", table("c", {"0", "0", "", "", "1"})} + fixed));

  const Words study =
      Words{"study", table("d", {"0", "0", "0", "1", "1", "1"}), "--runs", "2", "--queries", "2"} +
      fixed;
  EXPECT_EQ(output_of(study + mark + Words{"--test", marked[1]}),
            output_of(study + Words{"--test", empty[1]}));
}

TEST_F(Labels, ClassesThatDifferOnlyInCaseAreMergedWithAWarningUnlessTheyAreNamed) {
  const Words predict = {"predict",           table("a", {"AA", "AA", "Aa", "Aa", "aa", "aa"}),
                         "--length-scale",    "0.5",
                         "--signal-variance", "5"};
  EXPECT_THAT(run_prospect(predict).err, says({"warning", "'AA', 'Aa' and 'aa'", "--match-case"}));
  const std::string named = output_of(predict + Words{"--classes", "AA,Aa,aa"});
  EXPECT_THAT(column(named, "label"), ElementsAre("AA", "AA", "Aa", "Aa", "aa", "aa"));
  EXPECT_EQ(output_of(predict + Words{"--match-case"}), named);
  EXPECT_THAT(error_of(predict + Words{"--classes", "AA,Aa"}), says({"a:6", "'aa'"}));

  const std::string arff = scratch.write(
      "b",
      "@relation r\n@attribute x real\n@attribute class {A,a,NA}\n@data\n0,A\n5,a\n9,NA\n9,?\n");
  EXPECT_THAT(
      column(output_of({"predict", arff, "--length-scale", "0.5", "--signal-variance", "5"}),
             "label"),
      ElementsAre("A", "a", "NA", "NA"));
}

TEST_F(Labels, AnOraclesAnswersKeepTheirCaseAcrossAResume) {
  const Words run =
      Words{"run",          table("a", Words(6)),
            "--checkpoint", scratch.path("c"),
            "--oracle",     "if [ $PROSPECT_ROW -lt 3 ]; then echo Aa; else echo aa; fi"} +
      fixed;
  output_of(run + Words{"--classes", "Aa,aa", "--budget", "2"});
  EXPECT_THAT(error_of(run + Words{"--classes", "aa,Aa", "--budget", "6"}), says({"--classes"}));
  const auto history = parse_csv(output_of(run + Words{"--classes", "Aa,aa", "--budget", "6"}));
  EXPECT_EQ(history.size(), 6);
  for (const Record& line : history)
    EXPECT_EQ(line.at("label"), std::stoi(line.at("row")) < 3 ? "Aa" : "aa");
  EXPECT_THAT(column(output_of({"predict", run[1], "--checkpoint", scratch.path("c")}), "label"),
              ElementsAre("Aa", "Aa", "Aa", "aa", "aa", "aa"));
}

TEST_F(Labels, AColumnThatVariesOnlyByRoundingChangesNothing) {
  const auto predict = [&](const std::string& third) {
    return output_of(
        Words{"predict", scratch.write("a", "x,sum,label\n0,0.3,0\n1,0.3,1\n2," + third + ",\n")} +
        fixed);
  };
  EXPECT_EQ(predict("0.30000000000000004"), predict("0.3"));
  EXPECT_NE(predict("0.3001"), predict("0.3"));
}

// dated.csv has dates, a column that is constant up to rounding, and categories in mixed case. Each
// CSV file beside a checkpoint is what the release printed when it went on from that checkpoint.
TEST_F(Labels, ACheckpointOfTheReleaseGoesOnWithTheTableAsTheReleaseReadIt) {
  const std::string pool = released("dated.csv");
  const auto resume = [&](const Words& command, const std::string& name, const char* figure) {
    const Words words = command + fixed + Words{"--checkpoint", released(name + ".h5")};
    // The second time it opens the file that this version has written over the release's.
    for (int time = 0; time < 2; ++time)
      expect_as_released(output_of(words), name + ".csv", figure);
  };
  for (const std::string name : {"dated-run", "dated-stream"}) {
    expect_as_released(
        output_of({"predict", pool, "--checkpoint", released(name + ".h5"), "--at", pool}),
        name + "-predicted.csv", "p");
  }
  resume({"run", pool, "--replay", "--budget", "6"}, "dated-run", "risk");
  resume({"run", released("declared.arff"), "--replay", "--budget", "6"}, "declared-run", "risk");
  resume({"compare", pool, "--replay", "--utility-column", "x", "--budget", "6"}, "dated-compare",
         "risk");
  resume({"study", pool, "--queries", "3", "--pool-size", "10", "--runs", "3"}, "dated-study",
         "mean_auc");
  const Outcome stream = Process(launch("prospect") +
                                     Words{"stream", pool, "--rate", "0.3", "--budget", "5",
                                           "--checkpoint", released("dated-stream.h5")} +
                                     fixed,
                                 read_file(pool))
                             .wait();
  EXPECT_EQ(stream.status, 0) << stream.err;
  EXPECT_THAT(stream.err, says({"resuming after 3 labels"}));
}

TEST_F(Labels, ANewCheckpointGoesOnUnderTheNewRules) {
  const std::string pool = released("dated.csv");
  for (const auto& [command, size] : std::vector<std::pair<Words, std::string>>{
           {{"run", pool, "--replay"}, "--budget"},
           {{"study", pool, "--queries", "3", "--pool-size", "10"}, "--runs"}}) {
    const Words resumed = command + fixed + Words{"--checkpoint", scratch.path(command[0]), size};
    output_of(resumed + Words{"2"});
    const Outcome outcome = run_prospect(resumed + Words{"4"});
    EXPECT_THAT(outcome.err, says({"'day' is read as dates", "'share' varies only by rounding"}));
    EXPECT_EQ(outcome.out,
              output_of(command + fixed + Words{"--checkpoint", scratch.path(size), size, "4"}));
  }
}

}  // namespace
}  // namespace prospect::test
