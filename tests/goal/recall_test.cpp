#include "goal/recall.hpp"

#include <boost/math/distributions/hypergeometric.hpp>

#include "base/random.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

double reference_cdf(Index most, Index draws, Index marked, Index population) {
  if (most < draws + marked - population) return 0;
  if (most >= std::min(draws, marked)) return 1;
  return cdf(
      boost::math::hypergeometric(static_cast<unsigned>(marked), static_cast<unsigned>(draws),
                                  static_cast<unsigned>(population)),
      static_cast<unsigned>(most));
}

/// The test as it was published, for one target and every window.
bool published_test_stops(const std::vector<Label>& read, Index rows, double target) {
  const Index found = std::ranges::count(read, 1, &Label::value);
  Index k = 0;
  for (Index n = 1; n <= std::ssize(read); ++n) {
    k += read[read.size() - n].value;
    const auto marked = static_cast<Index>(static_cast<double>(found) / target + 1) - (found - k);
    const Index population = rows - std::ssize(read) + n;
    if (marked > population || reference_cdf(k, n, marked, population) < 0.05) return true;
  }
  return false;
}

TEST(Hypergeometric, MatchesBoostOnBothSidesOfTheMean) {
  Rng rng(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Index population = 1 + rng.below(trial % 2 == 0 ? 30 : 3000);
    const Index draws = rng.below(population + 1);
    const Index marked = rng.below(population + 1);
    const Index most = std::max<Index>(draws * marked / population + rng.below(21) - 10, 0);
    ASSERT_NEAR(hypergeometric_cdf(most, draws, marked, population),
                reference_cdf(most, draws, marked, population), 1e-10);
  }
}

TEST(Recall, ReachesATargetExactlyWhenThePublishedTestStops) {
  constexpr Index kRows = 150;
  Rng rng(2);
  int stops = 0;
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<Label> read = {{0, 1}};
    for (Index row = 1; row < kRows; ++row) {
      read.push_back({row, rng.uniform() < std::exp(-static_cast<double>(row) / 25) ? 1 : 0});
      const Recall recall = establish_recall(read, 0, 1, kRows - row - 1, 0.95);
      for (const double target : {0.613, 0.811, 0.953}) {
        ASSERT_EQ(recall.established >= target, published_test_stops(read, kRows, target));
        stops += recall.established >= target ? 1 : 0;
      }
    }
  }
  EXPECT_GT(stops, 500);
}

TEST(Recall, LabelsWithNoOrderProveNothingAndARowCountsOnce) {
  std::vector<Label> read;
  for (Index row = 0; row < 90; ++row) read.push_back({row, row < 10 ? 1 : 0});
  EXPECT_EQ(establish_recall(read, 90, 1, 10, 0.95).established, 0.5);
  EXPECT_EQ(establish_recall(read, 10, 1, 10, 0.95).established, 10.0 / 11);
  read.insert(read.end(), 500, {3, 1});
  EXPECT_EQ(establish_recall(read, 10, 1, 10, 0.95).found, 10);
  EXPECT_EQ(establish_recall(read, 10, 1, 0, 0.95).established, 1);
  read.push_back({10, 1});  // A second look finds a positive, and it counts as the latest row.
  EXPECT_EQ(establish_recall(read, 10, 1, 10, 0.95).found, 11);
  // In its first place, 79 negatives would follow it and rule out a miss, as 4 / 83 < 0.05.
  EXPECT_EQ(establish_recall(read, 10, 1, 4, 0.95).established, 11.0 / 12);
  EXPECT_EQ(establish_recall({}, 0, 1, 10, 0.95).established, 0);
  EXPECT_THAT(refusal([&] { establish_recall(read, 0, 1, 10, 95); }), says({"--confidence is 95"}));
}

}  // namespace
}  // namespace prospect::test
