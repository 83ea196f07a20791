// What every strategy must do, and how strategies are named.
#include "strategy/registry.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

class EveryStrategy : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<Acquisition> strategy() {
    return StrategySpec::parse(GetParam(), {{"command", "python3 " + source("examples/margin.py")}})
        .make();
  }

  static Rows picks(const PoolState& state, Index count, int threads = 1) {
    Dispatcher dispatcher(threads);
    Rows rows;
    for (const ScoredRow& pick : choose(*strategy(), state, count, dispatcher)) {
      EXPECT_TRUE(std::isfinite(pick.score));
      rows.push_back(pick.row);
    }
    return rows;
  }
};

TEST_P(EveryStrategy, PicksEachCandidateOnceAndNothingElse) {
  PoolState state = random_state({.unlabelled = 8, .labelled = 5});
  state.pending = {6};
  state.excluded = {9, 12};
  EXPECT_THAT(picks(state, 20), testing::UnorderedElementsAre(5, 7, 8, 10, 11));
}

TEST_P(EveryStrategy, TakesNoTwoCopiesOfARowWhileOthersRemain) {
  PoolState state = random_state({.unlabelled = 7, .labelled = 6});
  Matrix tripled(27, 3);
  tripled << *state.pool, state.pool->bottomRows(7), state.pool->bottomRows(7);
  state = with_pool(state, tripled);
  state.pending = {8};
  Rows originals = picks(state, 8);
  ASSERT_EQ(united(originals, {}).size(), 8);
  originals.resize(6);
  for (Index& row : originals) row = (row - 6) % 7;
  EXPECT_THAT(originals, testing::UnorderedElementsAre(0, 1, 3, 4, 5, 6));
}

TEST_P(EveryStrategy, StartsFromNoLabelOrOne) {
  EXPECT_THAT(picks(random_state({.labelled = 0}), 2), testing::SizeIs(2));
  EXPECT_THAT(picks(random_state({.labelled = 1}), 2), testing::SizeIs(2));
}

TEST_P(EveryStrategy, RepeatsItselfOnAnyNumberOfThreads) {
  const PoolState state = random_state({.unlabelled = 280, .components = 2});
  EXPECT_EQ(picks(state, 2, 1), picks(state, 2, 3));
}

TEST_P(EveryStrategy, PicksTheHeadOfItsFullRanking) {
  const PoolState state = random_state({});
  const auto all = score_all(*strategy(), state, Dispatcher::in_place());
  ASSERT_EQ(all.size(), 60);
  EXPECT_EQ(picks(state, 1)[0], all[0].row);
  EXPECT_GT(all.front().score, all.back().score);
}

std::vector<std::string> all_names() {
  std::vector<std::string> names;
  for (const StrategyEntry& strategy : Strategies::all()) names.push_back(strategy.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryStrategy, testing::ValuesIn(all_names()),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(StrategySpec, OwnSettingsBeatCommonOnesAndDefaultsAreNotSpelledOut) {
  EXPECT_EQ(StrategySpec::parse("expected-cost:update=site:loss=cost",
                                {{"update", "refit"}, {"search", "a:b"}, {"other", "1"}})
                .text(),
            "expected-cost:update=site:search=a\\:b");
  EXPECT_EQ(StrategySpec::parse("expected-cost:search=a\\:b").settings["search"], "a:b");
}

TEST(StrategySpec, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(refusal([] { StrategySpec::parse("best"); }), says({"'best'", "'bald'"}));
  EXPECT_THAT(refusal([] { StrategySpec::parse("expected-cost:x=1"); }),
              says({"'x=1'", "'update'"}));
  EXPECT_THAT(refusal([] { StrategySpec::add(bald_strategy()); }), says({"'bald' already"}));
}

}  // namespace
}  // namespace prospect::test
