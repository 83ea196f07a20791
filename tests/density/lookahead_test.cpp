// The framework against its plain twins, and against sampling.
#include <numbers>

#include "base/random.hpp"
#include "density/rule.hpp"
#include "support/densities.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

using density::Values;

TEST(DensityLookahead, PrefixSumsEqualTheMatrixProduct) {
  const std::vector<density::Record> records = {
      {{0.5, 0.5}, {0.5}, true}, {{0.1, 0.6}, {0.33}, false}, {{0, 1}, {0.8}, {}}};
  for (const auto risk : {density::Risk::kJoint, density::Risk::kLabelAverage}) {
    for (const Index n : {31, 32, 33}) {
      density::Options options{.model = "high-low:positive-weight=0.3",
                               .costs = Costs{1, 3},
                               .risk = risk,
                               .resolution = n};
      const density::QuerySearch quick(after(options, records));
      options.plain = true;
      on_every_instruction_set([&] {
        const density::QuerySearch plain(after(options, records));
        EXPECT_NEAR(quick.lookahead().present_risk(), plain.lookahead().present_risk(), 1e-13);
        const double edge = 12 / static_cast<double>(n);
        for (const auto& query : std::vector<density::Query>{
                 {edge, edge}, {0, 0}, {1, 1}, {0, 1}, {0.21, 0.47}, {0.4, 0.401}}) {
          EXPECT_NEAR(risk_of(quick, query), risk_of(plain, query), 1e-13);
        }
      });
    }
  }
}

/// The thesis's algorithm 3, corrected: outcomes drawn from the prediction get a plain mean. It
/// draws an answer, updates the posterior, and takes the risk there.
double sampled_risk(const density::Posterior& posterior, const density::Query& query, Index count,
                    bool plug_in = false) {
  const density::Cloud& cloud = *posterior.cloud();
  Rng rng(5);
  density::DrawsFrom draws(rng);
  double sum = 0;
  for (const Index i : cloud.resample(count, 0.5)) {
    const Vector theta = cloud.thetas.row(plug_in ? cloud.mode() : i);
    density::Posterior next = posterior;
    next.observe(posterior.setup().draw(Values(theta.data(), theta.size()), query, draws),
                 Dispatcher::in_place());
    sum += density::QuerySearch(next).lookahead().present_risk();
  }
  return sum / static_cast<double>(count);
}

TEST(DensityLookahead, AgreesWithTheSampledEstimator) {
  const std::vector<std::pair<std::string, density::Query>> cases = {
      {"high-low", {0.4, 0.6}},
      {"high-low", {0.35, 0.35}},
      {"three-gaussians", {1.2}},
      {"pie", {6, 2}},
      {"strata:features=1", {3, HUGE_VAL}}};
  for (const auto& [model, query] : cases) {
    const auto posterior = after({.model = model, .resolution = 40});
    const auto exact = density::QuerySearch(posterior).lookahead().assess(query);
    EXPECT_NEAR(sampled_risk(posterior, query, 4000), exact.risk, 0.003)
        << model;  // Three standard errors.
    EXPECT_GT(exact.gain, 0.006) << model;
  }
}

TEST(DensityLookahead, ThePlugInWeighsOutcomesByTheModeAlone) {
  const auto posterior = after({.model = "three-gaussians", .plug_in = true, .resolution = 41});
  const double plugged = risk_of(density::QuerySearch(posterior), {1.2});
  EXPECT_NEAR(sampled_risk(posterior, {1.2}, 4000, true), plugged, 0.002);
  EXPECT_GT(std::abs(plugged - 0.32598), 0.006);
}

/// Another model with no grid and no quadrature, and perhaps with its normaliser dropped.
class Bare : public density::Model {
 public:
  explicit Bare(const Settings& settings)
      : inner_(density::ModelSpec::parse(settings.at("of")).make()),
        dropped_(settings.at("z") == "dropped") {}

  [[nodiscard]] Names names() const override { return inner_->names(); }
  void sample_prior(density::Draws& draws, std::span<double> theta) const override {
    inner_->sample_prior(draws, theta);
  }
  [[nodiscard]] double log_prior(Values theta) const override { return inner_->log_prior(theta); }
  [[nodiscard]] double log_joint(Values x, bool y, Values theta) const override {
    return inner_->log_joint(x, y, theta);
  }
  [[nodiscard]] double log_q(Values x, Values query) const override {
    return inner_->log_q(x, query);
  }
  [[nodiscard]] double log_normaliser(Values theta, Values query) const override {
    return dropped_ ? 0 : inner_->log_normaliser(theta, query);
  }
  bool sample(Values theta, Values query, density::Draws& draws,
              std::span<double> x) const override {
    return inner_->sample(theta, query, draws, x);
  }
  [[nodiscard]] density::Query passive() const override { return inner_->passive(); }
  [[nodiscard]] std::vector<density::Query> candidates(Index resolution) const override {
    return inner_->candidates(resolution);
  }

 private:
  std::unique_ptr<Model> inner_;
  bool dropped_;
};

void register_bare() {
  if (std::ranges::count(density::Models::all(), "bare", &density::ModelInfo::name) > 0) return;
  density::register_model(
      {"bare",
       "",
       [](const Settings& settings) { return std::make_unique<Bare>(settings); },
       {{"of", "", ""}, {"z", "kept", ""}}});
}

std::vector<density::Record> draw_records(const std::string& model,
                                          const std::vector<double>& theta,
                                          const density::Query& query, Index count) {
  const auto setup = density::Setup::of({model});
  Rng rng(2);
  density::DrawsFrom draws(rng);
  std::vector<density::Record> records(count);
  for (density::Record& record : records) record = setup.draw(theta, query, draws);
  return records;
}

TEST(DensityModels, ManyLogJointsEqualOneAtATime) {
  for (const char* name : {"strata:features=5", "three-gaussians"}) {
    const auto posterior = after(
        {.model = name, .posterior = density::Options::Posterior::kParticles, .particles = 37});
    const density::Model& model = *posterior.setup().model;
    const std::vector<double> x(posterior.setup().inputs(), 0.7);
    for (const bool y : {false, true}) {
      const Vector expected =
          posterior.cloud()->map([&](Values theta) { return model.log_joint(x, y, theta); });
      on_every_instruction_set([&] {
        Vector logs(37);
        model.log_joints(x, y, posterior.cloud()->particles(), {logs.data(), 37});
        EXPECT_LT(largest_gap(logs, expected), 1e-13);
      });
    }
  }
}

TEST(DensityLookahead, DrawnNodesAgreeWithQuadrature) {
  register_bare();
  const density::QuerySearch drawn(after({.model = "bare:of=strata\\:features=1",
                                          .costs = Costs{1, 10},
                                          .particles = 1024,
                                          .outcome_nodes = 1000,
                                          .evaluation_nodes = 4096}));
  const density::QuerySearch exact(after({"strata:features=1"}));
  EXPECT_NEAR(drawn.lookahead().present_risk(), exact.lookahead().present_risk(), 0.005);
  for (const auto& query :
       std::vector<density::Query>{{-HUGE_VAL, HUGE_VAL}, {2, 2.01}, {3, HUGE_VAL}, {45, 46}}) {
    const double gain = exact.lookahead().assess(query).gain;
    EXPECT_NEAR(drawn.lookahead().assess(query).gain, gain, 0.1 * gain + 1e-4) << query[0];
  }
}

TEST(DensityPosterior, WithoutTheNormaliserASelectedSampleMisleads) {
  register_bare();
  const auto records = draw_records("strata", {0, 0, 0, 0, 1.5, 1, -1, 0.5}, {2, HUGE_VAL}, 30);
  const auto score_of_class_0 = [&](const std::string& z) {
    return after({.model = "bare:of=strata:z=" + z, .particles = 1000}, records).cloud()->mean()[0];
  };
  EXPECT_NEAR(score_of_class_0("kept"), 0, 0.5);
  EXPECT_NEAR(score_of_class_0("dropped"), 1.8, 0.3);
}

TEST(DensityPosterior, RejuvenatedParticlesKeepTheConjugatePosterior) {
  const auto records = draw_records("strata:positive-weight=0.4",
                                    {0.3, -0.5, 0, 0.2, 2, 1, -1, 0.5}, {-HUGE_VAL, HUGE_VAL}, 60);
  const auto cloud = after({"strata:positive-weight=0.4"}, records).cloud();
  const Vector variances = cloud->covariance().diagonal();
  double entropy = 0;
  for (Index i = 0; i < 8; ++i) {
    double precision = i < 4 ? 4 : 1;
    double sum = i == 4 ? 1.5 : 0;
    for (const density::Record& record : records) {
      if (*record.y != (i >= 4)) continue;
      precision += 1;
      sum += record.x[i % 4];
    }
    EXPECT_NEAR(cloud->mean()[i], sum / precision, 0.15 / std::sqrt(precision));
    EXPECT_NEAR(variances[i] * precision, 1, 0.2);
    entropy += std::log(2 * std::numbers::pi * std::numbers::e / precision) / 2;
  }
  EXPECT_NEAR(cloud->entropy(), entropy, 0.4);
}

TEST(DensityPosterior, AnImpossibleRecordChangesNothing) {
  auto posterior = after({"pie"}, {{{0, 7}, {2}, true}});
  const auto before = posterior.cloud();
  EXPECT_THAT(refusal([&] {
                posterior.observe({{0, 7}, {3}, true}, Dispatcher::in_place());
              }),
              says({"impossible"}));
  EXPECT_EQ(posterior.cloud(), before);
  EXPECT_EQ(posterior.records().size(), 1);
  EXPECT_THAT(refusal([] {
                density::suggest({{{0, 0.5}, {0.7}, true}}, {"high-low"});
              }),
              says({"records[0]", "outside its own query"}));
  EXPECT_NEAR(density::suggest({}, {"high-low"}).query[0], 0.5, 1e-12);
}

TEST(DensityPosterior, ARecordWithinACellCountsForItsShareOfIt) {
  for (const density::Record& record : {density::Record{{0, 1}, {0.001}, true},
                                        {{0, 1}, {0.998}, false},
                                        {{0.3317, 0.3317}, {0.3317}, false}}) {
    const Vector fine = after({.model = "high-low", .resolution = 1000}, {record}).cloud()->mean();
    EXPECT_LT(largest_gap(after({"high-low"}, {record}).cloud()->mean(), fine),
              record.query[0] > 0 ? 1e-4 : 0.003);
  }
}

TEST(DensityPosterior, ParticlesTakeOverWhereTheGridEnds) {
  const auto posterior =
      after({"three-gaussians"}, std::vector<density::Record>(4, {{HUGE_VAL}, {20}, false}));
  EXPECT_NEAR(posterior.cloud()->mean()[0], (5.0 / 2 + 80) / 4.5, 0.05);
  EXPECT_NEAR(posterior.cloud()->covariance()(0, 0), 1 / 4.5, 0.03);
  // Two unit Gaussians 2 apart, far outside the quadrature.
  const auto even = density::Setup::of({"strata:features=1:positive-weight=0.5", Costs{}});
  EXPECT_NEAR(density::TrueCost(even, std::vector{20.0, 22.0}).bayes_cost(), 0.158655, 0.005);
}

TEST(DensityLookahead, KnowsWhenItsParticlesAreTooFew) {
  EXPECT_LT(density::QuerySearch(after({"strata:features=10"})).lookahead().dominance(), 0.15);
  EXPECT_GT(density::QuerySearch(after({"strata:features=20"})).lookahead().dominance(), 0.15);
}

}  // namespace
}  // namespace prospect::test
