// A stream's verdicts and row numbers last: across starts, refusals, replays and kills.
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

class StreamOutput : public testing::Test {
 protected:
  Scratch scratch;
  std::string pool = scratch.write(
      "pool.csv", output_of({"generate", "two-gaussians", "--rows", "60", "--labelled", "6"}));
  Words lines =
      split(trim(output_of({"generate", "two-gaussians", "--rows", "200", "--seed", "1"})), '\n');
  int writer = -1;  ///< Our end of the pipe that a live stream reads.

  void TearDown() override { close(writer); }

  /// The header and the rows from `first` to before `end`.
  [[nodiscard]] std::string rows(int first, int end) const {
    return fmt::format("{}\n{}\n", lines[0],
                       fmt::join(lines.begin() + 1 + first, lines.begin() + 1 + end, "\n"));
  }

  Words command(const std::string& name, const Words& more = {}) {
    return launch("prospect") + Words{"stream",       pool,
                                      "--budget",     "20",
                                      "--checkpoint", scratch.path(name + ".h5"),
                                      "--output",     scratch.path(name + ".csv")} +
           more;
  }

  Outcome feed(const std::string& input, const Words& more = {}, const std::string& name = "v") {
    return Process(command(name, more), input).wait();
  }

  std::string verdicts(const std::string& name = "v") {
    return read_tail(scratch.path(name + ".csv"), 100'000);
  }

  /// The command of a stream that gets the first rows and then hears nothing more.
  Words live(int count) {
    const std::string pipe = scratch.path("pipe");
    mkfifo(pipe.c_str(), 0600);
    writer = open(pipe.c_str(), O_RDWR | O_CLOEXEC);
    const std::string input = rows(0, count);
    EXPECT_EQ(write(writer, input.data(), input.size()), std::ssize(input));
    return Words{"sh", "-c", R"(exec "$@" <"$0")", pipe} + command("v");
  }

  void await_verdicts(int count) {
    await([&] { return occurrences(verdicts(), "\n") == count + 1; });
  }

  int interrupt_after(int count, int signal) {
    Process process(live(count));
    await_verdicts(count);
    process.kill(signal);
    return process.wait().status;
  }

  std::string uninterrupted(int count) {
    feed(rows(0, count), {}, "whole");
    return verdicts("whole");
  }
};

TEST_F(StreamOutput, ARefusedCommandLeavesTheFileAlone) {
  Process first(live(50));
  await_verdicts(50);
  const std::string before = verdicts();
  EXPECT_THAT(feed(rows(50, 60)).err, says({"another job"}));
  first.kill(SIGTERM);
  first.wait();
  EXPECT_THAT(feed(rows(0, 50), {"--rate", "0.1"}).err, says({"--rate"}));
  EXPECT_EQ(feed(rows(0, 50), {"--oracle", " "}).status, 2);
  EXPECT_EQ(feed("other,columns\n1,2\n").status, 2);
  EXPECT_EQ(verdicts(), before);
}

TEST_F(StreamOutput, DaysAddUpAndAReplayAddsNothing) {
  for (const auto& [first, end] : {std::pair(0, 80), {80, 150}, {0, 80}, {80, 200}, {0, 200}})
    EXPECT_EQ(feed(rows(first, end)).status, 0);
  const std::string whole = uninterrupted(200);
  EXPECT_EQ(verdicts(), whole);

  std::filesystem::remove(scratch.path("v.csv"));
  feed(rows(80, 200));
  feed(rows(0, 200));
  EXPECT_THAT(split(verdicts(), '\n'), testing::UnorderedElementsAreArray(split(whole, '\n')));
}

TEST_F(StreamOutput, AfterAKillANewInputReusesNoNumber) {
  EXPECT_EQ(interrupt_after(70, SIGKILL), 137);
  const std::string before = verdicts();
  ASSERT_TRUE(before.ends_with("69,0\n"));         // No save follows a dropped row.
  std::filesystem::remove(scratch.path("v.csv"));  // The checkpoint alone must know.
  feed(lines[0] + '\n');
  feed(rows(100, 200));
  const std::string after = verdicts();
  EXPECT_EQ(column(after, "row").at(0), "10000");
  EXPECT_THAT(column(after, "query"), testing::Contains("1"));
  EXPECT_EQ(feed(rows(100, 200)).status, 0);
  EXPECT_EQ(verdicts(), after);
  // The killed input's undecided rows follow on, and are not mistaken for the second input's.
  EXPECT_EQ(feed(rows(0, 100)).status, 0);
  const std::string all = verdicts();
  EXPECT_EQ(parse_csv(all).size(), 200);
  EXPECT_EQ(feed(rows(0, 100)).status, 0);
  EXPECT_EQ(verdicts(), all);
}

TEST_F(StreamOutput, AfterAKillAReplayCompletesTheFile) {
  interrupt_after(70, SIGKILL);
  feed(rows(0, 200));
  EXPECT_EQ(verdicts(), uninterrupted(200));
}

TEST_F(StreamOutput, TermEndsASilentStreamAndLeavesNoGap) {
  EXPECT_EQ(interrupt_after(70, SIGTERM), 75);
  feed(rows(70, 200));
  EXPECT_EQ(verdicts(), uninterrupted(200));
}

TEST_F(StreamOutput, ALastLineThatWasCutOffIsMended) {
  const std::string whole = uninterrupted(60);
  feed(rows(0, 50));
  const std::string before = verdicts();
  for (const int lost : {1, 2, 4}) {
    scratch.write("v.csv", before.substr(0, before.size() - lost));
    feed(rows(0, 60));
    EXPECT_EQ(verdicts(), whole);
  }
}

TEST_F(StreamOutput, OnlyAFileOfVerdictsIsAddedToAndANewStreamReplacesIt) {
  feed(rows(0, 20));
  scratch.write("v.csv", "my,notes\n1,2\n");
  EXPECT_THAT(feed(rows(20, 40)).err, says({"v.csv:1", "another --output"}));
  EXPECT_EQ(verdicts(), "my,notes\n1,2\n");
  scratch.write("whole.csv", "row,query\n500,1\n");
  EXPECT_EQ(column(uninterrupted(5), "row"), (Words{"0", "1", "2", "3", "4"}));
}

}  // namespace
}  // namespace prospect::test
