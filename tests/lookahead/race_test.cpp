#include "lookahead/race.hpp"

#include <gtest/gtest.h>

#include "lookahead/pair_sums.hpp"
#include "lookahead/search.hpp"
#include "numerics/ranking.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

Dispatcher& alone() { return Dispatcher::in_place(); }

TEST(Race, EstimatesAreCloseForEveryLoss) {
  const PoolState state = random_state(
      {.unlabelled = 300, .labelled = 30, .features = 8, .length = 3, .components = 3});
  for (const Loss loss : {Loss::kCost, Loss::kBrier, Loss::kLog}) {
    const Lookahead all = lookahead_of(state, Update::kJoint, loss);
    for (const Lookahead& problem :
         {all, all.only(consecutive(33))}) {  // Either side is the cheap one.
      const Vector exact = pair_gains(problem, alone());
      on_every_instruction_set([&] {
        EXPECT_LT(largest_gap(gain_estimates(problem, alone()), exact), 0.01 * exact.maxCoeff());
      });
    }
  }
}

TEST(Race, SampledGainsAreUnbiased) {
  const Lookahead lookahead = lookahead_of(random_state({.unlabelled = 400, .labelled = 40}));
  const Lookahead few = lookahead.only(consecutive(10));
  const TargetSampler sampler(lookahead);
  constexpr int kOffsets = 2000;
  Vector mean = Vector::Zero(10);
  for (int i = 0; i < kOffsets; ++i)
    mean += pair_gains(sampler.draw(few, 50, (i + 0.5) / kOffsets), alone()) / kOffsets;
  const Vector exact = pair_gains(few, alone());
  EXPECT_LT(largest_gap(mean, exact), 2e-3 * exact.maxCoeff());
  EXPECT_GT(largest_gap(pair_gains(sampler.draw(few, 50, 0.5), alone()), exact),
            2e-2 * exact.maxCoeff());
}

TEST(Race, FindsNearlyTheBestAndGivesItsExactScore) {
  for (const Loss loss : {Loss::kCost, Loss::kBrier}) {
    for (const Index labelled : {10, 60}) {
      const Lookahead lookahead =
          lookahead_of(random_state({.unlabelled = 4000, .labelled = labelled, .components = 2}),
                       Update::kJoint, loss);
      const auto raced = lookahead_scores({lookahead}, 1, Search::kRace, alone(), 5);
      const auto full = lookahead_scores({lookahead}, 10, Search::kExhaustive, alone());
      const Index winner = rank(raced, 1)[0];
      EXPECT_EQ(raced[winner], full[winner]);
      EXPECT_GT(raced[winner], 0.99 * full[rank(full, 1)[0]]);
      EXPECT_EQ(std::ranges::count(raced, -HUGE_VAL), 4000 - 16);
    }
  }
}

TEST(Race, ShortlistsForTheOtherUpdatesAndTheLogLoss) {
  const PoolState state = random_state({.unlabelled = 600});
  for (const Lookahead& lookahead :
       {lookahead_of(state, Update::kSite), lookahead_of(state, Update::kRefit),
        lookahead_of(state, Update::kJoint, Loss::kLog)}) {
    const auto raced = lookahead_scores({lookahead}, 1, Search::kRace, alone());
    const auto full = lookahead_scores({lookahead}, 1, Search::kExhaustive, alone());
    EXPECT_EQ(rank(raced, 1), rank(full, 1));
    EXPECT_EQ(std::ranges::max(raced), std::ranges::max(full));
  }
}

TEST(Race, AutoRacesOnlyWhereExhaustiveSearchIsSlow) {
  const auto races = [](Index rows, Update update, Index wanted) {
    return will_race({lookahead_of(random_state({.unlabelled = rows}), update)}, wanted,
                     Search::kAuto);
  };
  EXPECT_FALSE(races(20'000, Update::kJoint, 1));
  EXPECT_TRUE(races(20'000, Update::kRefit, 1));
  EXPECT_TRUE(races(80'000, Update::kJoint, 1));
  EXPECT_FALSE(races(80'000, Update::kJoint, 80'000));
}

}  // namespace
}  // namespace prospect::test
