#include "space/pairs.hpp"

#include "base/random.hpp"
#include "gp/evidence.hpp"
#include "numerics/normal.hpp"
#include "space/standings.hpp"
#include "strategy/registry.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

/// Items of two features, of which the first is the utility; and judgements of the first few.
class Preferences : public testing::Test {
 protected:
  SharedMatrix items = random_state({.unlabelled = 290, .features = 2}).pool;
  Prior prior{
      {.view = {Vector{{1.2, 2}}}, .signal_variance = 3, .offset_variance = 0.5, .of_pairs = true}};
  Labelled data = [this] {
    Labelled all;
    for (Index a = 0; a < 12; ++a) {
      const Index b = (5 * a + 1) % 12;
      all.append(pair_rows(*items, {{a, b}}), 0, (*items)(a, 0) > (*items)(b, 0) ? 1 : -1);
    }
    return all;
  }();

  [[nodiscard]] PoolState state_on(const std::vector<Pair>& pairs,
                                   const Shared<Mixture>& model) const {
    PoolState state{.pool = freeze(pair_rows(*items, pairs)), .classifiers = {{1, {}, model}}};
    state.predict(Dispatcher::in_place());
    return state;
  }
};

TEST_F(Preferences, TheKernelOfPairsIsTheSumOfFour) {
  const Matrix k = plain_covariance(prior.covariance, items->topRows(4), items->topRows(4));
  const Matrix pairs = pair_rows(*items, {{0, 1}, {2, 3}});
  EXPECT_NEAR(plain_covariance(prior.covariance, pairs, pairs)(0, 1),
              k(0, 2) + k(1, 3) - k(0, 3) - k(1, 2), 1e-14);
}

TEST_F(Preferences, APairIsTheDifferenceOfItsItemsUnderThePosterior) {
  const Posterior posterior = fit(prior, data);
  const PlainProjection alone(of_items({{1, posterior}})[0].posterior, items->topRows(20));
  on_every_instruction_set([&] {
    const Projection pairs = project(posterior, pair_rows(*items, {{3, 17}, {17, 3}}), Rows{0, 1});
    EXPECT_NEAR(pairs.mean[0], alone.mean()[3] - alone.mean()[17], 1e-12);
    EXPECT_NEAR(pairs.mean[1], -pairs.mean[0], 1e-12);
    EXPECT_NEAR(pairs.variance[0],
                alone.variance()[3] + alone.variance()[17] - 2 * alone.covariance(alone, 17)[3],
                1e-12);
  });
}

TEST_F(Preferences, TheEvidenceGradientMatchesFiniteDifferences) {
  const EvidenceGradient gradient = evidence_gradient(fit(prior, data));
  const auto evidence = [&](Index i, double step) {
    Prior moved = prior;
    moved.covariance.view.length_scale[i] *= std::exp(step);
    return fit(moved, data).log_evidence;
  };
  for (const Index i : {0, 1})
    EXPECT_NEAR(gradient.log_length_scale[i], (evidence(i, 1e-4) - evidence(i, -1e-4)) / 2e-4,
                1e-6);
}

TEST_F(Preferences, TheScanFindsThePairThatATableOfAllPairsWould) {
  Prior shorter = prior;
  shorter.covariance.view.length_scale /= 2;
  const auto model = share(Mixture{{0.6, fit(prior, data)}, {0.4, fit(shorter, data)}});
  std::vector<Pair> all;
  for (Index a = 0; a < items->rows(); ++a) {
    for (Index b = a + 1; b < items->rows(); ++b) all.push_back({a, b});
  }
  const auto best = score_all(*StrategySpec::parse("bald").make(), state_on(all, model),
                              Dispatcher::in_place(), 2);
  const auto scan = [&](const std::vector<Pair>& barred) {
    return most_informative_pairs(share(of_items(*model)), items, consecutive(items->rows()),
                                  barred, About::kFunction, 5, Dispatcher::in_place())[0];
  };
  EXPECT_EQ(scan({}), all[best[0].row]);
  EXPECT_EQ(scan({all[best[0].row]}), all[best[1].row]);
}

TEST_F(Preferences, TheLookaheadOnPairsMatchesItsPlainTwin) {
  std::vector<Pair> pairs;
  for (Index a = 0; a < 40; ++a) pairs.push_back({a, a + 1 + a % 7});
  const PoolState state = state_on(pairs, share(Mixture{{1, fit(prior, data)}}));
  for (const std::string update : {"joint", "site", "refit"}) {
    const auto best = [&](const char* search) {
      const auto spec =
          StrategySpec::parse("expected-cost", {{"update", update}, {"search", search}});
      return choose(*spec.make(), state, 1, Dispatcher::in_place())[0];
    };
    EXPECT_EQ(best("exhaustive").row, best("reference").row) << update;
    EXPECT_NEAR(best("exhaustive").score, best("reference").score, 1e-9) << update;
  }
}

TEST(RankCorrelation, IsSpearmansAlsoWithTies) {
  // 1 - 6 sum d^2 / (n (n^2 - 1)), with d = 0, 1, 1, 0.
  EXPECT_NEAR(rank_correlation(Vector{{1, 2, 3, 4}}, Vector{{0, 9, 5, 70}}), 0.8, 1e-15);
  EXPECT_NEAR(rank_correlation(Vector{{1, 2, 3}}, Vector{{5, 5, 1}}), -std::sqrt(0.75), 1e-15);
}

}  // namespace
}  // namespace prospect::test
