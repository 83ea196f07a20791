// From bytes to cells: packing, encodings, quotes and the widths of rows.
#include "table/csv_reader.hpp"

#include "support/program.hpp"
#include "table/text_file.hpp"

namespace prospect::test {
namespace {

constexpr Index kFirstRules = 1;

/// Each row as its cells joined by bars.
Words rows_read(const std::string& bytes, Index rules = Reading::kLatestRules) {
  Words rows;
  for (CsvReader csv("t", bytes, kDelimiters, {.rules = rules}); csv.next();) {
    std::string row;
    for (const std::string_view cell : csv.cells()) row.append(cell) += '|';
    rows.push_back(row.substr(0, row.size() - 1));
  }
  return rows;
}

std::string fault_in(const std::string& bytes) {
  return refusal([&] { rows_read(bytes); });
}

std::string gzipped(const std::string& bytes) {
  return Process({"/bin/sh", "-c", "gzip"}, bytes).wait().out;
}

TEST(Cells, ARowWiderThanTheHeaderAndTheOthersIsRefused) {
  const std::string split = "a,b,label\n1,2,0\n3,2,1,\n4,5,\n";
  EXPECT_THAT(fault_in(split), says({"t:3", "4 cells", "header has 3"}));
  EXPECT_THAT(fault_in("a,b,label\n3,2,1,\n4,5,\n"), says({"t:2", "4 cells"}));
  EXPECT_THAT(fault_in("a,b,label\n1,2,0,\n3,2,1,,\n4,5,,\n"), says({"t:3", "5 cells"}));
  EXPECT_EQ(rows_read("a,b,label\n1,2,0,\n3,2,1,\n4,5,\n").size(), 3);
  EXPECT_EQ(rows_read(split, kFirstRules), (Words{"1|2|0", "3|2|1|", "4|5|"}));

  Words pieces = {"", "3,2,1,\n", "1,2,0\n", "a,b,label\n"};
  CsvReader stream("s", [&] {
    std::string piece = pieces.back();
    pieces.pop_back();
    return piece;
  });
  EXPECT_TRUE(stream.next());
  EXPECT_THAT(refusal([&] { stream.next(); }), says({"s:3", "4 cells"}));
}

TEST(Cells, StrayQuotesDoNotSwallowRows) {
  for (const char* delimiter : {"\t", ",", ";", " ", ", "}) {
    std::string text;
    for (const char c :
         std::string("id|title|label\na|x|0\nb|\"Cut|1\nc|y|0\r\n\nd|5\"|1\ne|z|0\n"))
      text += c == '|' ? std::string(delimiter) : std::string(1, c);
    EXPECT_THAT(fault_in(text), says({"t:3", "line 6", "stray quotes"})) << text;
    EXPECT_EQ(rows_read(text, kFirstRules).size(), 3);
  }
  EXPECT_EQ(rows_read("label,text\n1,\"Dear Ann,\nyes, I do\"\n0,\"So\nwell, no\"\n").size(), 2);
}

TEST(Cells, SingleQuotesEncloseACellButOtherApostrophesAreText) {
  const std::string text = "'a','b'\n'< 0 DM','Lee, Ann'\n'it''s' , 'it\\'s'\n'','1'\n";
  EXPECT_EQ(rows_read(text), (Words{"< 0 DM|Lee, Ann", "it's|it's", "|1"}));
  EXPECT_EQ(CsvReader("t", text).header(), (Words{"a", "b"}));
  EXPECT_EQ(rows_read("a,b\n'90s,5'\n'=A1,O'Neil\n'007,'x' y\n\"'q'\",'\n"),
            (Words{"'90s|5'", "'=A1|O'Neil", "'007|'x' y", "'q'|'"}));
  EXPECT_EQ(rows_read("a,b\n'x','y'\n", kFirstRules), Words{"'x'|'y'"});
}

TEST(Cells, LibsvmMayBeUnsortedButNotAmbiguous) {
  const std::string unsorted = "1 3:5 1:2\n0 2:7 1:4\n1 3:1 2:1\n";
  EXPECT_EQ(rows_read(unsorted), (Words{"1|2|0|5", "0|4|7|0", "1|0|1|1"}));
  EXPECT_EQ(rows_read(unsorted, kFirstRules), (Words{"0|2:7|1:4", "1|3:1|2:1"}));
  EXPECT_THAT(fault_in("1 2:1 1:3 2:4\n0 1:1\n"), says({"t:1", "LIBSVM", "index 2 twice"}));
  EXPECT_THAT(fault_in("1,2 1:0.5 3:1.5\n2 2:1\n0,1 1:2\n"),
              says({"t:1", "LIBSVM", "several labels"}));
  EXPECT_THAT(fault_in("1 1:2 2:x\n0 1:1 2:1\n"), says({"t:1", "'2:x'", "LIBSVM"}));
  EXPECT_EQ(rows_read("1,2\n3,4\n"), Words{"3|4"});
}

TEST(DecodeText, GzipMayHaveSeveralMembersAndPaddingButMustBeWhole) {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += std::to_string(i) + '\n';
  const std::string members = gzipped(text) + gzipped("") + gzipped("end") + gzipped("");
  for (const std::size_t zeros : {0, 1, 2, 512})
    EXPECT_TRUE(decode_text("t", members + std::string(zeros, '\0')) == text + "end") << zeros;

  const std::string one = gzipped("a,b\n1,2\n");
  const auto refused = [](const std::string& bytes) {
    EXPECT_THAT(refusal([&] { decode_text("t", bytes); }), says({"gzip", "cut short"}))
        << bytes.size();
  };
  for (std::size_t size = 2; size < one.size(); ++size) {
    refused(one.substr(0, size));
    refused(one + one.substr(0, size - 1));
    if (size < one.size() - 4) refused(one.substr(0, size) + std::string(512, '\0'));
  }
  refused(one + "3,4\n");
  refused(one + std::string(8, '\0') + one);
}

TEST(DecodeText, ANamedEncodingOverrules) {
  EXPECT_EQ(decode_text("t", "\xB3"), "³");
  EXPECT_EQ(decode_text("t", "\xB3", {"ISO-8859-2"}), "ł");
  EXPECT_EQ(decode_text("t", gzipped("\x93\xFA"), {"shift_jis"}), "日");
  EXPECT_EQ(decode_text("t", "é", {"latin1"}), "Ã©");
  EXPECT_EQ(CsvReader("t", "\xB3,b\n1,2\n", kDelimiters, {"ISO-8859-2"}).header()[0], "ł");
  EXPECT_THAT(refusal([] { decode_text("t", "a", {"klingon"}); }),
              says({"--encoding", "'klingon'"}));
  EXPECT_THAT(refusal([] { decode_text("t", "\xB3", {"UTF-8"}); }), says({"t cannot", "UTF-8"}));
  EXPECT_THAT(refusal([] { decode_text("t", "\x81"); }), says({"WINDOWS-1252", "--encoding"}));
}

TEST(DecodeText, Utf8IsNotCopied) {
  std::string text = std::string(1000, 'a') + "é";
  const void* const storage = text.data();
  EXPECT_EQ(static_cast<const void*>(decode_text("t", std::move(text)).data()), storage);
}

TEST(CsvReader, AUnicodeMinusSignIsReadInNumbersAndKeptInText) {
  const std::string text = "a,b,c\n−0.5,\"−1,5\",A−1\n1e−3,−,−5 kg\n";
  EXPECT_THAT(rows_read(text), testing::ElementsAre("-0.5|-1,5|A−1", "1e-3|−|−5 kg"));
  EXPECT_EQ(rows_read(text, kFirstRules).at(0), "−0.5|−1,5|A−1");
}

}  // namespace
}  // namespace prospect::test
