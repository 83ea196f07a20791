#include "model/selection.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "gp/evidence.hpp"
#include "model/relevance.hpp"
#include "numerics/optimise.hpp"
#include "numerics/ranking.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

/// All candidates are compared on at most this many labels, as the cost is cubic.
constexpr Index kMostCompared = 300;
/// If there are over twice this many, the few that remain are compared on this many too.
constexpr Index kMostComparedAgain = 900;
constexpr double kLeastWeight = 0.1;  ///< Relative to the heaviest.
constexpr Index kFewestForLengths = 20;

/// A prior to be fitted, and the sites that EP starts from.
struct Entrant {
  double log_prior = 0;
  Prior prior;
  Sites sites{};

  void fields(auto& archive) { archive(log_prior, prior, sites); }
};

struct ComponentJob {
  static constexpr std::string_view kName = "fitting";

  Labelled data;
  std::vector<Entrant> entrants;
  EpOptions options;

  void fields(auto& archive) { archive(data, entrants, options); }

  [[nodiscard]] Posterior run(Index i) const {
    const FlushSubnormals flush;
    return fit(entrants[i].prior, data, entrants[i].sites, options);
  }
};

/// Fits each entrant, on all ranks. The weights are left as log prior + log evidence.
Mixture fit_each(const std::vector<Entrant>& entrants, const Labelled& data,
                 const EpOptions& options, Dispatcher& dispatcher) {
  Mixture all(entrants.size());
  dispatcher.each(ComponentJob{data, entrants, options}, std::ssize(all),
                  [&](Index i, Posterior posterior) {
                    all[i] = {entrants[i].log_prior + posterior.log_evidence, std::move(posterior)};
                  });
  return all;
}

/// Returns the few components of most weight, the heaviest first. The weights are logarithms.
Mixture heaviest(Mixture all) {
  std::vector<double> weights(all.size());
  std::ranges::transform(all, weights.begin(), &Component::weight);
  Mixture kept;
  const Rows order = rank(weights, most_components(all[0].posterior.data.size()));
  for (const Index i : order) {
    if (weights[i] >= weights[order[0]] + std::log(kLeastWeight)) kept.push_back(std::move(all[i]));
  }
  return kept;
}

/// Undoes fit_each(). The sites are kept only if the next fit is `warm`, on the same first rows.
std::vector<Entrant> entrants_of(const Mixture& fitted, bool warm) {
  std::vector<Entrant> all;
  for (const auto& [log_weight, posterior] : fitted) {
    all.push_back(
        {log_weight - posterior.log_evidence, posterior.prior, warm ? posterior.sites : Sites()});
  }
  return all;
}

EpOptions rough_options_for(Index labels) {
  return {.tolerance = kRoughEp.tolerance, .parallel = ep_options_for(labels).parallel};
}

Labelled sample_of(const Labelled& data, Index most) {
  if (data.size() <= most) return data;
  return data.subset(Rng(stream_seed(0, "compared")).sample(data.size(), most));
}

/// Returns whether a rung of the ladder lies after the first `known` labels.
bool reaches_rung(const Vector& signs, Index known) {
  constexpr Index kFew = 20;
  for (const double sign : {1, -1}) {
    const Index before = (signs.head(known).array() == sign).count();
    if (before < kFew && (signs.array() == sign).count() > before) return true;
  }
  Index rung = kFew;
  while (rung <= known) rung = divide_up(13 * rung, 10);
  return signs.size() >= rung;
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
    const Posterior posterior =
        fit(std::move(prior), shared.data, sites, rough_options_for(shared.data.size()));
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

EpOptions ep_options_for(Index labels) {
  constexpr Index kMostInSequence = 128;
  constexpr Index kMostExact = 2048;
  constexpr Index kInducing = 1024;
  if (labels <= kMostInSequence) return {.tolerance = 1e-7};
  if (labels <= kMostExact) return {.tolerance = 3e-3, .parallel = true};
  // Further sweeps would change less than the sparse approximation itself does.
  return {.tolerance = 1e-2, .parallel = true, .inducing = kInducing};
}

Mixture weigh_candidates(const Hyperprior& hyperprior, const Labelled& data,
                         Dispatcher& dispatcher) {
  const Labelled compared = sample_of(data, kMostCompared);
  const EpOptions options = ep_options_for(data.size());
  std::vector<Entrant> entrants;
  for (const auto& [prior, log_weight] :
       hyperprior.subsets ? likely_subsets(hyperprior, compared) : hyperprior.candidates)
    entrants.push_back({log_weight, prior});
  if (hyperprior.subsets) {  // It takes many to show the doubt about each feature.
    Mixture model = fit_each(entrants, data, options, dispatcher);
    const double least = std::ranges::max_element(model, {}, &Component::weight)->weight - 12;
    std::erase_if(model, [&](const Component& one) { return one.weight < least; });
    weights_from_logs(model);
    return model;
  }

  Mixture model =
      heaviest(fit_each(entrants, compared, rough_options_for(compared.size()), dispatcher));
  entrants = entrants_of(model, compared.size() == data.size());
  if (hyperprior.length_spread > 0 && compared.size() >= kFewestForLengths &&
      (compared.has_both_classes() || entrants[0].prior.covariance.of_pairs)) {
    const Vector factors = length_factors(model[0].posterior, hyperprior.length_spread);
    for (Entrant& one : entrants) one.prior.covariance.view.length_scale.array() *= factors.array();
  }
  if (data.size() > 2 * kMostComparedAgain && entrants.size() > 1) {
    model = fit_each(entrants, sample_of(data, kMostComparedAgain),
                     rough_options_for(kMostComparedAgain), dispatcher);
    entrants = entrants_of(heaviest(std::move(model)), false);
  }
  model = heaviest(fit_each(entrants, data, options, dispatcher));
  weights_from_logs(model);
  return model;
}

Mixture update_mixture(const Hyperprior& hyperprior, const Mixture& earlier, const Labelled& data,
                       Dispatcher& dispatcher) {
  constexpr Index kMostUnswept = 128;
  const Posterior& first = earlier[0].posterior;
  const Index known = first.data.size();
  if (reaches_rung(data.signs, known)) return weigh_candidates(hyperprior, data, dispatcher);

  Mixture model = earlier;
  if (data.size() - first.swept < std::min(first.swept / 32, kMostUnswept)) {
    for (Index row = known; row < data.size(); ++row)
      model = with_site(std::move(model), data.inputs, row, data.signs[row]);
    return model;
  }
  for (Component& one : model) one.weight = std::log(one.weight);
  model = fit_each(entrants_of(model, true), data, ep_options_for(data.size()), dispatcher);
  weights_from_logs(model);
  return model;
}

}  // namespace prospect
