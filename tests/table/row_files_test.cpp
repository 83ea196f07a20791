// A file that names the pool's rows never reaches another row than the one that was meant.
#include "table/row_files.hpp"

#include "support/files.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

class RowFiles : public testing::Test {
 protected:
  Scratch scratch;
  std::string said;
  Table pool;
  TableOptions options;

  void open(const std::string& text, const TableOptions& given = {}) {
    options = given;
    pool = read_table(scratch.write("pool", text), options, [](const std::string&) {});
  }

  /// The rows that the file names, which must be the same for labels as for a list.
  Rows rows(const std::string& text) {
    const std::string path = scratch.write("back", text);
    Rows labelled;
    const Notes notes = [this](const std::string& note) { said += note; };
    for (const auto& entry : read_label_file(path, pool, options, notes).entries)
      labelled.push_back(entry.row);
    EXPECT_EQ(united(labelled, {}), read_row_list(path, pool, options));
    return labelled;
  }

  std::string refused(const std::string& text) {
    std::string message = refusal([&] { rows(text); });
    EXPECT_EQ(message, refusal([&] { read_row_list(scratch.path("back"), pool, options); }));
    return message;
  }
};

TEST_F(RowFiles, AStaleRowIsRefusedByWhateverElseTheLineSays) {
  open(
      "name,score,x,hue,day\ns0,1,0.25,red,2024-03-01\ns2,2,1.5,blue,2024-03-02\ns3,3,7,red,2024-"
      "03-09\n");
  for (const auto& [heading, stale, right] :
       std::vector<std::array<std::string, 3>>{{"name", "s1", "s2"},
                                               {"id", "s3", "s2"},
                                               {"pool_score", "3", "2"},
                                               {"x", "7", "1.5"},
                                               {"hue", "red", "Blue"},
                                               {"day", "2024-03-09", "2024-03-02"},
                                               {"line", "4", "3"}}) {
    const auto file = [name = heading](const std::string& cell) {
      return fmt::format("row,label,{}\n1,1,{}\n", name, cell);
    };
    EXPECT_THAT(refused(file(stale)), says({"back:2", heading, stale, "pool:3", "--id-column"}));
    EXPECT_THAT(rows(file(right)), ElementsAre(1));
  }
  EXPECT_THAT(rows("row,score,remark,label\n1,0.03,fine,1\n"), ElementsAre(1));
  EXPECT_THAT(rows("row,line,name,label\n1,4,s2,1\n"), ElementsAre(1));  // A title was removed.
}

TEST_F(RowFiles, WhatASpreadsheetDoesToCellsIsNoDifference) {
  open(
      "id,x,rate,at,ok\n007,1234.56789,8.5%,2024-03-01T10:20:30,true\n"
      "1234567890123456789,,1%,2024-03-02,false\n9,2,1%,2024-03-02,true\n");
  EXPECT_THAT(rows("row;id;x;rate;at;ok;label\n0;7;1.234,57;0,085;3/1/2024 10:20;TRUE;1\n"
                   "1;1,23457E+18;5;1,00%;45353;FALSE;0\n"),
              ElementsAre(0, 1));
  EXPECT_THAT(refused("row,x,label\n0,1234.58,1\n"), says({"'1234.58'"}));
}

TEST_F(RowFiles, AnIdWinsOverAStaleRowAndADifferenceBesideItIsAWarning) {
  open("name,x\na,1\nb,2\n", {.id_column = "name"});
  EXPECT_THAT(rows("row,line,id,x,label\n0,2,b,2,1\n"), ElementsAre(1));
  EXPECT_EQ(said, "");
  EXPECT_THAT(rows("id,x,label\nb,5,1\n"), ElementsAre(1));
  EXPECT_THAT(said, says({"warning", "back:2", "'5'"}));
}

TEST_F(RowFiles, ThePoolsOwnColumnRowIsNotTakenForOurs) {
  const std::string text = "row,x\n1,10\n2,20\n3,30\n";
  open(text);
  EXPECT_THAT(refused("row,label\n1,1\n"), says({"pool:2", "pool:3", "--id-column row"}));
  EXPECT_THAT(refused("row,x,label\n1,10,1\n"), says({"--id-column row"}));
  EXPECT_THAT(rows("row,line,label\n1,3,1\n"), ElementsAre(1));
  EXPECT_THAT(rows("row,pool_row,label\n1,2,1\n"), ElementsAre(1));
  open(text, {.id_column = "row"});
  EXPECT_THAT(rows("row,label\n1,1\n"), ElementsAre(0));
  EXPECT_THAT(rows("row,line,p,score,label\n1,3,0.5,0.1,1\n"), ElementsAre(1));
  open("row,x\n1,10\n1,20\n2,30\n2,40\n");  // The rows of a plate.
  EXPECT_THAT(rows("row,label\n1,1\n"), ElementsAre(1));
}

TEST_F(RowFiles, UnderRules1AStaleRowIsAWarning) {
  open("name,x\na,1\nb,2\nc,3\n", {.reading = {.rules = 1}});
  EXPECT_THAT(rows("row,name,label\n0,b,1\n"), ElementsAre(0));
  EXPECT_THAT(said, says({"warning", "'b'"}));
}

TEST_F(RowFiles, IdsComeBackAsTheyWereWritten) {
  open("id,x\n=1+1,1\n-a\x1B[0m,2\nb\x7F,3\n'=1+1,4\n007,5\n\"'q'\",6\n-5',7\n",
       {.id_column = "id"});
  CsvWriter out;
  out.headings({"row", "id", "label"}).end_row();
  for (Index row = 0; row < pool.rows(); ++row) (out << row << pool.ids[row] << "1").end_row();
  EXPECT_THAT(rows(out.take()), ElementsAre(0, 1, 2, 3, 4, 5, 6));
  EXPECT_THAT(rows("id,label\n-a\\x1B[0m,1\n7,1\n"), ElementsAre(1, 4));
  const auto pairs =
      read_judgements(scratch.write("p", "winner,loser\n'-a\\x1B[0m,b\\x7F\n"), pool);
  EXPECT_EQ(std::pair(pairs.at(0).winner, pairs.at(0).loser), std::pair(Index{1}, Index{2}));
}

TEST_F(RowFiles, AJudgementIsOfThePairThatWasAsked) {
  open("id,x\n1,1\n2,2\n3,3\n", {.id_column = "id"});
  const auto read = [&](const std::string& text) {
    return read_judgements(scratch.write("p", text), pool);
  };
  EXPECT_THAT(refusal([&] { read("row_a,row_b,winner,loser\n1,2,2,1\n"); }),
              says({"p:2", "row numbers"}));
  EXPECT_THAT(refusal([&] { read("id_a,id_b,winner,loser\n1,2,3,1\n"); }), says({"'id_a'"}));
  const auto judged = read("row_a,row_b,id_a,id_b,winner,loser\n0,1,2,3,3,2\n0,2,1,3,,\n");
  ASSERT_EQ(judged.size(), 1);
  EXPECT_EQ(judged[0].winner, 2);
}

}  // namespace
}  // namespace prospect::test
