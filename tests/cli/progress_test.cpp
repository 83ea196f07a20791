// The progress line, at times that the tests choose.
#include "cli/progress.hpp"

#include <gmock/gmock.h>

namespace prospect::test {
namespace {

TEST(Progress, AppearsAfterThreeSecondsEvenIfNoStepLastsThatLong) {
  Progress progress(true, 100);
  progress.report("fitting", 1, 2, "", 101);
  progress.report("fitting", 2, 2, "", 102);
  EXPECT_EQ(progress.line(102.9), std::nullopt);
  EXPECT_EQ(progress.line(103), "working, 0:00:03 so far");
  progress.report("predicting", 1, 9, "", 103.1);
  EXPECT_EQ(progress.line(103.2), "predicting 1/9, 0:00:03 so far");
}

TEST(Progress, CountsDownAtThePaceOfThisStartAndNamesTheInnerStep) {
  Progress progress(true, 0);
  progress.report("labels", 50, 60, "", 0);
  progress.report("labels", 52, 60, "risk 0.1", 20);
  EXPECT_EQ(progress.line(20), "labels 52/60, 0:01:20 left, 0:00:20 so far, risk 0.1");
  progress.report("fitting", 3, 12, "", 24);
  EXPECT_EQ(progress.line(24),
            "labels 52/60, 0:01:16 left, 0:00:24 so far, risk 0.1; fitting 3/12");
  EXPECT_THAT(progress.line(500).value_or(""), testing::HasSubstr("0:01:10 left"));
  progress.report("labels", 53, 60, "", 600);
  EXPECT_EQ(progress.line(600), "labels 53/60, 0:23:20 left, 0:10:00 so far");
}

TEST(Progress, AStepThatStartsAgainOrHasNoTotalGivesNoEstimate) {
  Progress progress(true, 0);
  progress.report("fitting", 1, 9, "", 1);
  progress.report("fitting", 5, 9, "", 2);
  progress.report("fitting", 2, 9, "", 4);
  EXPECT_EQ(progress.line(4), "fitting 2/9, 0:00:04 so far");
  progress.report("fitting", 7, 0, "", 5);
  EXPECT_EQ(progress.line(5), "fitting 7, 0:00:05 so far");
}

TEST(Progress, ALogGetsEverFewerLinesAndInTheEndOneAMinute) {
  Progress progress(false, 0);
  std::vector<int> times;
  for (int now = 0; now < 300; ++now) {
    if (progress.line(now)) times.push_back(now);
  }
  EXPECT_THAT(times, testing::ElementsAre(3, 6, 9, 14, 21, 32, 48, 72, 108, 162, 222, 282));
}

}  // namespace
}  // namespace prospect::test
