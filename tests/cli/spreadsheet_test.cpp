// The loop that a person runs: by files, or at the terminal.
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

class Spreadsheet : public testing::Test {
 protected:
  Scratch scratch;

  /// Twelve samples along a line, labelled as given.
  std::string pool(const std::map<int, std::string>& labels) {
    std::string text = "name,x,note,label\n";
    for (int i = 0; i < 12; ++i) {
      text +=
          (i == 5 ? "-s" : "s") + std::to_string(i) + ',' + std::to_string(i * i) + ",\"a, b\",";
      text += (labels.contains(i) ? labels.at(i) : "") + '\n';
    }
    return scratch.write("pool.csv", text);
  }

  Words command(const std::string& name, const std::map<int, std::string>& labels,
                const Words& more = {}) {
    return Words{name, pool(labels), "--id-column", "name", "--ignore", "note"} + more;
  }

  Outcome converse(const std::string& checkpoint, const std::string& typed,
                   const Words& more = {}) {
    const Words words =
        command("run", {{0, "no"}},
                Words{"--interactive", "--checkpoint", scratch.path(checkpoint)} + more);
    Outcome outcome = Process(launch("prospect") + words, typed).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
  }
};

TEST_F(Spreadsheet, LabelsInFilesCountAsInTheTableAndAReplicateCountsAgain) {
  const std::string in_table = output_of(command("predict", {{0, "no"}, {5, "no"}, {11, "yes"}}));
  const Words files = {"--labels", scratch.write("a.csv", "label,name\nyes,s11\n,s3\n"), "--labels",
                       scratch.write("b.csv", "row,id,label\n9,'-s5,NO\n")};
  EXPECT_EQ(output_of(command("predict", {{0, "no"}}, files)), in_table);
  const std::string twice = output_of(command("predict", {{0, "no"}, {11, "yes"}}, files));
  EXPECT_GT(numbers(twice, "p")[11], numbers(in_table, "p")[11] + 0.01);
}

TEST_F(Spreadsheet, LabelsTypedIntoTheOutputSurviveTheNextSuggestion) {
  const Words suggest = command("suggest", {}, {"--output", scratch.path("sent.csv")});
  output_of(suggest);
  output_of(suggest);
  EXPECT_FALSE(std::filesystem::exists(scratch.path("sent.csv.previous")));
  for (const char* typed :
       {"row;id;Label\n3;s3;\n4;s4;yes\n", "row,id,label\n2,s2,\n3,s3\n4,s4,yes\n5,s5,no\n"}) {
    scratch.write("sent.csv", typed);
    EXPECT_THAT(run_prospect(suggest).err, says({"kept as", "sent.csv.previous"}));
    EXPECT_EQ(read_file(scratch.path("sent.csv.previous")), typed);
  }
}

TEST_F(Spreadsheet, SaysWhichLabelsOfTheConfigFileTheCommandLineReplaces) {
  const std::string first = scratch.write("a.csv", "name,label\ns1,1\n");
  const Words more = {"--config", scratch.write("pool.conf", "labels = " + first + '\n'),
                      "--labels", scratch.write("b.csv", "name,label\ns9,0\n")};
  EXPECT_THAT(run_prospect(command("predict", {}, more)).err, says({"replaces", "pool.conf"}));
  EXPECT_EQ(run_prospect(command("predict", {}, more + Words{"--labels", first})).err, "");
}

TEST_F(Spreadsheet, RefusesAnUnknownIdOrAFileGivenTwice) {
  const std::string file = scratch.write("a.csv", "name,label\ns1,1\ns99,0\n");
  EXPECT_THAT(error_of(command("suggest", {}, {"--labels", file})), says({"a.csv:3", "'s99'"}));
  scratch.write("a.csv", "name,label\ns1,1\n");
  EXPECT_THAT(error_of(command("suggest", {}, {"--labels", file, "--labels", file})),
              says({"twice"}));
  EXPECT_THAT(error_of(command("suggest", {}, {"--exclude", scratch.write("e.csv", "a,b\n1,2\n")})),
              says({"e.csv", "'name'"}));
}

TEST_F(Spreadsheet, PendingRowsActAsEarlierPicksUntilTheirLabelsAreBack) {
  const std::map<int, std::string> labels = {{0, "0"}, {11, "1"}};
  const auto batch = column(output_of(command("suggest", labels, {"--batch", "2"})), "id");
  const Words pending = {"--pending",
                         scratch.write("sent.csv", output_of(command("suggest", labels)))};
  EXPECT_EQ(column(output_of(command("suggest", labels, pending)), "id")[0], batch[1]);

  auto back = labels;
  back[std::stoi(column(read_file(pending[1]), "row")[0])] = "1";
  EXPECT_EQ(output_of(command("suggest", back, pending)), output_of(command("suggest", back)));
}

TEST_F(Spreadsheet, SkippedAndExcludedRowsAreNeverAskedForButStillAtRisk) {
  const std::map<int, std::string> labels = {{0, "0"}, {3, "Unclear"}, {11, "1"}};
  EXPECT_THAT(run_prospect(command("suggest", labels)).err, says({"3 classes", "--skip-label"}));
  const std::string left = output_of(command("suggest", labels,
                                             {"--all", "--skip-label", "unclear", "--exclude",
                                              scratch.write("e", "s1\ns2\n-s5\ns6\ns7\ns8\n")}));
  EXPECT_THAT(column(left, "row"), testing::UnorderedElementsAre("4", "9", "10"));
  EXPECT_EQ(column(left, "present_risk")[0],
            column(output_of(command("suggest", {{0, "0"}, {11, "1"}})), "present_risk")[0]);
}

TEST_F(Spreadsheet, SaysWhatALabelSavesAndShowsOwnColumns) {
  const Outcome outcome =
      run_prospect(command("suggest", {{0, "0"}, {11, "1"}}, {"--show", "note"}));
  EXPECT_EQ(column(outcome.out, "note")[0], "a, b");
  EXPECT_NEAR(numbers(outcome.out, "present_risk")[0],
              numbers(outcome.out, "risk")[0] + numbers(outcome.out, "score")[0], 1e-15);
  EXPECT_THAT(outcome.err, says({"expected cost is", "over 10 rows", "should save"}));
}

TEST_F(Spreadsheet, TargetsDrawTheQueryToThem) {
  const auto pick = [&](const std::string& targets) {
    return numbers(
        output_of(command("suggest", {}, {"--targets", scratch.write("t.csv", targets)})),
        "row")[0];
  };
  EXPECT_EQ(pick("x\n99\n101\n"), 10);
  EXPECT_EQ(pick("x\n15\n17\n"), 4);
}

TEST_F(Spreadsheet, TheTerminalTakesSkipUndoAndQuitAndLosesNothing) {
  const Outcome plain = converse("plain", "yes\nskip\nno\n");
  EXPECT_THAT(column(plain.out, "label"), ElementsAre("yes", "no"));
  EXPECT_THAT(plain.err, says({"note = a, b", "should save"}));

  EXPECT_THAT(converse("c", "undo\nmaybe\nno\nundo\nYES\nno\nquit\nyes\n").err,
              says({"'maybe'", "saved"}));
  EXPECT_EQ(converse("c", "u\ns\nno\n").out, plain.out);
}

TEST_F(Spreadsheet, ARunWritesItsTableBackAndPredictsFromItsCheckpoint) {
  const std::string written = scratch.path("written.csv");
  converse("c", "yes\nno\nyes\n", {"--write-table", written, "--cost-fn", "3", "--scale", "none"});
  const auto labels = column(read_file(written), "label");
  EXPECT_EQ(std::ranges::count(labels, ""), 8);
  EXPECT_EQ(column(read_file(written), "note")[11], "a, b");

  const std::string stored = output_of(command("predict", {}, {"--checkpoint", scratch.path("c")}));
  const std::string fresh =
      output_of({"predict", written, "--ignore", "name,note", "--cost-fn", "3", "--scale", "none"});
  EXPECT_THAT(numbers(stored, "p"),
              testing::Pointwise(testing::DoubleNear(1e-6), numbers(fresh, "p")));
  EXPECT_EQ(column(stored, "label"), column(fresh, "label"));
  EXPECT_THAT(error_of(command("predict", {}, {"--checkpoint", scratch.path("c"), "--mean", "1"})),
              says({"--mean"}));
}

TEST_F(Spreadsheet, IdsInAColumnNamedLineAreNotTakenForOurLines) {
  const Words suggest = {"suggest", scratch.write("t.csv", "line,x\n1,0\n2,4\n3,5\n4,6\n5,10\n"),
                         "--id-column", "line"};
  const std::string first = output_of(suggest);
  const std::string rest =
      output_of(suggest + Words{"--all", "--exclude", scratch.write("first.csv", first)});
  EXPECT_THAT(column(rest, "id"), testing::Not(testing::Contains(column(first, "id")[0])));
}

TEST_F(Spreadsheet, TheWrittenTableKeepsWhatLabelFilesSaid) {
  const std::string written = scratch.path("written.csv");
  const Outcome outcome = converse("c", "void\n",
                                   {"--write-table", written, "--skip-label", "void", "--labels",
                                    scratch.write("a.csv", "name,label\ns1,yes\ns2,void\n")});
  EXPECT_EQ(occurrences(outcome.err, "none of these"), 0);
  auto labels = column(read_file(written), "label");
  labels.resize(4);
  EXPECT_THAT(labels, ElementsAre("no", "yes", "void", ""));
}

TEST_F(Spreadsheet, TanimotoRefusesOtherValuesInAnotherTable) {
  EXPECT_THAT(error_of({"predict", scratch.write("t.csv", "a,b,label\n0,1,1\n1,0,0\n"), "--kernel",
                        "tanimoto", "--at", scratch.write("at.csv", "a,b\n1,1\n0.5,1\n")}),
              says({"at.csv:3", "bits"}));
}

}  // namespace
}  // namespace prospect::test
