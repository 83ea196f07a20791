// How a classifier's hyperparameters are chosen: the candidates, their weights, and tuning.
#include "model/selection.hpp"

#include "base/random.hpp"
#include "gp/evidence.hpp"
#include "model/tune.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

TEST(Hyperprior, IsExactlyWhatWasGivenOrElseFollowsTheData) {
  const Matrix pool{{0, 0}, {0, 0}, {3, 4}, {30, 40}};

  const Hyperprior given = make_hyperprior({true, {2}, 5, {}}, pool);
  EXPECT_TRUE(given.fixed());
  EXPECT_EQ(largest_gap(given.candidates[0].prior.covariance.view.length_scale, Vector{{2, 2}}), 0);
  EXPECT_EQ(given.candidates[0].prior.covariance.largest_variance(), 5);
  const auto first = [](const Matrix& rows) {
    return make_hyperprior({}, rows).candidates[0].prior.covariance;
  };
  EXPECT_NEAR(first(10 * pool).view.length_scale[0], 10 * first(pool).view.length_scale[0], 1e-11);
  const Covariance of_bits = first(Matrix::Identity(3, 200));
  EXPECT_EQ(of_bits.kernel(), Kernel::kTanimoto);
  EXPECT_EQ(of_bits.linear_variance(), of_bits.signal_variance);  // The mean row has one bit.
  EXPECT_THAT(refusal([&] {
                make_hyperprior({true, {}, {}, {}, Kernel::kTanimoto}, pool);
              }),
              says({"0 or 1"}));
}

TEST(Hyperprior, AWhitenedCandidateSeesThroughASharedFactor) {
  Rng rng(1);
  Matrix pool(400, 5);
  Labelled data;
  for (auto row : pool.rowwise()) {
    const double size = rng.normal();
    for (double& x : row) x = size + 0.1 * rng.normal();
  }
  for (Index row = 0; row < 30; ++row) data.append(pool, row, pool(row, 0) > pool(row, 1) ? 1 : -1);
  const Vector p =
      marginals(weigh_candidates(make_hyperprior({}, pool), data), pool, consecutive(400)).p;
  EXPECT_GT(((p.array() > 0.5) == (pool.col(0).array() > pool.col(1).array())).count(), 340);
}

TEST(Selection, WeighsByPriorTimesEvidence) {
  const Labelled data =
      random_state({.labelled = 20}).classifiers[0].mixture->front().posterior.data;
  const Prior a{{{Vector::Constant(3, 1.5)}, 4}};
  const Prior b{{{Vector::Constant(3, 2.0)}, 9}};
  const Prior hopeless{{{Vector::Ones(3)}, 0.1}, 9};
  const Mixture model = weigh_candidates({{{hopeless, 0}, {a, 0}, {b, -1}}}, data);
  ASSERT_EQ(model.size(), 2);
  EXPECT_NEAR(model[0].weight + model[1].weight, 1, 1e-15);
  EXPECT_NEAR(std::log(model[0].weight / model[1].weight),
              fit(a, data).log_evidence - fit(b, data).log_evidence + 1, 1e-8);
}

TEST(Selection, SeparatesTheLengthsAsTheLabelsGrow) {
  const auto irrelevance = [](Index labels) {
    const PoolState state = random_state({.labelled = labels});
    const Mixture model = weigh_candidates(make_hyperprior({}, *state.pool),
                                           state.classifiers[0].mixture->front().posterior.data);
    return model[0].posterior.prior.covariance.view.length_scale[1] /
           model[0].posterior.prior.covariance.view.length_scale[0];
  };
  EXPECT_EQ(irrelevance(3), 1);
  EXPECT_GT(irrelevance(100), 1.5);
  EXPECT_GT(irrelevance(320), 2);  // Past the labels that candidates are compared on.
}

TEST(Tune, ReachesAStationaryPointAndFindsTheIrrelevantFeature) {
  const Labelled data =
      random_state({.labelled = 150}).classifiers[0].mixture->front().posterior.data;
  const Notes none = [](const std::string& note) { ADD_FAILURE() << note; };
  Examples examples{data.inputs, {}};
  for (const double sign : data.signs) examples.classes.push_back(sign > 0 ? 1 : 0);
  const TuneSummary each = tune(examples, 2, {}, {}, 0, none);
  const std::vector<double>& lengths = each.model.length_scale;
  EXPECT_GT(lengths.at(1), 3 * std::max(lengths[0], lengths[2]));
  const Posterior at = fit(make_hyperprior(each.model, data.inputs).candidates.at(0).prior, data);
  EXPECT_NEAR(at.log_evidence, each.log_evidence, 1e-6);
  EXPECT_LT(evidence_gradient(at).log_length_scale.norm(), 0.2);

  const TuneSummary shared =
      tune(examples, 2, {true, {}, {}, 0.5}, {.lengths = Lengths::kShared}, 0, none);
  EXPECT_EQ(shared.model.length_scale.size(), 1);
  EXPECT_EQ(shared.model.mean, 0.5);
  EXPECT_LT(shared.log_evidence, each.log_evidence);
}

}  // namespace
}  // namespace prospect::test
