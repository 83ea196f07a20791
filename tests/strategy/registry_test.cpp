// What every strategy must do, and how strategies are named.
#include "strategy/registry.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

class EveryStrategy : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<Strategy> strategy() {
    return StrategySpec::parse(GetParam(), {{"command", "python3 " + source("examples/margin.py")}})
        .make();
  }

  static Rows picks(const Step& step, Index count, int threads = 1) {
    Dispatcher dispatcher(threads);
    Rows rows;
    for (const Suggestion& pick : choose(*strategy(), step, count, dispatcher)) {
      EXPECT_TRUE(std::isfinite(pick.score));
      rows.push_back(pick.row);
    }
    return rows;
  }
};

TEST_P(EveryStrategy, PicksEachCandidateOnceAndNothingElse) {
  Step step = random_step({.unlabelled = 8, .labelled = 5});
  step.waiting = {6};
  step.excluded = {9, 12};
  EXPECT_THAT(picks(step, 20), testing::UnorderedElementsAre(5, 7, 8, 10, 11));
}

TEST_P(EveryStrategy, TakesNoTwoCopiesOfARowWhileOthersRemain) {
  Step step = random_step({.unlabelled = 7, .labelled = 6});
  Matrix tripled(27, 3);
  tripled << *step.pool, step.pool->bottomRows(7), step.pool->bottomRows(7);
  step.pool = freeze(tripled);
  step.classifiers[0].belief =
      believe(step.classifiers[0].belief.model, step.pool, {}, Dispatcher::in_place());
  step.waiting = {8};
  Rows originals = picks(step, 8);
  ASSERT_EQ(united(originals, {}).size(), 8);
  originals.resize(6);
  for (Index& row : originals) row = (row - 6) % 7;
  EXPECT_THAT(originals, testing::UnorderedElementsAre(0, 1, 3, 4, 5, 6));
}

TEST_P(EveryStrategy, StartsFromNoLabelOrOne) {
  EXPECT_THAT(picks(random_step({.labelled = 0}), 2), testing::SizeIs(2));
  EXPECT_THAT(picks(random_step({.labelled = 1}), 2), testing::SizeIs(2));
}

TEST_P(EveryStrategy, RepeatsItselfOnAnyNumberOfThreads) {
  const Step step = random_step({.unlabelled = 280, .components = 2});
  EXPECT_EQ(picks(step, 2, 1), picks(step, 2, 3));
}

TEST_P(EveryStrategy, PicksTheHeadOfItsFullRanking) {
  const Step step = random_step({});
  const auto all = score_all(*strategy(), step, Dispatcher::in_place());
  ASSERT_EQ(all.size(), 60);
  EXPECT_EQ(picks(step, 1)[0], all[0].row);
  EXPECT_GT(all.front().score, all.back().score);
}

std::vector<std::string> all_names() {
  std::vector<std::string> names;
  for (const StrategyInfo& strategy : Strategies::all()) names.push_back(strategy.name);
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
  EXPECT_THAT(refusal([] { register_strategy(bald_strategy()); }), says({"'bald' already"}));
}

}  // namespace
}  // namespace prospect::test
