// The models against values computed independently: tests/reference/density, and the like.
#include "density/rule.hpp"
#include "store/files.hpp"
#include "support/densities.hpp"

namespace prospect::test {
namespace {

using density::Query;
using density::Risk;
using Form = density::Options::Posterior;

std::vector<Record> reference(const std::string& name) {
  return parse_csv(read_file(source("tests/reference/density/" + name + ".csv")));
}

double cell(const Record& line, const std::string& name) { return std::stod(line.at(name)); }

struct Column {
  std::string name;
  Risk risk;
  bool after;
  double present, threshold, best;

  [[nodiscard]] std::vector<density::Record> records() const {
    return after ? std::vector<density::Record>{{{0.5, 0.5}, {0.5}, true}}
                 : std::vector<density::Record>();
  }
};

std::vector<Column> high_low_columns() {
  return {{"prior_joint", Risk::kJoint, false, 0.25, 0.5, 0.5},
          {"prior_label_average", Risk::kLabelAverage, false, 0.226201, 0.5, 0.5},
          {"after_joint", Risk::kJoint, true, 0.234011, 0.4005, 0.364},
          {"after_label_average", Risk::kLabelAverage, true, 0.201558, 0.3633, 0.331}};
}

void expect_curves(const density::QuerySearch& step, const Column& column, double tolerance) {
  EXPECT_NEAR(step.lookahead().present_risk(), column.present, tolerance);
  for (const Record& line : reference("highlow_point")) {
    EXPECT_NEAR(risk_of(step, {cell(line, "q"), cell(line, "q")}), cell(line, column.name),
                tolerance)
        << line.at("q");
  }
  for (const Record& line : reference("highlow_interval")) {
    EXPECT_NEAR(risk_of(step, {cell(line, "q_lo"), cell(line, "q_hi")}), cell(line, column.name),
                tolerance)
        << line.at("q_lo") << ' ' << line.at("q_hi");
  }
}

TEST(HighLow, MatchesTheCurvesThresholdsAndBestQueries) {
  std::vector<Query> fortieths;
  for (int lo = 0; lo <= 40; ++lo) {
    for (int hi = lo; hi <= 40; ++hi) fortieths.push_back({lo / 40.0, hi / 40.0});
  }
  for (const Column& column : high_low_columns()) {
    SCOPED_TRACE(column.name);
    const auto posterior = after({.model = "high-low", .risk = column.risk}, column.records());
    const density::QuerySearch step(posterior);
    expect_curves(step, column, 1e-4);
    EXPECT_THAT(density::Thresholds::of(posterior.setup(), step.lookahead())->switches,
                testing::ElementsAre(testing::DoubleNear(column.threshold, 0.005)));
    EXPECT_NEAR(best_query(posterior).query[0], column.best, 0.005);
    const Query of_all = best_query(posterior, fortieths).query;
    EXPECT_EQ(of_all[0], of_all[1]);

    const auto optimised = after({.model = "high-low:widths=0,1",
                                  .risk = column.risk,
                                  .search = density::Options::Search::kOptimise},
                                 column.records());
    EXPECT_THAT(best_query(optimised).query,
                testing::Each(testing::DoubleNear(column.best, 0.005)));
  }
}

TEST(HighLow, MatchesTheCurvesWithSobolParticles) {
  for (const Column& column : high_low_columns()) {
    SCOPED_TRACE(column.name);
    expect_curves(density::QuerySearch(after(
                      {.model = "high-low", .risk = column.risk, .posterior = Form::kParticles},
                      column.records())),
                  column, 3e-4);
  }
}

TEST(HighLow, MatchesTheWorkedPosteriors) {
  const density::Record first{{0.5, 0.5}, {0.5}, true};
  const Vector mean = after({"high-low"}, {first}).cloud()->mean();
  EXPECT_NEAR(mean[0], 0.54866, 1e-4);
  EXPECT_NEAR(mean[1], 0.21533, 1e-4);
  for (const auto& [risk, best] :
       {std::pair(Risk::kJoint, 0.417), std::pair(Risk::kLabelAverage, 0.406)}) {
    EXPECT_NEAR(best_query(after({.model = "high-low", .risk = risk},
                                 {first, {{0.29, 0.29}, {0.29}, false}}))
                    .query[0],
                best, 0.005);
  }

  const density::Record unlabelled{{0.2, 0.7}, {0.4}, {}};
  const auto posterior = after({"high-low"}, {unlabelled});
  const density::Cloud& cloud = *posterior.cloud();
  EXPECT_NEAR(cloud.mean()[0], 0.65880, 1e-4);
  EXPECT_NEAR(cloud.mean()[1], 0.31812, 1e-4);
  const auto likelihood = [&](double alpha, double beta) {
    return std::exp(posterior.setup().log_likelihood(unlabelled, std::vector{alpha, beta}));
  };
  const double scale =
      std::exp(cloud.log_density[0]) / likelihood(cloud.thetas(0, 0), cloud.thetas(0, 1));
  for (const Record& line : reference("highlow_unlabelled_posterior")) {
    EXPECT_NEAR(likelihood(cell(line, "alpha"), cell(line, "beta")), cell(line, "likelihood"),
                1e-6);
    EXPECT_NEAR(scale * likelihood(cell(line, "alpha"), cell(line, "beta")),
                cell(line, "posterior_density"), 1e-3);
  }
}

TEST(HighLow, HasTheBayesCostsOfBothProblems) {
  const auto setup = density::Setup::of({"high-low"});
  const auto in_overlap = [&](const std::vector<double>& theta, double x) {
    return std::exp(setup.log_likelihood({{x, x}, {x}, true}, theta));
  };
  const std::vector narrow = {0.2375, 0.1875};
  const std::vector wide = {0.6875, 0.375};
  EXPECT_NEAR(in_overlap(narrow, 0.2), 19.0 / 84, 1e-12);
  EXPECT_NEAR(in_overlap(wide, 0.5), 11.0 / 21, 1e-12);
  EXPECT_NEAR(density::TrueCost(setup, narrow).bayes_cost(), 2.0 / 65, 1e-4);
  EXPECT_NEAR(density::TrueCost(setup, wide).bayes_cost(), 5.0 / 22, 1e-4);
}

/// The likely slip behind the thesis's width of 1.2: outcomes weighted by their density twice.
double double_weighted_entropy(const density::Posterior& posterior, double sigma) {
  const density::Cloud& cloud = *posterior.cloud();
  density::Channel channel = density::make_channel(posterior.setup(), cloud, {sigma}, 0, 0);
  channel.normalise();
  double sum = 0;
  double total = 0;
  for (Index k = 0; k < channel.masses.rows(); ++k) {
    density::Cloud updated = cloud;
    const double mass =
        std::exp(updated.reweight(channel.masses.view().row(k).transpose().array().log()));
    sum += mass * mass * updated.entropy();
    total += mass * mass;
  }
  return sum / total;
}

constexpr auto kEntropy = density::Options::Criterion::kEntropy;

TEST(ThreeGaussians, MatchesRisksAndEntropiesAndPrefersPassiveSampling) {
  const auto prior = after({.model = "three-gaussians", .criterion = kEntropy});
  const density::QuerySearch joint(prior);
  const density::QuerySearch averaged(
      after({.model = "three-gaussians", .risk = Risk::kLabelAverage}));
  EXPECT_NEAR(prior.cloud()->entropy(), 1.765512, 1e-4);
  EXPECT_NEAR(joint.lookahead().present_risk(), 0.34479, 1e-4);
  EXPECT_NEAR(averaged.lookahead().present_risk(), 0.30607, 1e-4);
  for (const Record& line : reference("three_gaussians")) {
    SCOPED_TRACE(line.at("sigma_q"));
    const double sigma = cell(line, "sigma_q");
    const auto found = joint.lookahead().assess({sigma});
    EXPECT_NEAR(found.risk, cell(line, "risk_joint"), 1e-4);
    EXPECT_NEAR(*found.entropy, cell(line, "expected_entropy"), 1e-4);
    EXPECT_NEAR(risk_of(averaged, {sigma}), cell(line, "risk_label_average"), 1e-4);
    EXPECT_NEAR(double_weighted_entropy(prior, sigma),
                cell(line, "expected_entropy_double_weighted"), 1e-4);
  }
  EXPECT_EQ(best_query(prior).query[0], HUGE_VAL);
  EXPECT_EQ(best_query(after({"three-gaussians"})).query[0], HUGE_VAL);
}

TEST(ThreeGaussians, AFiniteWidthWinsWhenOneClassIsRare) {
  density::Options options{.model = "three-gaussians:positive-weight=0.9:prior-variance=0.25",
                           .costs = Costs{9, 1},
                           .criterion = kEntropy};
  const density::QuerySearch step(after(options));
  for (const Record& line : reference("three_gaussians_rare")) {
    const auto found = step.lookahead().assess({cell(line, "sigma_q")});
    EXPECT_NEAR(found.risk, cell(line, "risk_joint"), 1e-4);
    EXPECT_NEAR(*found.entropy, cell(line, "expected_entropy"), 1e-4);
  }
  options.search = density::Options::Search::kOptimise;
  EXPECT_NEAR(best_query(after(options)).query[0], 1.25, 0.1);
  options.criterion = density::Options::Criterion::kRisk;
  EXPECT_NEAR(best_query(after(options)).query[0], 1.5, 0.25);
}

TEST(ThreeGaussians, EveryFormOfPosteriorHasTheMomentsAfterOneRecord) {
  for (const auto& [form, tolerance] :
       {std::pair(Form::kGrid, 1e-4), std::pair(Form::kParticles, 0.05),
        std::pair(Form::kGaussian, 0.03), std::pair(Form::kMixture, 0.03)}) {
    const auto negative =
        after({.model = "three-gaussians", .posterior = form}, {{{1.2}, {5.5}, false}}).cloud();
    const auto positive =
        after({.model = "three-gaussians", .posterior = form}, {{{1.2}, {4}, true}}).cloud();
    EXPECT_NEAR(negative->mean()[0], 5.39568, tolerance);
    EXPECT_NEAR(negative->covariance()(0, 0), 0.78784, tolerance);
    EXPECT_NEAR(positive->mean()[0], 5, tolerance);
    EXPECT_NEAR(positive->covariance()(0, 0), 2.87179, tolerance);  // The prior's 2, but for Z.
  }
}

TEST(Pie, MatchesEveryFraction) {
  for (const Record& line : reference("pie")) {
    const density::QuerySearch step(after({"pie:slices=" + line.at("N") + ":ratio=" + line.at("M"),
                                           Costs{cell(line, "lambda01"), cell(line, "lambda10")}}));
    const std::string& fraction = line.at("risk_fraction");
    EXPECT_NEAR(risk_of(step, {0, cell(line, "slices_queried") - 1}),
                std::stod(fraction) / std::stod(fraction.substr(fraction.find('/') + 1)), 1e-12);
  }
  EXPECT_EQ(best_query(after({"pie:ratio=6"})).query, (Query{0, 5}));
  EXPECT_NEAR(
      risk_of(density::QuerySearch(after({.model = "pie", .risk = Risk::kLabelAverage})), {0, 0}),
      7.0 / 64, 1e-12);

  const density::QuerySearch ruled_out(after({"pie"}, {{{3, 3}, {3}, false}}));
  EXPECT_NEAR(risk_of(ruled_out, {0, 0}), 9.0 / 35, 1e-12);
  EXPECT_NEAR(risk_of(ruled_out, {0, 7}), 21.0 / 100, 1e-12);
  EXPECT_NEAR(risk_of(ruled_out, {4, 2}), 1.0 / 5, 1e-12);
}

TEST(Strata, MatchesTheFirstQueriesAndTheClosedForms) {
  const density::QuerySearch one(after({"strata:features=1"}));
  const density::QuerySearch four(after(
      {.model = "strata", .particles = 2000, .outcome_nodes = 2000, .evaluation_nodes = 1000}));
  EXPECT_NEAR(one.lookahead().present_risk(), 0.33533, 1e-4);
  const std::vector<Query> queries = {{-HUGE_VAL, HUGE_VAL}, {0, 1}, {1, 2}, {2, 3}, {3, HUGE_VAL}};
  const std::vector risks = {0.33119, 0.33483, 0.33318, 0.33054, 0.32872};
  const std::vector gains = {0.016, 0.012, 0.015, 0.023, 0.032};
  for (std::size_t i = 0; i < queries.size(); ++i) {
    EXPECT_NEAR(risk_of(one, queries[i]), risks[i], 1e-4);
    EXPECT_NEAR(four.lookahead().assess(queries[i]).gain, gains[i], 0.006);
  }

  const auto setup = density::Setup::of({"strata"});
  const std::vector theta = {0.0, 0.0, 0.0, 0.0, 1.5, 1.0, -1.0, 0.5};
  EXPECT_NEAR(std::exp(setup.model->log_normaliser(theta, Query{2, HUGE_VAL})), 0.037040, 1e-6);
  EXPECT_NEAR(density::TrueCost(setup, theta).bayes_cost(), 0.194184, 0.005);  // From 1,000 draws.
}

}  // namespace
}  // namespace prospect::test
