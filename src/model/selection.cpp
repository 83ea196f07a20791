#include "model/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "gp/evidence.hpp"
#include "model/feature_weights.hpp"
#include "model/relevance.hpp"

#include "numerics/ranking.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

/// All candidates are compared on at most this many labels, as the cost is cubic.
constexpr Index kMostCompared = 300;
/// If there are over twice this many, the few that remain are compared on this many too.
constexpr Index kMostComparedAgain = 900;
constexpr double kLeastWeight = 0.1;  ///< Relative to the heaviest.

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
                    posterior.prior = entrants[i].prior;  // It shares the maps, and is no copy.
                    all[i] = {entrants[i].log_prior + posterior.log_evidence, std::move(posterior)};
                  });
  return all;
}

/// Returns the few components of most weight, the heaviest first. The weights are logarithms.
/// Components of one view say much the same, so only `of_one_view` of them are kept.
Mixture heaviest(Mixture all, Index of_one_view, double least = kLeastWeight) {
  std::vector<double> weights(all.size());
  std::ranges::transform(all, weights.begin(), &Component::weight);
  const auto most = static_cast<std::size_t>(most_components(all[0].posterior.data.size()));
  const Rows order = rank(weights, std::ssize(all));
  std::map<ViewKind, Index> counts;
  Mixture kept;
  for (const Index i : order) {
    if (kept.size() < most && weights[i] >= weights[order[0]] + std::log(least) &&
        counts[all[i].posterior.prior.covariance.view.kind]++ < of_one_view)
      kept.push_back(std::move(all[i]));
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

/// Candidates are compared under this. Unlike sweeps in sequence, parallel ones that stop early
/// leave nothing that depends on the order of the labels.
constexpr EpOptions kComparingEp{.tolerance = kRoughEp.tolerance, .parallel = true};

Labelled sample_of(const Labelled& data, Index most) {
  if (data.size() <= most) return data;
  return data.subset(Rng(stream_seed(0, "compared")).sample(data.size(), most));
}

struct WeightJob {
  static constexpr std::string_view kName = "weighing the features";
  /// The evidence at the best weights flatters them, so their log prior counts for more than once.
  static constexpr double kCharge = 1.25;
  Labelled data;
  std::vector<Entrant> entrants;

  void fields(auto& archive) { archive(data, entrants); }

  [[nodiscard]] Entrant run(Index i) const {
    const FlushSubnormals flush;
    Entrant entrant = entrants[i];
    const auto [lengths, log_prior] =
        weigh_features(entrant.prior.covariance, [&](const Covariance& k, Vector& gradient) {
          Prior prior = entrant.prior;
          prior.covariance = k;
          const Posterior posterior = fit(std::move(prior), data, entrant.sites, kComparingEp);
          entrant.sites = posterior.sites;
          gradient = evidence_gradient(posterior).log_length_scale;
          return posterior.log_evidence;
        });
    entrant.prior.covariance.view.length_scale = lengths;
    entrant.log_prior += kCharge * log_prior;
    return entrant;
  }
};

/// Returns the best of each promising view, with weights on its features. `fitted` is of `data`.
Mixture with_feature_weights(const Mixture& fitted, const Labelled& data, Dispatcher& dispatcher) {
  constexpr double kLeastPromising = 1e-3;
  std::vector<Entrant> best = entrants_of(heaviest(fitted, 1, kLeastPromising), true);
  std::erase_if(best,
                [](const Entrant& one) { return !can_weigh_features(one.prior.covariance.view); });
  if (best.empty()) return {};
  std::vector<Entrant> weighted = dispatcher.map(WeightJob{data, best}, std::ssize(best));
  for (std::size_t i = 0; i < best.size(); ++i)  // They share the map, and hold no copy.
    weighted[i].prior.covariance.view.quantiles = best[i].prior.covariance.view.quantiles;
  return fit_each(weighted, data, kComparingEp, dispatcher);
}

}  // namespace

bool reaches_rung(const Vector& classes, Index known, Index rare) {
  constexpr Index kFirstRung = 20;
  for (const double value : classes.tail(classes.size() - known)) {
    if ((classes.head(known).array() == value).count() < rare) return true;
  }
  Index rung = kFirstRung;
  while (rung <= known) rung = divide_up(13 * rung, 10);
  return known < kFirstRung || classes.size() >= rung;
}

EpOptions ep_options_for(Index labels) {
  constexpr Index kMostInSequence = 128;
  constexpr Index kMostExact = 2048;
  constexpr Index kInducing = 1024;
  if (labels <= kMostInSequence) return {.tolerance = 1e-7};
  if (labels <= kMostExact) return {.tolerance = 3e-3, .parallel = true};
  // Further sweeps would change less than the sparse approximation itself does.
  return {.tolerance = 1e-2, .parallel = true, .inducing = kInducing};
}

// With m rows in the basis, EP holds five n x m matrices. Each component keeps an m x m one, and
// the labelled rows twice, padded.
void require_room_to_fit(const Examples& examples, bool fixed, Index classifiers) {
  const Index inducing = fixed ? 0 : ep_options_for(examples.size()).inducing;
  const auto n = static_cast<double>(examples.size());
  const auto m = inducing > 0 ? static_cast<double>(inducing) : n;
  const auto d = static_cast<double>(examples.inputs.cols());
  const auto components =
      static_cast<double>((fixed ? 1 : 2 * most_components(examples.size())) * classifiers);
  kLabelLimit.check(n, "the model");
  require_memory((5 * n * m + components * (m * m + (2 * n + 32) * d)) * sizeof(double),
                 fmt::format("a model of {} labels and {} features", n, d));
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

  Mixture model = fit_each(entrants, compared, kComparingEp, dispatcher);
  if (hyperprior.weighs_features && compared.size() >= kFewestForWeights &&
      (compared.has_both_classes() || entrants[0].prior.covariance.of_pairs))
    std::ranges::move(with_feature_weights(model, compared, dispatcher), std::back_inserter(model));
  const Index of_one_view = most_components(data.size()) / 2;
  entrants = entrants_of(heaviest(std::move(model), of_one_view), compared.size() == data.size());
  if (data.size() > 2 * kMostComparedAgain && entrants.size() > 1) {
    model = fit_each(entrants, sample_of(data, kMostComparedAgain), kComparingEp, dispatcher);
    entrants = entrants_of(heaviest(std::move(model), of_one_view), false);
  }
  model = heaviest(fit_each(entrants, data, options, dispatcher), of_one_view);

  weights_from_logs(model);
  return model;
}

Mixture update_mixture(const Hyperprior& hyperprior, const Mixture& earlier, const Labelled& data,
                       Dispatcher& dispatcher) {
  constexpr Index kMostUnswept = 128;
  constexpr Index kRareClass = 20;
  const Posterior& first = earlier[0].posterior;
  const Index known = first.data.size();
  if (reaches_rung(data.signs, known, kRareClass))
    return weigh_candidates(hyperprior, data, dispatcher);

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
