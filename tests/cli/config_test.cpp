#include "base/option_values.hpp"
#include "cli/arguments.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

class ConfigFile : public testing::Test {
 protected:
  Scratch scratch;

  Arguments read(const std::string& text, std::vector<std::string> words = {}) {
    words.insert(words.end(), {"--config", scratch.write("run.ini", text)});
    const std::vector<Option> options = {{"config", "FILE", ""},    {"cost-fn", "C", ""},
                                         {"kernel", "NAME", ""},    {"classes", "A,B,...", ""},
                                         {"id-column", "NAME", ""}, {"oracle", "COMMAND", ""},
                                         {"replay", "", ""}};
    return {"run", words, {{"", options}}, {}};
  }

  std::string value(const std::string& key, const std::string& written) {
    return read(key + " = " + written + '\n').required(key);
  }
};

TEST_F(ConfigFile, MayHaveCommentsQuotesCapitalsAndUnderscores) {
  for (const char* text : {"cost-fn = 5  # a miss is worse", "; note\r\nCost_FN=5 ;five\r\n",
                           "--cost-fn = \"5\" # it's", "COST-FN\t=\t'5'", "cost-fn = 5 #a=b"})
    EXPECT_EQ(read(text).number("cost-fn"), 5) << text;
  EXPECT_EQ(value("kernel", "\"SE\""), "se");
  EXPECT_EQ(value("classes", "'no', \"yes\" # in order"), "no,yes");
  EXPECT_EQ(value("classes", "C#,F#  # in order"), "C#,F#");
  EXPECT_EQ(value("id-column", "\"a  # b\""), "a  # b");
  EXPECT_EQ(value("oracle", "\"python3 sim.py $X\"  # slow"), "python3 sim.py $X");
}

TEST_F(ConfigFile, NamesAndCommandsKeepTheirOwnMarks) {
  for (const char* name :
       {"C#,F#", "#N/A", "Sample #", "Total # of cases", "a ; b", "'90s", "5\""}) {
    EXPECT_EQ(value("classes", name), name);
    EXPECT_EQ(value("id-column", name), name);
  }
  for (const std::string& command : std::vector<std::string>{
           "awk '{print $1  # first}' ; true", R"("./a b" "c")", R"("./a b";true)",
           "\"$HOME/my sim\"", "sim  # slow", '"' + scratch.write("my sim", "") + '"'})
    EXPECT_EQ(value("oracle", command), command);
}

TEST_F(ConfigFile, AFlagThatIsOffCountsAsNotGiven) {
  EXPECT_EQ(read("replay = no").text("replay"), std::nullopt);
  EXPECT_TRUE(read("replay = yes").flag("replay"));
  EXPECT_TRUE(read("replay = no", {"--replay"}).flag("replay"));
}

TEST_F(ConfigFile, ABadValueIsGivenItsFileAndLine) {
  const Arguments arguments = read("kernel = es\n\ncost-fn = five\n");
  EXPECT_THAT(refusal([&] { static_cast<void>(arguments.number("cost-fn")); }),
              says({"'five'", "run.ini:3"}));
  const auto choose = [&] {
    return one_of<int>("kernel", arguments.required("kernel"), {{"se", 0}});
  };
  EXPECT_THAT(refusal([&] { static_cast<void>(arguments.locating(choose)); }),
              says({"'es'", "run.ini:1"}));
  EXPECT_THAT(refusal([&] {
                static_cast<void>(read("cost-fn = 5", {"--cost-fn", "x"}).number("cost-fn"));
              }),
              testing::Not(says({"run.ini"})));
}

}  // namespace
}  // namespace prospect::test
