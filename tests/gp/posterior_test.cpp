#include "gp/posterior.hpp"

#include "core/normal.hpp"
#include "core/text.hpp"
#include "gp/default_prior.hpp"
#include "gp/evidence.hpp"
#include "gp/tune.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"
#include "table/classes.hpp"
#include "table/table.hpp"

namespace prospect::test {
namespace {

Vector list(const std::string& text) {
  const auto pieces = split(text, ',');
  return Vector::NullaryExpr(std::ssize(pieces), [&](Index i) { return std::stod(pieces[i]); });
}

TEST(Evidence, MatchesGpml) {
  for (const std::string& folder : gpml_cases()) {
    SCOPED_TRACE(folder);
    auto model = gpml_model(folder);
    const Table table = read_table(folder + "/pool.csv", {}, {});
    Labelled data;
    for (const auto& [row, positive] : Classes().observations(table)) {
      data.append(table.features, row, positive ? 1 : -1);
    }
    const Posterior posterior = fit({list(model["length-scale"]),
                                     std::stod(model["signal-variance"]), std::stod(model["mean"])},
                                    data);
    const EvidenceGradient gradient = evidence_gradient(posterior);
    EXPECT_NEAR(posterior.log_evidence, std::stod(model["log-evidence"]), 1e-8);
    EXPECT_LT(largest_gap(gradient.log_length_scale, list(model["gradient-log-length-scale"])),
              1e-8);
    EXPECT_NEAR(gradient.log_signal_sd, std::stod(model["gradient-log-signal-sd"]), 1e-8);
    EXPECT_NEAR(gradient.mean, std::stod(model["gradient-mean"]), 1e-8);
  }
}

TEST(Evidence, GradientMatchesFiniteDifferences) {
  const Step step = random_step({.labelled = 70, .components = 2});
  const Posterior& at = (*step.belief.model)[1].posterior;  // It has a mean and an offset.
  const auto slope = [&](const auto& move) {
    constexpr double kStep = 1e-5;
    Prior up = at.prior;
    Prior down = at.prior;
    move(up, kStep);
    move(down, -kStep);
    return (fit(up, at.data).log_evidence - fit(down, at.data).log_evidence) / (2 * kStep);
  };
  const EvidenceGradient gradient = evidence_gradient(at);
  for (Index i = 0; i < 3; ++i) {
    EXPECT_NEAR(gradient.log_length_scale[i],
                slope([&](Prior& p, double h) { p.length_scale[i] *= std::exp(h); }), 1e-6);
  }
  EXPECT_NEAR(gradient.log_signal_sd,
              slope([](Prior& p, double h) { p.signal_variance *= std::exp(2 * h); }), 1e-6);
  EXPECT_NEAR(gradient.mean, slope([](Prior& p, double h) { p.mean += h; }), 1e-6);
}

TEST(Ep, IsExactForOneLabel) {
  const Posterior posterior = fit({Vector::Ones(1), 3, -1}, {Matrix{{0}}, Vector{{1}}});
  const PlainProjection at(posterior, Matrix{{0}});
  const double ratio = normal_pdf(-0.5) / normal_cdf(-0.5);
  EXPECT_NEAR(posterior.log_evidence, std::log(normal_cdf(-0.5)), 1e-12);
  EXPECT_NEAR(at.mean()[0], -1 + 1.5 * ratio, 1e-12);
  EXPECT_NEAR(at.variance()[0], 3 - 2.25 * ratio * (ratio - 0.5), 1e-12);
}

TEST(Ep, CopesWithOppositeLabelsOnOneRowAndWithAVeryUnlikelyLabel) {
  const Labelled data{Matrix{{0}, {0}, {0}, {0}}, Vector{{1, -1, -1, 1}}};
  const Posterior torn = fit({Vector::Ones(1), 1e4}, data);
  EXPECT_TRUE(torn.summary.converged);
  EXPECT_NEAR(PlainProjection(torn, Matrix{{0}}).mean()[0], 0, 1e-6);

  const Posterior surprised = fit({Vector::Ones(1), 1, -100}, {Matrix{{0}}, Vector{{1}}});
  EXPECT_NEAR(PlainProjection(surprised, Matrix{{0}}).mean()[0], -50, 0.02);
}

TEST(Ep, ReportsRunningOutOfSweeps) {
  const Posterior at = random_step({}).belief.model->front().posterior;
  EXPECT_TRUE(at.summary.converged);
  EXPECT_FALSE(fit(at.prior, at.data, {}, {.max_sweeps = 2}).summary.converged);
}

TEST(Mixture, AWarmRefitEqualsAColdFit) {
  const Step step = random_step({.labelled = 55, .signal_variance = 250});
  const Posterior& before = step.belief.model->front().posterior;
  const Posterior warm = refit_with(*step.belief.model, *step.pool, 60, -1)[0].posterior;
  const Vector cold = PlainProjection(fit(before.prior, warm.data), *step.pool).mean();
  EXPECT_LT(largest_gap(PlainProjection(warm, *step.pool).mean(), cold), 1e-7);
  EXPECT_GT(largest_gap(PlainProjection(before, *step.pool).mean(), cold), 1e-2);
}

TEST(Projection, MatchesItsPlainTwin) {
  on_every_instruction_set([] {
    for (const Index size : {1, 31, 32, 33, 65}) {
      const Step step = random_step({.unlabelled = 1, .labelled = size - 1, .components = 2});
      const Posterior& posterior = (*step.belief.model)[1].posterior;
      const PlainProjection plain(posterior, *step.pool);
      const auto [panel, mean, variance] = project(posterior, *step.pool, consecutive(size));
      EXPECT_LT(largest_gap(mean, plain.mean()), 1e-12);
      EXPECT_LT(largest_gap(variance, plain.variance()), 1e-12);

      Grid<double> exact(size, size);
      Grid<float> rough(size, size);
      correlation_tile(posterior.prior, panel, 0, size, panel, exact);
      correlation_tile(posterior.prior, narrow(panel), 0, size, narrow(panel), rough);
      const Vector scale = (1 + variance.array()).rsqrt();
      const Vector u = narrowing_error(posterior.prior, panel);
      for (Index q = 0; q < size; ++q) {
        const Vector rho = scale[q] * plain.covariance(plain, q).cwiseProduct(scale);
        EXPECT_LT(largest_gap(exact.view().row(q).transpose(), rho), 1e-12);
        for (Index x = 0; x < size; ++x) ASSERT_NEAR(rough[q][x], rho[x], u[q] * u[x]);
      }
    }
  });
}

TEST(DefaultPrior, IsExactlyWhatWasGivenOrElseFollowsTheData) {
  const Matrix pool{{0, 0}, {0, 0}, {3, 4}, {30, 40}};
  EXPECT_EQ(median_distance(pool), 45);  // Of 5, 5, 45, 50, 50.
  EXPECT_EQ(median_distance(Matrix::Ones(3, 2)), 1);
  const Prior given = default_prior({true, {2}, 5, {}}, pool);
  EXPECT_EQ(largest_gap(given.length_scale, Vector{{2, 2}}), 0);
  EXPECT_EQ(given.variance(), 5);
  EXPECT_DOUBLE_EQ(default_prior({}, 10 * pool).length_scale[0],
                   10 * default_prior({}, pool).length_scale[0]);
}

TEST(Tune, ReachesAStationaryPointAndFindsTheIrrelevantFeature) {
  const Labelled data = random_step({.labelled = 150}).belief.model->front().posterior.data;
  const Notes none = [](const std::string& note) { ADD_FAILURE() << note; };
  const TuneSummary each = tune(data, {}, {}, 0, none);
  const std::vector<double>& lengths = each.model.length_scale;
  EXPECT_GT(lengths.at(1), 3 * std::max(lengths[0], lengths[2]));
  const Posterior at = fit(default_prior(each.model, data.inputs), data);
  EXPECT_NEAR(at.log_evidence, each.log_evidence, 1e-6);
  EXPECT_LT(evidence_gradient(at).log_length_scale.norm(), 0.2);

  const TuneSummary shared =
      tune(data, {true, {}, {}, 0.5}, {.lengths = Lengths::kShared}, 0, none);
  EXPECT_EQ(shared.model.length_scale.size(), 1);
  EXPECT_EQ(shared.model.mean, 0.5);
  EXPECT_LT(shared.log_evidence, each.log_evidence);
}

}  // namespace
}  // namespace prospect::test
