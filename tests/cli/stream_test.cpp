#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/text.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

class Stream : public testing::Test {
 protected:
  Scratch scratch;
  std::string pool = scratch.write(
      "pool.csv", output_of({"generate", "two-gaussians", "--rows", "100", "--labelled", "6"}));
  /// The header, and 400 labelled rows.
  Words lines =
      split(trim(output_of({"generate", "two-gaussians", "--rows", "400", "--seed", "1"})), '\n');

  [[nodiscard]] std::string first(int rows) const {
    return fmt::format("{}\n", fmt::join(lines.begin(), lines.begin() + 1 + rows, "\n"));
  }

  Outcome feed(const std::string& input, const Words& more, int ranks = 0) {
    return Process(launch("prospect", ranks) + Words{"stream", pool, "--budget", "12"} + more,
                   input)
        .wait();
  }
};

TEST_F(Stream, SpendsItsBudgetNearTheBoundaryAndNeverReadsADroppedLabel) {
  pool = scratch.write(  // These labels are enough to show where the boundary is.
      "pool.csv", output_of({"generate", "two-gaussians", "--rows", "100", "--labelled", "30"}));
  const Words options = {"--length", "400", "--strategy", "uncertainty"};
  const Outcome outcome = feed(first(400), options);
  const Words verdicts = column(outcome.out, "query");
  ASSERT_EQ(verdicts.size(), 400);
  EXPECT_EQ(std::ranges::count(verdicts, "1"), 12);
  std::array<double, 2> distance{};
  for (std::size_t row = 0; row < 400; ++row) {
    std::string& line = lines[row + 1];
    const Words cells = split(line, ',');
    distance.at(std::stoi(verdicts[row])) += std::abs(std::stod(cells[0]) - std::stod(cells[1]));
    if (verdicts[row] == "0") line.back() = line.back() == '0' ? '1' : '0';
  }
  EXPECT_LT(distance[1] / 12, 0.7 * distance[0] / 388);
  EXPECT_EQ(feed(first(400), options, 2).out, outcome.out);
}

TEST_F(Stream, ResumesOnTheSameRowsOrOnThoseThatFollow) {
  const auto kept = [&](const std::string& name) {
    return Words{"--rate", "0.03", "--checkpoint", scratch.path(name)};
  };
  const std::string whole = feed(first(400), kept("whole")).out;
  feed(first(150), kept("again"));
  EXPECT_EQ(feed(first(400), kept("again"), 2).out, whole);

  const std::string start = feed(first(150), kept("on")).out;
  lines.erase(lines.begin() + 1, lines.begin() + 151);
  EXPECT_EQ(start + feed(first(250), kept("on")).out.substr(std::strlen("row,query\n")), whole);
  const std::string second = whole.substr(start.size());
  EXPECT_EQ(feed(first(250), kept("on")).out, "row,query\n" + second);
  lines.erase(lines.begin() + 2);
  EXPECT_THAT(feed(first(200), kept("on")).err, says({"standard input:3", "differs"}));
  const auto predictions = [&](const std::string& name) {
    return output_of({"predict", pool, "--checkpoint", scratch.path(name)});
  };
  EXPECT_EQ(predictions("on"), predictions("whole"));
  EXPECT_THAT(output_of({"report", scratch.path("on")}), says({"<svg"}));
}

TEST_F(Stream, TakesLateLabelsAlsoAfterARestart) {
  const Words options = {"--rate", "1", "--checkpoint", scratch.path("c")};
  const auto labels = [&] { return column(output_of({"status", scratch.path("c")}), "labels")[0]; };
  const Outcome outcome = feed("x2,x1\n0,0\n1,1\nlabel,0,1\nlabel,7,1\n2,2\n", options);
  EXPECT_EQ(outcome.out, "row,query\n0,1\n1,1\n2,1\n");
  EXPECT_THAT(outcome.err, says({"standard input:5", "no label of row 7"}));
  EXPECT_EQ(labels(), "1");
  EXPECT_THAT(feed("x2,x1\nlabel,2,o\nlabel,2,0\n", options).err, says({"'o'", "still awaited"}));
  EXPECT_EQ(labels(), "2");
  EXPECT_EQ(feed("x2,x1,label\n0,0,\n1,1,0\n", options).status, 0);
  EXPECT_EQ(labels(), "3");
}

TEST_F(Stream, AnswersEachRowBeforeTheNextComes) {
  const std::string out = scratch.path("out");
  const std::string talk = fmt::format(
      "(echo x1,x2; echo 0,0; until grep -qs '^0,' {0}; do sleep 0.02; done; echo 1,1) | {1} "
      "stream {2} --budget 0 > {0}",
      out, launch("prospect")[0], pool);
  EXPECT_EQ(Process({"/bin/sh", "-c", talk}).wait().status, 0);
  EXPECT_EQ(read_file(out), "row,query\n0,0\n1,0\n");
}

TEST_F(Stream, ACommandMayGiveTheLabels) {
  const Words paced = {"--rate", "0.1"};
  EXPECT_EQ(feed(first(200), paced + Words{"--oracle", "tail -1 | cut -d, -f3", "--checkpoint",
                                           scratch.path("c")})
                .out,
            feed(first(200), paced).out);
}

TEST_F(Stream, NeitherABrokenOracleNorASignalCostsAnAcceptedRow) {
  const auto options = [&](const std::string& oracle) {
    return Words{"--rate",           "1", "--checkpoint", scratch.path("c"),
                 "--oracle-retries", "0", "--oracle",     oracle};
  };
  const auto labels = [&] { return column(output_of({"status", scratch.path("c")}), "labels")[0]; };
  EXPECT_EQ(feed(first(8), options("false")).status, 1);

  const std::string go = scratch.path("go");
  Process process(
      launch("prospect") + Words{"stream", pool, "--budget", "12"} +
          options(fmt::format("touch {0}; while [ -e {0} ]; do sleep 0.02; done; echo 1", go)),
      first(8));
  await([&] { return std::filesystem::exists(go); });
  process.kill(SIGUSR1);
  std::filesystem::remove(go);
  EXPECT_EQ(process.wait().status, 75);
  EXPECT_EQ(labels(), "1");
  EXPECT_THAT(column(feed(first(8), options("echo 0")).out, "query"), testing::Each("1"));
  EXPECT_EQ(labels(), "8");
}

TEST_F(Stream, AFaultyRowEndsItOnlyAfterThoseBeforeIt) {
  const Outcome outcome = feed(first(20) + "1,oops,\n", {});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(column(outcome.out, "row").size(), 20);
  EXPECT_THAT(outcome.err, says({"standard input:22", "'oops'"}));
}

}  // namespace
}  // namespace prospect::test
