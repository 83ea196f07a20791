// Tables as they are really saved.
#include "base/limits.hpp"
#include "support/problems.hpp"
#include "support/program.hpp"
#include "table/classes.hpp"
#include "table/row_files.hpp"
#include "table/table.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Forms : public testing::Test {
 protected:
  Scratch scratch;
  std::string said;

  Table read(const std::string& bytes, const TableOptions& options = {}) {
    said.clear();
    return read_table(scratch.write("t", bytes), options,
                      [this](const std::string& note) { said += note + '\n'; });
  }

  std::string refused(const std::string& bytes, const TableOptions& options = {}) {
    return refusal([&] { read(bytes, options); });
  }

  static std::string filtered(const std::string& command, const std::string& bytes) {
    return Process({"/bin/sh", "-c", command}, bytes).wait().out;
  }
};

TEST_F(Forms, AllGiveTheCleanTable) {
  const std::string clean = "größe,b,label\n1.5,-2,süß\n3,0,\n0,7,x\n";
  const std::string arff =
      "% Weka\n@RELATION r\n@attribute größe real\n@attribute 'b' numeric\n"
      "@attribute class {süß, x}\n@data\n1.5, -2, 'süß'\n{0 3, 2 ?}\n{1 7, 2 x} % last\n";
  for (const std::string& bytes : Words{
           clean,
           "\uFEFFgröße,b,LABEL\r\n1.5,-2,süß\r\n3,+0e2,\r\n0,7,x",
           "größe\tlabel\tb\r1.5\tsüß\t-2\r3\t\t0\r0\tx\t7\r",
           "größe;b;Label\n1,5;-2;süß\n3;0;\n0;7;x\n",
           "sep=|\ngröße|b|label\n1.5|-2|süß\n3|0|\n0|7|x\n",
           "  größe    b  label\n    1.5   -2    süß\n      3    0     NA\n      0 \t  7      x\n",
           "\n größe , \"b\" ,label,,\n\n\"1.5\", -2 ,\"süß\",,\n,,,,\n3,0,?,,\n0,7,x,,\n\n",
           "Assay 12, second plate\n\n" + clean,
           "Assay 12,,\n,,\n" + clean,
           "Exported 14:30\n" + clean,
           "Operator,Ann,\nDate,today,\n" + clean,
           "größe,b,label\n1.5,-2,süß,\n3,0,,\n0,7,x,\n",
           "größe b label\n1,5 -2 süß\n3,0 0 NA\n0,0 7 x\n",
           "   größe  b label\n0    1.5 -2   süß\n1    3.0  0   NaN\n2    0.0  7     x\n",
           "größe;b;label\n1.500;-2;süß\n3.000;0;\n0;7;x\n",
           "# größe b label\n1.5 -2 süß\n3 0 nan\n0 7 x\n",
           ",größe,b,label\n0,1.5,-2,süß\n1,3,0,\n2,0,7,x\n",
           "Unnamed: 0,größe,b,label\n0,1.5,-2,süß\n1,3,0,\n2,0,7,x\n",
           "\"größe\" \"b\" \"label\"\n\"1\" 1.5 -2 \"süß\"\n\"2\" 3 0 NA\n\"3\" 0 7 \"x\"\n",
           "sample_id,größe,b,label\n17,1.5,-2,süß\n4,3,0,\n95,0,7,x\n",
           "who,größe,b,label\n\"Ann\nLee\",1.5,-2,süß\n\"B, \"\"C\"\"\",3,0,\nDi,0,7,x\n",
           arff,
           filtered("gzip", clean),
           filtered("gzip", clean.substr(0, 20)) + filtered("gzip", clean.substr(20)),
           filtered("iconv -f UTF-8 -t UTF-16", clean),
           filtered("iconv -f UTF-8 -t UTF-16BE", clean),
           filtered("iconv -f UTF-8 -t UTF-16LE | gzip", clean),
           filtered("iconv -f UTF-8 -t WINDOWS-1252", clean),
       }) {
    SCOPED_TRACE(bytes);
    const Table table = read(bytes);
    EXPECT_EQ(largest_gap(table.features, Matrix{{1.5, -2}, {3, 0}, {0, 7}}), 0);
    EXPECT_THAT(table.labels, ElementsAre("süß", testing::Truly(is_missing), "x"));
    EXPECT_THAT(table.feature_names(), ElementsAre("größe", "b"));
  }
}

TEST_F(Forms, LibsvmIsCountedFromOneOrFromZero) {
  for (const char* text : {"+1 1:1.5 3:2 # a\n-1\n2:4\n", "+1 qid:3 0:1.5 2:2\n-1\n 1:4\n"}) {
    const Table table = read(text);
    EXPECT_EQ(largest_gap(table.features, Matrix{{1.5, 0, 2}, {0, 0, 0}, {0, 4, 0}}), 0);
    EXPECT_THAT(table.labels, ElementsAre("+1", "-1", ""));
  }
}

TEST_F(Forms, WithNoHeaderTheLabelsMustBeEvidentOrElseNamed) {
  EXPECT_THAT(read("1,2,0\n3,4,\n5,6,\n").labels, ElementsAre("0", "", ""));
  EXPECT_THAT(said, says({"no header"}));
  EXPECT_THAT(refused("1,2,0\n3,4,1\n"), says({"t:1", "--no-header"}));
  EXPECT_THAT(read("1,2,0\n3,4,1\n", {.no_header = true}).labels, ElementsAre("0", "1"));
}

TEST_F(Forms, NoHeaderOrRowOfTextIsTakenForATitle) {
  EXPECT_EQ(read("#hue,size,label\nred,big,yes\nred,small,\n").rows(), 2);
  EXPECT_EQ(read("Spectra,,,\nid,400,410,label\na,1,2,\n").rows(), 1);
  EXPECT_EQ(read("red,big,,\nred,small,2,no\nblue,big,3,no\n", {.no_header = true}).rows(), 3);
  EXPECT_EQ(read("# made by a script today\n1.5 2 0\n2 3 1\n", {.no_header = true}).rows(), 2);
  EXPECT_THAT(read("day,x\n05.01.2024,1\n05.01.2024,2\n").feature_names(), ElementsAre("day", "x"));
}

TEST_F(Forms, AnotherTableMatchesAnArrayInOrderOrIsRefused) {
  Table pool = read("x1,x2\n1,2\n");
  pool.is_array = true;
  const auto other = [&](const std::string& text) {
    return read_table_like(scratch.write("o", text), pool, {}, [](const std::string&) {}).features;
  };
  for (const char* text : {"5,0\n", "0,1\n5,0\n", ",0,1\n0,5,0\n", "u,v\n5,0\n", "1 1:5\n"})
    EXPECT_EQ(largest_gap(other(text), Matrix{{5, 0}}), 0) << text;
  EXPECT_THAT(refusal([&] { other("0,5,6\n1,7,8\n"); }), says({"3 features"}));
  EXPECT_THAT(refusal([&] { other("1 0:5 1:6\n"); }), says({"from 0"}));
}

TEST_F(Forms, DecimalCommasAreNumbersInLabelsButNotInIds) {
  EXPECT_EQ(label_key("1,0"), label_key("1"));
  const Table table = read("id;'-log(p)\n2,1;0,5\n", {.id_column = "id", .keep_all = true});
  EXPECT_EQ(rows_as_csv(table, {0}), "id,-log(p)\n\"2,1\",0.5\n");
}

TEST_F(Forms, TextBecomesCategoriesAndGapsAreImputedWithANote) {
  const std::string text =
      "hue,dose,wet,batch,label\nred,1,yes,7,\n Red ,,no,7,\nblue,5,no,9,\n,NA,no,7,\n";
  const Table table = read(text);
  EXPECT_THAT(table.feature_names(), ElementsAre("hue=blue", "hue=red", "dose", "wet", "batch"));
  EXPECT_EQ(largest_gap(table.features,
                        Matrix{{0, 1, 1, 1, 7}, {0, 1, 3, 0, 7}, {1, 0, 5, 0, 9}, {0, 0, 3, 0, 7}}),
            0);
  EXPECT_THAT(said, says({"'hue' is read as 2 categories", "2 missing cell(s) in 'dose'"}));
  EXPECT_THAT(read(text, {.categorical = {"batch"}}).feature_names(), testing::Contains("batch=9"));
  EXPECT_THAT(refused(text, {.impute = false}), says({"t:3", "'dose'", "--missing"}));

  const Table other = read_table_like(scratch.write("o", "BATCH,wet,x,dose,hue\n1,no,?,,green\n"),
                                      table, {}, [](const std::string&) {});
  EXPECT_EQ(largest_gap(other.features, Matrix{{0, 0, 3, 0, 1}}), 0);
}

TEST_F(Forms, ALetterIsOneLetterHoweverItIsEncoded) {
  for (const char* spelling : {"SÜSS", "su\u0308ß", "ｓüß\u200B"})
    EXPECT_EQ(label_key(spelling), label_key("süß"));
  const Table pool = read("id,x\né,1\nÉ,2\n", {.id_column = "id"});
  EXPECT_THAT(read_row_list(scratch.write("l", "E\u0301\n"), pool, {}), ElementsAre(1));
}

TEST_F(Forms, AnIdentifierIsLeftOutWithANoteUnlessItIsWanted) {
  const std::string text = "ID,x,label\n3,1,\n9,1,\n4,2,\n";
  EXPECT_THAT(read(text).feature_names(), ElementsAre("x"));
  EXPECT_THAT(said, says({"'ID' looks like an identifier", "--use"}));
  EXPECT_THAT(read(text, {.use = {"id"}}).feature_names(), ElementsAre("ID", "x"));
  EXPECT_THAT(said, IsEmpty());
}

TEST_F(Forms, AFaultIsNamedWithItsPlaceAndItsRemedy) {
  std::string long_table = "a,b\n";
  for (int i = 0; i < 70'000; ++i) long_table += "1,2\n";
  const std::string arff = "@relation r\n@attribute a real\n@attribute b real\n";
  const std::vector<std::pair<std::string, Words>> cases = {
      {"a,b\n1,2\n3\n", {"t:3", "1 cell,", "header has 2"}},
      {"a,b\n1,2,3\n", {"t:2", "3 cells"}},
      {"a b label\n1 2 0\n3 4\n5 6 1\n", {"t:3", "write NA"}},
      {"a,b\n1,1\n2,two\n", {"t:3", "'b'", "'two'", "--categorical"}},
      {long_table + "1,oops\n", {"t:70002", "'oops'"}},
      {"a;b\n1;2\u00A0503,9\n2;1\u202F100\n", {"t:2", "'b'", "thousands"}},
      {"a,b\n1,5mg\n2,10mg\n3,20mg\n", {"t:2", "'5mg'", "units"}},
      {"a;b\n950;1\n1.200;2\n", {"t:3", "'1.200'", "thousands"}},
      {"400,410,class\n1,2,1\n2,3,\n3,1,\n", {"t:1", "--label-column"}},
      {"a,b\n1,12%\n2,15%\n3,0.2\n", {"t:4", "'0.2'", "percentage"}},
      {"a,b\n1,\"1,234\"\n2,\"5,678\"\n", {"t:2", "thousands"}},
      {"a,b\n1,2\n-inf,2\n", {"t:3", "'a'", "'-inf'", "finite"}},
      {"a;b\n1,5;1.500\n", {"t:2", "decimal mark"}},
      {"a,b\n1,\"2\n", {"t:2", "never closed"}},
      {"a,label,LABEL,label\n1,2,3,4\n", {"2 columns are named 'label'"}},
      {"label\n1\n", {"no feature column"}},
      {"a,b\n", {"no rows"}},
      {"", {"is empty"}},
      {"\xFF\xFEz", {"UTF-16"}},
      {"PK\x03\x04", {"workbook", "CSV"}},
      {filtered("gzip", long_table).substr(0, 50), {"gzip", "cut short"}},
      {arff, {"no @data"}},
      {arff + "@data\n1,2\n{2 1}\n", {"t:6", "counted from 0"}},
      {arff + "@data\n1,2,{5}\n", {"t:5", "weights"}},
      {"1 1:2\n0 3:1 2:\n", {"t:2", "'2:'", "LIBSVM"}},
  };
  for (const auto& [bytes, pieces] : cases) EXPECT_THAT(refused(bytes), says(pieces));
  EXPECT_THAT(refused("a,b\n1,2\n", {.id_column = "c"}),
              says({"'c'", "--id-column", "'a' and 'b'"}));
}

TEST_F(Forms, LimitsAreRefusedBeforeAnythingOfThatSizeExists) {
  EXPECT_THAT(refused("1 1:1 4000000000:1\n"), says({"100000 features"}));
  std::string sparse;
  std::string categories = "c,x\n";
  std::string classes = "x,label\n";
  for (int i = 0; i < 50'000; ++i) {
    sparse += "1 99999:1\n";
    categories += 'c' + std::to_string(i / 2) + ",1\n";
    classes += "1," + std::to_string(i) + '\n';
  }
  EXPECT_THAT(refused(sparse), says({"4000000000 values"}));
  EXPECT_THAT(refused(categories), says({"'c'", "1000 categories"}));
  EXPECT_THAT(refusal([&] { Classes::infer({labels_of(read(classes))}, {}); }),
              says({"100 classes"}));
  EXPECT_THAT(refused("a,b\n1,2\n3,\"" + std::string(1'000'001, 'x')), says({"t:3", "in a cell"}));
  EXPECT_THAT(refusal([] { require_memory(1e15, "this job"); }), says({"this job needs 1e+06 GB"}));
}

}  // namespace
}  // namespace prospect::test
