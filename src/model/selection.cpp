#include "model/selection.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "gp/evidence.hpp"
#include "model/feature_weights.hpp"
#include "model/relevance.hpp"
#include "numerics/ranking.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

/// All candidates are compared on at most this many labels, as the cost is cubic.
constexpr Index kMostCompared = 300;
/// With over twice this many labels, the few candidates that remain are compared on this many.
constexpr Index kMostComparedAgain = 900;
constexpr double kLeastWeight = 0.1;  ///< The least weight kept, relative to the heaviest.

/// A prior to be fitted, and the sites that EP starts from.
struct PendingFit {
  double log_prior = 0;
  Prior prior;
  Sites sites{};

  void fields(auto& archive) { archive(log_prior, prior, sites); }
};

struct ComponentJob {
  static constexpr std::string_view kName = "fitting";

  Labelled data;
  std::vector<PendingFit> fits;
  EpOptions options;

  void fields(auto& archive) { archive(data, fits, options); }

  [[nodiscard]] Posterior run(Index i) const {
    const FlushSubnormals flush;
    return fit(fits[i].prior, data, fits[i].sites, options);
  }
};

/// Runs the fits on all ranks. The weights are left as log prior + log evidence.
Mixture fit_each(const std::vector<PendingFit>& fits, const Labelled& data,
                 const EpOptions& options, Dispatcher& dispatcher) {
  Mixture all(fits.size());
  dispatcher.each(ComponentJob{data, fits, options}, std::ssize(all),
                  [&](Index i, Posterior posterior) {
                    posterior.prior = fits[i].prior;  // This shares the view's maps.
                    all[i] = {fits[i].log_prior + posterior.log_evidence, std::move(posterior)};
                  });
  return all;
}

/// Returns the few components of most weight, the heaviest first. The weights are logarithms.
/// Components of one view say much the same, so only `most_per_view` of them are kept.
Mixture heaviest(Mixture all, Index most_per_view, double least = kLeastWeight) {
  std::vector<double> weights(all.size());
  std::ranges::transform(all, weights.begin(), &Component::weight);
  const auto most = static_cast<std::size_t>(most_components(all[0].posterior.data.size()));
  const Rows order = rank(weights, std::ssize(all));
  std::map<ViewKind, Index> counts;
  Mixture kept;
  for (const Index i : order) {
    if (kept.size() < most && weights[i] >= weights[order[0]] + std::log(least) &&
        counts[all[i].posterior.prior.covariance.view.kind]++ < most_per_view)
      kept.push_back(std::move(all[i]));
  }
  return kept;
}

/// Returns the fits that would give these components, whose weights are as fit_each() leaves them.
/// The sites are kept only if the next fit is `warm`, on the same first rows.
std::vector<PendingFit> pending_fits(const Mixture& fitted, bool warm) {
  std::vector<PendingFit> all;
  for (const auto& [log_weight, posterior] : fitted) {
    all.push_back(
        {log_weight - posterior.log_evidence, posterior.prior, warm ? posterior.sites : Sites()});
  }
  return all;
}

/// The EP settings under which candidates are compared. Unlike sweeps in sequence, parallel ones
/// that stop early leave nothing that depends on the order of the labels.
constexpr EpOptions kComparingEp{.tolerance = kRoughEp.tolerance, .parallel = true};

Labelled sample_of(const Labelled& data, Index most) {
  if (data.size() <= most) return data;
  return data.subset(comparison_rows(data.size(), most));
}

/// A task learns the feature weights of one prior: see feature_weights.hpp.
struct WeightJob {
  static constexpr std::string_view kName = "weighing the features";
  /// The evidence at the best weights is optimistic, so their log prior is multiplied by this.
  static constexpr double kPriorPenalty = 1.25;
  Labelled data;
  std::vector<PendingFit> fits;

  void fields(auto& archive) { archive(data, fits); }

  [[nodiscard]] PendingFit run(Index i) const {
    const FlushSubnormals flush;
    PendingFit pending = fits[i];
    const auto [lengths, log_prior] =
        weigh_features(pending.prior.covariance, [&](const Covariance& k, Vector& gradient) {
          Prior prior = pending.prior;
          prior.covariance = k;
          const Posterior posterior = fit(std::move(prior), data, pending.sites, kComparingEp);
          pending.sites = posterior.sites;
          gradient = evidence_gradient(posterior).log_length_scale;
          return posterior.log_evidence;
        });
    pending.prior.covariance.view.length_scale = lengths;
    pending.log_prior += kPriorPenalty * log_prior;
    return pending;
  }
};

/// Returns the best component of each promising view, refitted with weights on its features.
/// `fitted` must come from fit_each() on `data`.
Mixture with_feature_weights(const Mixture& fitted, const Labelled& data, Dispatcher& dispatcher) {
  constexpr double kLeastPromising = 1e-3;
  std::vector<PendingFit> best = pending_fits(heaviest(fitted, 1, kLeastPromising), true);
  std::erase_if(
      best, [](const PendingFit& one) { return !can_weigh_features(one.prior.covariance.view); });
  if (best.empty()) return {};
  std::vector<PendingFit> weighted = dispatcher.map(WeightJob{data, best}, std::ssize(best));
  for (std::size_t i = 0; i < best.size(); ++i)  // The results share the original maps.
    weighted[i].prior.covariance.view.quantiles = best[i].prior.covariance.view.quantiles;
  return fit_each(weighted, data, kComparingEp, dispatcher);
}

}  // namespace

Mixture weigh_candidates(const Hyperprior& hyperprior, const Labelled& data,
                         Dispatcher& dispatcher) {
  const Labelled compared = sample_of(data, kMostCompared);
  const EpOptions options = ep_options_for(data.size());
  std::vector<PendingFit> fits;
  for (const auto& [prior, log_weight] :
       hyperprior.subsets ? likely_subsets(hyperprior, compared) : hyperprior.candidates)
    fits.push_back({log_weight, prior});
  if (hyperprior.subsets) {  // Each feature's relevance needs many components.
    Mixture model = fit_each(fits, data, options, dispatcher);
    const double least = std::ranges::max_element(model, {}, &Component::weight)->weight - 12;
    std::erase_if(model, [&](const Component& one) { return one.weight < least; });
    weights_from_logs(model);
    return model;
  }

  Mixture model = fit_each(fits, compared, kComparingEp, dispatcher);
  if (hyperprior.weighs_features && compared.size() >= kFewestForWeights &&
      (compared.has_both_classes() || fits[0].prior.covariance.of_pairs))
    std::ranges::move(with_feature_weights(model, compared, dispatcher), std::back_inserter(model));
  const Index most_per_view = most_components(data.size()) / 2;
  fits = pending_fits(heaviest(std::move(model), most_per_view), compared.size() == data.size());
  if (data.size() > 2 * kMostComparedAgain && fits.size() > 1) {
    model = fit_each(fits, sample_of(data, kMostComparedAgain), kComparingEp, dispatcher);
    fits = pending_fits(heaviest(std::move(model), most_per_view), false);
  }
  model = heaviest(fit_each(fits, data, options, dispatcher), most_per_view);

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
  model = fit_each(pending_fits(model, true), data, ep_options_for(data.size()), dispatcher);
  weights_from_logs(model);
  return model;
}

}  // namespace prospect
