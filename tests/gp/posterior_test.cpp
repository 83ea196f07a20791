#include "gp/posterior.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "gp/evidence.hpp"
#include "model/selection.hpp"
#include "numerics/normal.hpp"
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
    const Labelled data =
        Examples::of(table.features, Classes().labels({labels_of(table)})).against_rest(1);
    const Posterior posterior =
        fit({{{list(model["length-scale"])}, std::stod(model["signal-variance"])},
             std::stod(model["mean"])},
            data);
    const EvidenceGradient gradient = evidence_gradient(posterior);
    EXPECT_NEAR(posterior.log_evidence, std::stod(model["log-evidence"]), 1e-8);
    EXPECT_LT(largest_gap(gradient.log_length_scale, list(model["gradient-log-length-scale"])),
              1e-8);
    EXPECT_NEAR(gradient.log_signal_sd, std::stod(model["gradient-log-signal-sd"]), 1e-8);
    EXPECT_NEAR(gradient.mean, std::stod(model["gradient-mean"]), 1e-8);
  }
}

class EveryKernel : public testing::TestWithParam<Kernel> {};

INSTANTIATE_TEST_SUITE_P(Gp, EveryKernel,
                         testing::Values(Kernel::kSquaredExponential, Kernel::kMatern32,
                                         Kernel::kMatern52, Kernel::kTanimoto, Kernel::kLaplace),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(EveryKernel, EvidenceGradientMatchesFiniteDifferences) {
  const PoolState state = random_state({.labelled = 70, .components = 2, .kernel = GetParam()});
  const Posterior& at =
      (*state.classifiers[0].mixture)[1].posterior;  // It has a mean and an offset.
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
    EXPECT_NEAR(
        gradient.log_length_scale[i],
        slope([&](Prior& p, double h) { p.covariance.view.length_scale[i] *= std::exp(h); }), 1e-6);
  }
  EXPECT_NEAR(gradient.log_signal_sd,
              slope([](Prior& p, double h) { p.covariance.signal_variance *= std::exp(2 * h); }),
              1e-6);
  EXPECT_NEAR(gradient.mean, slope([](Prior& p, double h) { p.mean += h; }), 1e-6);
}

TEST(Likelihood, SlopesMatchFiniteDifferencesForAnyNoiseAndThreshold) {
  const Likelihood likelihood{{0.7, 2.5}};
  for (const double y : {1, -1}) {
    const auto at = [&](double h) { return likelihood.log_normaliser({-0.4 + h, 3}, y); };
    const auto [first, minus_second] = likelihood.slopes({-0.4, 3}, y);
    EXPECT_NEAR(at(0), std::log(normal_cdf(y * -1.1 / std::sqrt(5.5))), 1e-15);
    EXPECT_NEAR(first, (at(1e-4) - at(-1e-4)) / 2e-4, 1e-8);
    EXPECT_NEAR(minus_second, (2 * at(0) - at(1e-3) - at(-1e-3)) / 1e-6, 1e-7);
  }
}

TEST(Ep, IsExactForOneLabel) {
  const Posterior posterior = fit({{{Vector::Ones(1)}, 3}, -1}, {Matrix{{0}}, Vector{{1}}});
  const PlainProjection at(posterior, Matrix{{0}});
  const double ratio = normal_pdf(-0.5) / normal_cdf(-0.5);
  EXPECT_NEAR(posterior.log_evidence, std::log(normal_cdf(-0.5)), 1e-12);
  EXPECT_NEAR(at.mean()[0], -1 + 1.5 * ratio, 1e-12);
  EXPECT_NEAR(at.variance()[0], 3 - 2.25 * ratio * (ratio - 0.5), 1e-12);
}

TEST(Ep, CopesWithOppositeLabelsOnOneRowAndWithAVeryUnlikelyLabel) {
  const Labelled data{Matrix{{0}, {0}, {0}, {0}}, Vector{{1, -1, -1, 1}}};
  const Posterior torn = fit({{{Vector::Ones(1)}, 1e4}}, data);
  EXPECT_TRUE(torn.summary.converged);
  EXPECT_NEAR(PlainProjection(torn, Matrix{{0}}).mean()[0], 0, 1e-6);

  const Posterior surprised = fit({{{Vector::Ones(1)}, 1}, -100}, {Matrix{{0}}, Vector{{1}}});
  EXPECT_NEAR(PlainProjection(surprised, Matrix{{0}}).mean()[0], -50, 0.02);
}

TEST(Ep, ReportsRunningOutOfSweeps) {
  const Posterior at = random_state({}).classifiers[0].mixture->front().posterior;
  EXPECT_TRUE(at.summary.converged);
  EXPECT_FALSE(fit(at.prior, at.data, {}, {.max_sweeps = 2}).summary.converged);
}

TEST(Mixture, AWarmRefitEqualsAColdFit) {
  const PoolState state = random_state({.labelled = 55, .signal_variance = 250});
  const Posterior& before = state.classifiers[0].mixture->front().posterior;
  const Posterior warm =
      refit_with(*state.classifiers[0].mixture, *state.pool, 60, -1)[0].posterior;
  const Vector cold = PlainProjection(fit(before.prior, warm.data), *state.pool).mean();
  EXPECT_LT(largest_gap(PlainProjection(warm, *state.pool).mean(), cold), 1e-7);
  EXPECT_GT(largest_gap(PlainProjection(before, *state.pool).mean(), cold), 1e-2);
}

TEST_P(EveryKernel, AddingSitesEqualsFactorisingAgain) {
  for (const Index labelled : {0, 9}) {
    const PoolState state =
        random_state({.labelled = labelled, .features = 6, .components = 2, .kernel = GetParam()});
    Mixture grown = *state.classifiers[0].mixture;
    for (Index row = 20; row < 26; ++row)
      grown = with_site(grown, *state.pool, row, row % 3 == 0 ? 1 : -1);
    Mixture rebuilt = grown;
    for (auto& [weight, posterior] : rebuilt)
      posterior = from_sites(posterior.prior, posterior.data, posterior.sites);

    const Rows rows = consecutive(state.pool->rows());
    const Matrix expected = *marginals(rebuilt, *state.pool, rows).moments;
    EXPECT_LT(largest_gap(*marginals(grown, *state.pool, rows).moments, expected), 1e-11);
    EXPECT_LT(largest_gap(*marginals(grown, *state.pool, rows,
                                     {labelled, state.classifiers[0].pool->moments})
                               .moments,
                          expected),
              1e-11);
    EXPECT_GT(largest_gap(*state.classifiers[0].pool->moments, expected), 0.1);
  }
}

TEST_P(EveryKernel, ProjectionMatchesItsPlainTwin) {
  on_every_instruction_set([] {
    for (const Index size : {1, 31, 32, 33, 65}) {
      const PoolState state = random_state({.unlabelled = 1,
                                            .labelled = size - 1,
                                            .features = size + 1,
                                            .length = 4,
                                            .components = 2,
                                            .kernel = GetParam()});
      const Posterior& posterior = (*state.classifiers[0].mixture)[1].posterior;
      const PlainProjection plain(posterior, *state.pool);
      const Projection at = project(posterior, *state.pool, consecutive(size));
      const auto& [mean, variance] = at;
      const auto in_form = [&](Form form) {
        return make_panel(posterior, *state.pool, consecutive(size), at.variance, form);
      };
      const Panel<double> panel = in_form(Form::kWhitened);
      EXPECT_LT(largest_gap(mean, plain.mean()), 1e-12);
      EXPECT_LT(largest_gap(variance, plain.variance()), 1e-12);

      PaddedMatrix<double> exact(size, size);
      PaddedMatrix<float> rough(size, size);
      correlation_tile(posterior.prior.covariance, in_form(Form::kSolved), 0, size,
                       in_form(Form::kCovariance), exact);
      correlation_tile(posterior.prior.covariance, narrow(panel), 0, size, narrow(panel), rough);
      const Vector scale = (1 + variance.array()).rsqrt();
      const Vector u = narrowing_error(posterior.prior.covariance, panel);
      for (Index q = 0; q < size; ++q) {
        const Vector rho = scale[q] * plain.covariance(plain, q).cwiseProduct(scale);
        EXPECT_LT(largest_gap(exact.view().row(q).transpose(), rho), 1e-12);
        for (Index x = 0; x < size; ++x) ASSERT_NEAR(rough[q][x], rho[x], u[q] * u[x]);
      }
    }
  });
}

TEST(Kernels, HaveTheirTextbookValues) {
  const auto k = [](Kernel kernel) {
    return plain_covariance({{Vector::Constant(4, std::sqrt(2))}, 1, 0, shape_of(kernel)},
                            Matrix{{1, 1, 0, 0}}, Matrix{{1, 0, 1, 0}})(0, 0);
  };
  EXPECT_NEAR(k(Kernel::kSquaredExponential), 0.6065306597, 1e-10);  // At r = 1.
  EXPECT_NEAR(k(Kernel::kMatern32), 0.4833577246, 1e-10);
  EXPECT_NEAR(k(Kernel::kMatern52), 0.5239941088, 1e-10);
  EXPECT_NEAR(k(Kernel::kLaplace), 0.2431167344, 1e-10);  // The L1 distance is sqrt 2.
  EXPECT_DOUBLE_EQ(k(Kernel::kTanimoto), 1.0 / 3);

  const Matrix bits{{1, 1, 0, 1}, {1, 0, 1, 1}};
  const Covariance linear{{Vector::Ones(4)}, 2, 10, Tanimoto{0.25}};
  EXPECT_EQ(plain_covariance(linear, bits, bits), (Matrix{{13.5, 12}, {12, 13.5}}));
  EXPECT_EQ(linear.variances(bits, consecutive(2)), Vector::Constant(2, 13.5));
}

}  // namespace
}  // namespace prospect::test
