#include "model/classifier.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "model/selection.hpp"

namespace prospect {
namespace {

struct FitJob {
  static constexpr std::string_view kName = "fitting classifiers";

  Shared<Hyperprior> hyperprior;
  Examples examples;
  Rows positives;
  std::vector<Sites> starts;

  void fields(auto& archive) { archive(hyperprior, examples, positives, starts); }

  [[nodiscard]] Mixture run(Index k) const {
    Labelled data = examples.against_rest(positives[k]);
    if (!hyperprior->fixed()) return weigh_candidates(*hyperprior, data);
    return {{1, fit(hyperprior->candidates[0].prior, std::move(data), starts[k])}};
  }
};

/// EP holds five n x n matrices. Each component keeps one, and the labelled rows twice, padded.
void require_room_to_fit(const Examples& examples, double components) {
  const auto labels = static_cast<double>(examples.size());
  const auto features = static_cast<double>(examples.inputs.cols());
  kLabelLimit.check(labels, "the model");
  require_memory(((5 + components) * labels * labels + components * (2 * labels + 32) * features) *
                     sizeof(double),
                 fmt::format("a model of {} labels and {} features", labels, features));
}

}  // namespace

Mixtures fit_mixtures(const Shared<Hyperprior>& hyperprior, const Examples& examples,
                      const Rows& positives, const Mixtures& warm, Dispatcher& dispatcher,
                      const Notes& notes) {
  const Index count = std::ssize(positives);
  require_room_to_fit(examples, static_cast<double>((hyperprior->fixed() ? 1 : 8) * count));
  FitJob job{hyperprior, examples, positives, std::vector<Sites>(count)};
  for (std::size_t k = 0; k < warm.size(); ++k) job.starts[k] = warm[k]->front().posterior.sites;

  Mixtures mixtures(count);
  if (count == 1) {  // A dispatch would copy the result twice.
    mixtures[0] = share(job.run(0));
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
  for (Index row = 0; row < rows; ++row) {
    const Vector p = class_probabilities(classifiers, row);
    all.probabilities.insert(all.probabilities.end(), p.begin(), p.end());
    all.decisions.push_back(costs.decide(p));
    const Marginals& at = *classifiers[classifiers.size() > 1 ? all.decisions.back() : 0].pool;
    all.latent_mean.push_back(at.mean[row]);
    all.latent_variance.push_back(at.variance[row]);
  }
  return all;
}

}  // namespace prospect
