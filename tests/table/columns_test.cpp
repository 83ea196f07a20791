// What a column's cells become: dates, amounts, bands, categories or no feature at all.
#include <fmt/format.h>

#include "model/scaling.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"
#include "table/amounts.hpp"
#include "table/bounds_file.hpp"
#include "table/cost_matrix.hpp"
#include "table/table.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Columns : public testing::Test {
 protected:
  Scratch scratch;
  std::string said;
  Notes notes = [this](const std::string& note) { said += note + '\n'; };

  Table read(const std::string& text, const TableOptions& options = {}) {
    said.clear();
    return read_table(scratch.write("t", text), options, notes);
  }

  std::string refused(const std::string& text) {
    return refusal([&] { read(text); });
  }

  Matrix like(const Table& pool, const std::string& text) {
    return read_table_like(scratch.write("o", text), pool, {}, notes).features;
  }

  /// A header, and then line(0) to line(count - 1).
  static std::string lines(std::string text, int count,
                           const std::function<std::string(int)>& line) {
    for (int i = 0; i < count; ++i) text += '\n' + line(i);
    return text + '\n';
  }
};

TEST(Dates, AreDaysSince1970InAnyZone) {
  const auto days = [](const char* text) { return parse_date(text, DateOrder::kUnknown); };
  EXPECT_EQ(days("1970-01-02"), 1);
  for (const char* text : {"2024-03-01", "2024/3/1", "01.03.2024", "2024-03"})
    EXPECT_EQ(days(text), 19'783) << text;
  for (const char* text : {"2024-03-01T18:00", "2024-03-01 18:00:00.000Z", "2024-03-01 6:00 PM",
                           "2024-03-02T03:30:00+09:30", "2024-03-01 13:00:00 -0500"})
    EXPECT_EQ(days(text), 19'783.75) << text;
  for (const char* text : {"2023-02-29", "2024-13-01", "2024-03-01T", "2024-03-01T25:00",
                           "2024-03-011", "01/03/2024", "2024-3", "1.2.3", ""})
    EXPECT_EQ(days(text), std::nullopt) << text;
  EXPECT_EQ(parse_time_of_day("12:30 AM"), 0.5);
}

TEST(Amounts, AreReadAsSpreadsheetsFormatThem) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"8.9%", 8.9},       {"-1,5 %", -1.5},        {"$1,234.50", 1234.5}, {"($12)", -12},
      {"'-$3", -3},        {"1.234,50 €", 1234.5},  {"CHF 1'200", 1200},   {"₹12,34,567", 1234567},
      {"12.345%", 12.345}, {"1\u00A0200 kr", 1200}, {"$0.125", 0.125}};
  for (const auto& [text, value] : cases)
    EXPECT_EQ(parse_amount(text).value_or(Amount{}).value(0), value) << text;
  for (const char* text : {"5 kg", "CAD001", "$5%", "1 - 200 EUR", "$1,23,4", "%"})
    EXPECT_FALSE(parse_amount(text)) << text;
}

TEST_F(Columns, DatesTimesAndAmountsAreNumbersInThePoolAndInOtherTables) {
  const Table pool = read(
      "day,at,rate,pay\n1970-01-03,06:30,8.5%,$950\n1970-01-05,7:00,0,\"$1,200\"\nNA,8:00,-2%,"
      "70\n");
  EXPECT_EQ(
      largest_gap(pool.features, Matrix{{2, 6.5, 0.085, 950}, {4, 7, 0, 1200}, {3, 8, -0.02, 70}}),
      0);
  EXPECT_THAT(said, says({"'day' is read as dates", "'rate' is read as percentages"}));
  EXPECT_EQ(largest_gap(like(pool, "pay;rate;at;day\n$2,000;1,5%;12:15;1970-01-01T12:00Z\n"),
                        Matrix{{0.5, 12.25, 0.015, 2000}}),
            0);
  const auto fault = [&](const std::string& row) {
    return refusal([&] { like(pool, "day,at,rate,pay\n" + row); });
  };
  EXPECT_THAT(fault("1/2/1970,1:00,1%,$1"), says({"o:2", "'day'", "2024-03-01"}));
  EXPECT_THAT(fault("1970-01-01,1:00,0.085,$1"), says({"'0.085'", "percentages"}));
  EXPECT_THAT(fault("1970-01-01,1:00,1%,€1"), says({"'€1'", "sums in '$'"}));
}

TEST_F(Columns, AnAmbiguousDateOrAmountIsNeverGuessed) {
  EXPECT_EQ(largest_gap(read("d\n02/01/1970\n13/01/1970\n").features, Vector{{1, 12}}), 0);
  EXPECT_EQ(largest_gap(read("d\n02/01/1970\n01/13/1970\n").features, Vector{{31, 12}}), 0);
  EXPECT_EQ(read("d\n02/01/1970\n03/01/1970\n").columns[0].kind, Column::Kind::kCategory);
  EXPECT_THAT(said, says({"warning", "t:2", "day or the month first"}));
  read("d,x\n2024-03-01,1\n2024-03-02,1\nsoon,2\n");
  EXPECT_THAT(said, says({"warning", "t:4", "'soon'"}));
  EXPECT_THAT(refused("a;b\n950 €;1\n1.200 €;2\n"), says({"t:3", "thousands or decimals"}));
  EXPECT_EQ(read("a;b\n9,50 €;1\n1.200 €;2\n").features(1, 0), 1200);
  EXPECT_THAT(refused("a,b\n$5,1\n€6,2\n$7,3\n"), says({"t:3", "'€6'"}));
}

TEST_F(Columns, BandsAreCategoriesAndScatteredCodesAreLeftOut) {
  const std::vector<std::string> bands = {"< 0 DM", "0 - 200 DM", "> 200 DM"};
  const Table table = read(lines("balance,ticket", 12, [&](int i) {
    return fmt::format("{},{}{}", bands[i % 3], i % 4 == 0 ? "PC " : "", 1700 + i % 9);
  }));
  EXPECT_THAT(table.feature_names(),
              ElementsAre("balance=0 - 200 dm", "balance=< 0 dm", "balance=> 200 dm"));
  EXPECT_THAT(said, says({"'ticket' looks like an identifier"}));
}

TEST_F(Columns, EveryColumnAtFaultIsListedAtOnce) {
  EXPECT_THAT(refused("a,b,c\n1,2,3 kg\nx,2,4 kg\n"), says({"t:3: column 'a'", "t:2: column 'c'"}));
  EXPECT_THAT(refused("a,b\n1,2\nx,y\n"), Not(HasSubstr("\n")));
  // These lie beyond the rows that are sampled.
  EXPECT_THAT(refused(lines("a,b", 70'000, [](int) { return "1,2"; }) + "x,2\n1,y\n"),
              says({"t:70002: column 'a'", "t:70003: column 'b'"}));
  const Table pool = read("a,b,c\n1,2,3\n");
  EXPECT_THAT(refusal([&] { like(pool, "b,z\n1,1\n"); }), says({"'a' and 'c'"}));
}

TEST_F(Columns, ProseSmilesAndListsAreNamedWithWhatToDo) {
  const auto alone = [&](const std::function<std::string(int)>& cell) {
    return refused(lines("input,label", 8, [&](int i) { return '"' + cell(i) + "\",0"; }));
  };
  const std::string prose = alone([](int i) { return fmt::format("call me about order {}", i); });
  EXPECT_THAT(prose, says({"no feature column", "'input' holds prose", "embedded"}));
  EXPECT_THAT(prose, Not(HasSubstr("Separate the columns")));
  EXPECT_THAT(alone([](int i) { return "c1ccccc1" + std::string(i, 'C'); }),
              says({"SMILES", "fingerprinted"}));
  EXPECT_THAT(alone([](int i) { return fmt::format("[0.5, {}]", i); }), says({"lists", "split"}));
}

TEST_F(Columns, ASerialNumberDrawsANote) {
  const std::string text = lines("num,smiles", 30, [](int i) {
    return fmt::format("{},{}O", i + i / 9, std::string(i, 'C'));
  });
  read(text);
  EXPECT_THAT(said, says({"'num'", "serial number", "the only feature", "SMILES"}));
  read(text, {.use = {"num"}});
  EXPECT_THAT(said, Not(HasSubstr("serial number")));
}

TEST_F(Columns, ATableOfTextWithNoHeaderKeepsItsFirstRow) {
  const auto row = [](int i) {
    return fmt::format("{}, {}, {}, ", 30 + i, i % 3 == 0 ? "Self" : "State",
                       i % 2 == 0 ? "Red" : "Blue");
  };
  const std::string sparse =
      lines("", 12, [&](int i) { return row(i) + (i % 4 == 0 ? "low" : ""); });
  const Table pool = read(sparse);
  EXPECT_EQ(pool.rows(), 12);
  EXPECT_EQ(pool.labels[0], "low");
  EXPECT_EQ(largest_gap(like(pool, "30, Self, Red\n"), pool.features.topRows(1)), 0);
  EXPECT_THAT(refused(lines("", 12, [&](int i) { return row(i) + (i < 6 ? "low" : "high"); })),
              says({"--no-header"}));
  // Ticked boxes hold their column's name.
  EXPECT_EQ(read("cat,dog,n\ncat,,1\n,dog,2\ncat,dog,3\n").rows(), 3);
}

TEST_F(Columns, MergingByCaseIsReportedAndCanBeTurnedOff) {
  const std::string text = "ring,x\nC1CCCCC1,1\nc1ccccc1,1\nC1CCCCC1,2\nCCO,2\n";
  EXPECT_EQ(read(text).columns[0].width, 2);
  EXPECT_THAT(said, says({"'C1CCCCC1' and 'c1ccccc1'", "--match-case"}));
  const Table pool = read(text, {.match_case = true});
  EXPECT_EQ(pool.columns[0].width, 3);
  EXPECT_EQ(largest_gap(like(pool, "ring,x\nc1ccccc1,1\n"), pool.features.row(1)), 0);
}

TEST_F(Columns, ArffDeclaresItsCategories) {
  const std::string text =
      "@relation r\n@attribute g {A,a, NA ,null}\n@attribute x real\n@data\n"
      "A,1\na,1\nNA,1\nnull,1\n?,1\n";
  Matrix expected{
      {1, 0, 0, 0, 1}, {0, 0, 1, 0, 1}, {0, 1, 0, 0, 1}, {0, 0, 0, 1, 1}, {0, 0, 0, 0, 1}};
  EXPECT_EQ(largest_gap(read(text).features, expected), 0);
  EXPECT_THAT(read(text, {.reading = {.rules = 1}}).columns[0].levels, ElementsAre("a"));
}

TEST(RoundingNoise, IsLevelledButSmallRealDifferencesAreNot) {
  Matrix features{{0.3, 1e15, 1e-20, 1, 1 + 1e-9, 7},
                  {0.1 + 0.2, 1e15 + 1, 2e-20, 1 - 0x1p-24, 1, 7}};
  Matrix single = features;
  EXPECT_THAT(level_rounding_noise(features, false), ElementsAre(0));
  EXPECT_EQ(features(1, 0), 0.3);
  EXPECT_THAT(level_rounding_noise(single, true), ElementsAre(0, 3));
}

TEST_F(Columns, ACostMatrixMayHaveItsColumnsInAnyOrderAndOthersBeside) {
  for (const char* text :
       {"true,0,1\n0,0,1\n1,5,0\n", "1,0,true\n1,0,0\n0,5,1\n", ",true,0,1\n0,1,5,0\n1,0,0,1\n",
        "note,0,is,1,n\nok,,0,1,70\nbad,5,1,-,30\n"}) {
    const std::string path = scratch.write("c", text);
    EXPECT_THAT(classes_of_cost_matrix(path).names, testing::UnorderedElementsAre("0", "1"))
        << text;
    EXPECT_EQ(largest_gap(read_cost_matrix(path, {}, {}, notes).values, Matrix{{0, 1}, {5, 0}}), 0)
        << text;
  }
  EXPECT_THAT(said, says({"'note' and 'n'", "passed over"}));
}

TEST_F(Columns, BoundsPassOverOtherColumnsButNotATotal) {
  const auto bounds = [&](const std::string& text) {
    return read_bounds(scratch.write("b", text));
  };
  EXPECT_THAT(bounds("name,unit,lo,hi\na,kg,1,2\n").logged(), testing::IsEmpty());
  EXPECT_THAT(bounds("name,unit,lo,hi,kind\na,kg,1,2,\nb,m,1,2,log\n").logged(), ElementsAre(1));
  EXPECT_THAT(refusal([&] { bounds("name,lo,hi\na,1,2\nb,1,3\nTotal,2,5\n"); }),
              says({"b:4", "sum"}));
}

TEST_F(Columns, BoundsWithRowNamesAreNotTakenToLackAHeader) {
  const std::string path = scratch.write("b", "# 5,a,b\n0,1,2,3\n1,1,2,3\n2,1,2,3\n");
  EXPECT_THAT(refusal([&] { read_bounds(path); }), says({"no column 'name'"}));
}

}  // namespace
}  // namespace prospect::test
