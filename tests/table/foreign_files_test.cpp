// Workbooks and HDF5 files that other programs wrote: see tests/fixtures/foreign/make.py.
#include "store/files.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"
#include "table/csv_reader.hpp"
#include "table/office_package.hpp"
#include "table/row_files.hpp"
#include "table/sheet_dates.hpp"
#include "table/table.hpp"
#include "table/workbook.hpp"

namespace prospect::test {
namespace {

std::string foreign(const std::string& name) { return source("tests/fixtures/foreign/" + name); }

Table foreign_table(const std::string& path, Index rules = Reading::kLatestRules) {
  TableOptions options;
  options.reading.rules = rules;
  return read_table(path, options, [](const std::string&) {});
}

TEST(ForeignArrays, MatlabsAreReadAsMatlabShowsThem) {
  const Matrix shown{{1, 2}, {3, 4}, {5, 6}};
  EXPECT_EQ(largest_gap(foreign_table(foreign("unlabelled.mat")).features, shown), 0);
  EXPECT_EQ(largest_gap(foreign_table(foreign("square.mat")).features, Matrix{{1, 2}, {3, 4}}), 0);
  EXPECT_EQ(foreign_table(foreign("unlabelled.mat"), 1).rows(), 2);
}

TEST(ForeignArrays, TheLatestFormatIsReadOrElseNamed) {
  try {
    EXPECT_EQ(
        largest_gap(foreign_table(foreign("latest.h5")).features, Matrix{{1, 2}, {3, 4}, {5, 6}}),
        0);
  } catch (const InputError& error) {  // Only HDF5 2.0 and later can read it.
    EXPECT_THAT(error.what(), says({"newer format", "libver"}));
  }
}

TEST(ForeignArrays, AVirtualDatasetNeedsAllItsSources) {
  EXPECT_EQ(
      largest_gap(foreign_table(foreign("virtual.h5")).features, Matrix{{1, 2}, {3, 4}, {5, 6}}),
      0);
  Scratch scratch;
  const std::string alone = scratch.write("virtual.h5", read_file(foreign("virtual.h5")));
  EXPECT_THAT(refusal([&] { foreign_table(alone); }), says({"virtual dataset", "part.h5:"}));
  EXPECT_EQ(largest_gap(foreign_table(alone, 1).features, Matrix{{1, 2}, {0, 0}, {0, 0}}), 0);
  scratch.write("part.h5", read_file(foreign("square.mat")));  // It lacks the dataset.
  EXPECT_THAT(refusal([&] { foreign_table(alone); }), says({"part.h5:"}));
}

TEST(SheetDates, OnlyAFormatForDatesOrTimesMakesOne) {
  const auto shown = [](double days, const char* code) {
    return iso_date(days, DateFormat::parse(code), false).value_or("number");
  };
  for (const char* code :
       {"General", "0.00E+00", "0 \"days\"", "0\\m", "[Red]0", "[mm]:ss", "0_s", "@"})
    EXPECT_EQ(shown(45296, code), "number") << code;
  EXPECT_EQ(shown(45296, "[$-409]MMM"), "2024-01-05");
  EXPECT_EQ(shown(45296.5, "d-mmm"), "2024-01-05T12:00:00");
  EXPECT_EQ(shown(45296.9999999999, "yyyy-mm-dd h:mm"), "2024-01-06T00:00:00");
  EXPECT_EQ(shown(1.5 / 86400, "mm:ss.0"), "00:00:01.500");
  EXPECT_EQ(shown(59, "d/m/y"), "1900-02-28");
  EXPECT_EQ(shown(61, "d/m/y"), "1900-03-01");
  EXPECT_EQ(shown(-1, "d/m/y"), "number");
}

TEST(WorkbookSupport, ABuildWithoutItSaysSo) {
  if (OfficePackage::is_supported()) GTEST_SKIP() << "this build has liborcus";
  EXPECT_THAT(refusal([] { foreign_table(foreign("pool.xlsx")); }), says({"liborcus", "CSV"}));
}

class Workbooks : public testing::Test {
 protected:
  void SetUp() override {
    if (!OfficePackage::is_supported()) GTEST_SKIP() << "this build lacks liborcus";
  }
};

TEST_F(Workbooks, EveryKindOfCellIsReadFromTheFirstVisibleSheetThatHasAny) {
  using Texts = std::vector<std::string>;
  for (const char* file : {"kinds.xlsx", "kinds-1904.xlsx"}) {
    CsvReader csv(foreign(file));
    EXPECT_THAT(csv.place(), testing::EndsWith(".xlsx[Plate 2]:3"));
    EXPECT_EQ(csv.header(), (Texts{"text", "number", "when", "flag", "label"}));
    std::map<Index, Texts> rows;
    while (csv.next()) rows[csv.line()].assign(csv.cells().begin(), csv.cells().end());
    const std::map<Index, Texts> expected = {
        {4, {"a, \"b\"\r\n<süß> & _x0041_", "0.1234567890123456", "2024-02-29", "TRUE", "yes"}},
        {6, {"rich", "1e-20", "2024-01-05T14:30:00", "FALSE", ""}},
        {7, {"xy", "3", "06:00:01", "#N/A", ""}},
        {8, {"", "123456789012345", "1.5", "", ""}}};
    EXPECT_EQ(rows, expected);
  }
}

TEST_F(Workbooks, ServeAsAPoolAndAsItsFilesOfRows) {
  const TableOptions options{.id_column = "id"};
  const Table pool = read_table(foreign("pool.xlsx"), options, [](const std::string&) {});
  EXPECT_EQ(largest_gap(pool.features, Matrix{{-0.554}, {1.23}, {2}}), 0);
  EXPECT_THAT(pool.labels, testing::ElementsAre("0", "1", ""));
  EXPECT_THAT(read_row_list(foreign("rows.xlsx"), pool, options), testing::ElementsAre(0, 2));
}

TEST_F(Workbooks, AFormulaWithoutItsValueIsRefused) {
  EXPECT_THAT(refusal([] { foreign_table(foreign("uncomputed.xlsx")); }),
              says({":2", "'B2'", "formula"}));
}

TEST_F(Workbooks, DamageIsRefusedUnlessItLeavesTheCellsAsTheyWere) {
  const std::string sound = read_file(foreign("pool.xlsx"));
  const std::string cells = read_workbook("w", sound).csv;
  int refused = 0;
  for (std::size_t at = 4; at < sound.size(); at += 13) {
    EXPECT_THAT(
        refusal([&] { read_workbook("w", sound.substr(0, std::min(at, sound.size() - 22))); }),
        says({"damaged workbook"}));
    std::string flipped = sound;
    flipped[at] ^= 4;
    try {
      EXPECT_EQ(read_workbook("w", flipped).csv, cells) << at;
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace prospect::test
