#include "model/classifier.hpp"

#include <fmt/format.h>

#include "model/selection.hpp"

namespace prospect {
namespace {

/// Task k fits the mixture of class positives[k] against the rest.
struct FitJob {
  static constexpr std::string_view kName = "fitting classifiers";

  Shared<Hyperprior> hyperprior;
  Examples examples;
  Rows positives;
  Mixtures earlier;

  void fields(auto& archive) { archive(hyperprior, examples, positives, earlier); }

  [[nodiscard]] Mixture run(Index k, Dispatcher& dispatcher = Dispatcher::in_place()) const {
    Labelled data = examples.against_rest(positives[k]);
    if (hyperprior->fixed()) {
      return {{1, fit(hyperprior->candidates[0].prior, std::move(data),
                      earlier.empty() ? Sites() : earlier[k]->front().posterior.sites)}};
    }
    return earlier.empty() ? weigh_candidates(*hyperprior, data, dispatcher)
                           : update_mixture(*hyperprior, *earlier[k], data, dispatcher);
  }
};

}  // namespace

Mixtures fit_mixtures(const Shared<Hyperprior>& hyperprior, const Examples& examples,
                      const Rows& positives, const Mixtures& earlier, Dispatcher& dispatcher,
                      const Notes& notes) {
  const Index count = std::ssize(positives);
  require_room_to_fit(examples, hyperprior->fixed(), count);
  FitJob job{hyperprior, examples, positives, earlier};

  Mixtures mixtures(count);
  if (count == 1) {  // A single classifier shares its components out among the ranks.
    mixtures[0] = share(job.run(0, dispatcher));
  } else {
    dispatcher.each(std::move(job), count,
                    [&](Index k, Mixture mixture) { mixtures[k] = share(std::move(mixture)); });
  }
  const auto unsettled = [](const Component& one) { return !one.posterior.summary.converged; };
  for (const Shared<Mixture>& mixture : mixtures) {
    if (std::ranges::none_of(*mixture, unsettled)) continue;
    notes(fmt::format(
        "expectation propagation had not settled after {} sweeps on {} labels, so probabilities "
        "may be a little off; a smaller --signal-variance usually helps",
        EpOptions().max_sweeps, examples.size()));
  }
  return mixtures;
}

Classifiers classifiers_of(const Mixtures& mixtures, const CostMatrix& costs) {
  Classifiers all;
  for (const Shared<Mixture>& mixture : mixtures) {
    const Index positive = mixtures.size() == 1 ? 1 : std::ssize(all);
    all.push_back({positive, costs.against_rest(positive), mixture});
  }
  return all;
}

Vector class_probabilities(const Vector& p) {
  if (p.size() == 1) return Vector{{1 - p[0], p[0]}};
  const Vector floored = p.cwiseMax(1e-300);
  return floored / floored.sum();
}

Vector class_probabilities(const Classifiers& classifiers, Index row,
                           Shared<Marginals> Classifier::*table) {
  const auto at = [&](Index k) -> const Marginals& { return *(classifiers[k].*table); };
  if (classifiers.size() == 1) return Vector{{at(0).not_p[row], at(0).p[row]}};
  return class_probabilities(
      Vector::NullaryExpr(std::ssize(classifiers), [&](Index k) { return at(k).p[row]; }));
}

double shown_probability(const Vector& p, const CostMatrix& costs) {
  return p[p.size() == 2 ? 1 : costs.decide(p)];
}

Predictions predictions_of(const Classifiers& classifiers, const CostMatrix& costs) {
  Predictions all{costs.classes()};
  const Index rows = classifiers[0].pool->p.size();
  all.probabilities.reserve(rows * all.classes);
  Vector p(all.classes);
  for (Index row = 0; row < rows; ++row) {
    if (all.classes == 2) {  // This spares an allocation for each row.
      p << classifiers[0].pool->not_p[row], classifiers[0].pool->p[row];
    } else {
      p = class_probabilities(classifiers, row);
    }
    all.probabilities.insert(all.probabilities.end(), p.begin(), p.end());
    all.decisions.push_back(costs.decide(p));
    const Marginals& at = *classifiers[classifiers.size() > 1 ? all.decisions.back() : 0].pool;
    all.latent_mean.push_back(at.mean[row]);
    all.latent_variance.push_back(at.variance[row]);
  }
  return all;
}

}  // namespace prospect
