// Each strategy against its definition. GPML's values for the lookahead and BALD are in cli/.
#include <gtest/gtest.h>

#include "strategy/registry.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

std::vector<Suggestion> ranking(const std::string& strategy, const Step& step) {
  return score_all(*StrategySpec::parse(strategy).make(), step, Dispatcher::in_place());
}

TEST(Uncertainty, ScoresNearnessToTheThreshold) {
  for (const Suggestion& row : ranking("uncertainty", random_step({}, {1, 3}))) {
    EXPECT_NEAR(row.score, -std::abs(row.p - 0.25), 1e-15);
  }
}

TEST(RandomStrategy, IsUniformOverSeeds) {
  Step step = random_step({.unlabelled = 4, .labelled = 0});
  std::vector<int> counts(4);
  for (step.seed = 0; step.seed < 2000; ++step.seed) ++counts[ranking("random", step)[0].row];
  for (const int count : counts) EXPECT_NEAR(count, 500, 80);  // Four standard deviations.
}

}  // namespace
}  // namespace prospect::test
