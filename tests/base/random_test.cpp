#include "base/random.hpp"

#include <gtest/gtest.h>

#include <set>

namespace prospect::test {
namespace {

TEST(Random, EveryPartOfTheKeyGivesAnotherStream) {
  const std::set seeds = {stream_seed(0, "a"),    stream_seed(1, "a"),       stream_seed(0, "b"),
                          stream_seed(0, "a", 1), stream_seed(0, "a", 0, 1), stream_seed(0, "a")};
  EXPECT_EQ(seeds.size(), 5);
}

TEST(Random, SamplesAreDistinctAndUniform) {
  Rng rng(5);
  std::vector<int> last(5);
  for (int i = 0; i < 5000; ++i) {
    const Rows drawn = rng.sample(5, 3);
    ASSERT_EQ(std::set(drawn.begin(), drawn.end()).size(), 3);
    ++last.at(drawn[2]);
  }
  for (const int count : last) EXPECT_NEAR(count, 1000, 120);  // Four standard deviations.
}

}  // namespace
}  // namespace prospect::test
