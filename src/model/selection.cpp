#include "model/selection.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "gp/evidence.hpp"
#include "model/relevance.hpp"
#include "numerics/optimise.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

/// Candidates are compared on at most this many labels, as the cost is cubic.
constexpr Index kMostCompared = 300;
constexpr Index kMostComponents = 8;
constexpr double kLeastWeight = 0.1;  ///< Relative to the heaviest.
constexpr Index kFewestForLengths = 20;

struct Weighed {
  double log_prior;
  Posterior posterior;
};

/// Returns the candidates of most weight, the heaviest first. A query's cost is proportional to
/// their number.
std::vector<Weighed> shortlist(std::vector<Weighed> all) {
  std::vector<double> log_weights;
  log_weights.reserve(all.size());
  for (const Weighed& one : all) log_weights.push_back(one.log_prior + one.posterior.log_evidence);
  std::vector<Weighed> kept;
  const Rows order = rank(log_weights, kMostComponents);
  for (const Index i : order) {
    if (log_weights[i] >= log_weights[order[0]] + std::log(kLeastWeight))
      kept.push_back(std::move(all[i]));
  }
  return kept;
}

/// Returns the most probable factor on each feature's length, under a log-normal prior of this
/// spread. The prior holds the factors near 1 until the labels show otherwise.
Vector length_factors(const Posterior& shared, double spread) {
  const Index features = shared.prior.covariance.view.features();
  Sites sites = shared.sites;
  const auto log_posterior = [&](std::span<const double> x, std::span<double> gradient) {
    const Eigen::Map<const Vector> t(x.data(), features);  // In standard deviations.
    Prior prior = shared.prior;
    prior.covariance.view.length_scale.array() *= (spread * t.array()).exp();
    const Posterior posterior = fit(std::move(prior), shared.data, sites, kRoughEp);
    sites = posterior.sites;
    Eigen::Map<Vector>(gradient.data(), features) =
        spread * evidence_gradient(posterior).log_length_scale - t;
    return posterior.log_evidence - t.squaredNorm() / 2;
  };
  const Maximum best =
      maximise(log_posterior, std::vector(features, 0.0),
               {std::vector(features, -5.0), std::vector(features, 5.0)}, 0.02, 12);
  return (spread * Eigen::Map<const Vector>(best.x.data(), features).array()).exp();
}

}  // namespace

Mixture weigh_candidates(const Hyperprior& hyperprior, const Labelled& data) {
  Mixture model;
  const bool sampled = data.size() > kMostCompared;
  const Labelled compared =
      sampled ? data.subset(Rng(stream_seed(0, "compared")).sample(data.size(), kMostCompared))
              : data;
  if (hyperprior.subsets) {  // It takes many to show the doubt about each feature.
    for (const auto& [prior, log_weight] : likely_subsets(hyperprior, compared)) {
      Posterior posterior = fit(prior, data);
      model.push_back({log_weight + posterior.log_evidence, std::move(posterior)});
    }
    const double least = std::ranges::max_element(model, {}, &Component::weight)->weight - 12;
    std::erase_if(model, [&](const Component& one) { return one.weight < least; });
    weights_from_logs(model);
    return model;
  }
  std::vector<Weighed> all;
  for (const auto& [prior, log_weight] : hyperprior.candidates)
    all.push_back({log_weight, fit(prior, compared, {}, kRoughEp)});
  all = shortlist(std::move(all));

  const bool separate = hyperprior.length_spread > 0 && compared.size() >= kFewestForLengths &&
                        (compared.has_both_classes() || all[0].posterior.prior.covariance.of_pairs);
  const Vector factors =
      separate ? length_factors(all[0].posterior, hyperprior.length_spread) : Vector();
  for (Weighed& one : all) {
    Prior prior = one.posterior.prior;
    if (separate) prior.covariance.view.length_scale.array() *= factors.array();
    one.posterior = fit(std::move(prior), data, sampled ? Sites() : one.posterior.sites);
  }

  for (Weighed& one : shortlist(std::move(all))) {
    model.push_back({one.log_prior + one.posterior.log_evidence, std::move(one.posterior)});
  }
  weights_from_logs(model);
  return model;
}

}  // namespace prospect
