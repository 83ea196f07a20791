#include <numbers>
#include <sstream>

#include "support/program.hpp"

namespace prospect::test {
namespace {

std::string probe(const std::string& what, int ranks, int threads) {
  const Outcome outcome =
      Process(launch("tests/dispatcher_probe", ranks) + Words{what, std::to_string(threads)})
          .wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

TEST(Dispatcher, SumsAndResultsAreTheSameEverywhere) {
  const std::string alone = probe("results", 0, 1);
  std::istringstream printed(alone);
  std::vector<double> sums(8);
  for (double& sum : sums) printed >> sum;
  EXPECT_NEAR(sums[4], 1 + 1.0 / 9, 1e-15);
  EXPECT_NEAR(sums[6] + sums[7], std::numbers::pi * std::numbers::pi / 6 - 1 / 5000.5, 1e-11);
  EXPECT_EQ(probe("results", 0, 3), alone);
  EXPECT_EQ(probe("results", 2, 1), alone);
  EXPECT_EQ(probe("results", 5, 2), alone);
}

TEST(Dispatcher, AFailureAnywhereReachesTheMasterAndLeavesTheRanksUsable) {
  const std::string expected =
      "input: task 7\nother: on a worker\nother: out of memory\nother: out of memory\n" +
      probe("results", 0, 1);
  EXPECT_EQ(probe("failures", 2, 1), expected);
  EXPECT_EQ(probe("failures", 5, 2), expected);
}

TEST(Dispatcher, EveryRankWorksGetsSharedValuesOnceAndSleepsWhenIdle) {
  const std::string seen = probe("workers", 3, 1);
  EXPECT_EQ(numbers(seen, "processes")[0], 3);
  EXPECT_EQ(numbers(seen, "unpacks")[0], 1);
  EXPECT_LT(numbers(seen, "cpu")[0], 0.3);  // Spinning through the idle second would take 0.5 to 1.
}

TEST(Dispatcher, APublishedMatrixLiesInSharedMemoryAndIsNotSentAgain) {
  const std::string seen = probe("published", 3, 1);
  EXPECT_THAT(numbers(seen, "sum"), testing::ElementsAre(2e5, 4e5, 6e5));
  EXPECT_THAT(numbers(seen, "common"), testing::Each(100));
  EXPECT_THAT(numbers(seen, "tasks"), testing::Each(100));
  EXPECT_THAT(numbers(seen, "bytes"),
              testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(5e4))));
}

}  // namespace
}  // namespace prospect::test
