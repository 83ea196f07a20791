#include "numerics/ranking.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace prospect::test {
namespace {

TEST(Ranking, NearTiesGoToTheLowestPosition) {
  const std::vector scores = {0.5, 1.0, -HUGE_VAL, 1 + 1e-12, 1 + 1e-6, -HUGE_VAL};
  EXPECT_THAT(rank(scores, 2), testing::ElementsAre(4, 1));
  EXPECT_THAT(rank(scores, 9), testing::ElementsAre(4, 1, 3, 0, 2, 5));
}

}  // namespace
}  // namespace prospect::test
