#include "model/fit_record.hpp"

#include "model/fitted_model.hpp"

namespace prospect {

void FitRecord::record(const Mixtures& fitted) {
  mixtures.assign(fitted.size(), {});
  for (std::size_t k = 0; k < fitted.size(); ++k) {
    for (const auto& [weight, p] : *fitted[k])
      mixtures[k].push_back({weight, p.prior, p.sites, p.data.size() - p.swept, p.inducing()});
  }
}

FitRecord FitRecord::whole(const FittedModel& model, const Numbers& numbers) {
  Examples examples = model.examples();
  FitRecord fit;
  fit.classes = model.costs.classes();
  for (Index i = 0; i < examples.size(); ++i) fit.labels.push_back({i, examples.classes[i]});
  fit.points = freeze(std::move(examples.inputs));
  fit.scaling = model.scaling;
  fit.record(model.mixtures);
  if (model.multiclass) fit.multiclass = model.multiclass->priors;
  if (model.surrogate) fit.surrogate = model.surrogate->priors;
  fit.numbers = numbers;
  fit.values.assign(examples.values.begin(), examples.values.end());
  return fit;
}

FittedModel FitRecord::model(CostMatrix costs, Dispatcher& dispatcher) const {
  Examples examples = Examples::of(*points, labels);
  examples.values = Eigen::Map<const Vector>(values.data(), std::ssize(values));
  FittedModel fitted{scaling, std::move(costs), rebuild(examples)};
  if (!multiclass.empty())
    fitted.multiclass = share(MulticlassModel::of(multiclass, examples, classes, dispatcher));
  if (!surrogate.empty()) fitted.surrogate = share(Surrogate::of(surrogate, examples, dispatcher));
  return fitted;
}

std::vector<Prior*> FitRecord::priors() {
  std::vector<Prior*> all;
  for (MulticlassPrior& one : multiclass) all.push_back(&one.prior);
  for (SurrogatePrior& one : surrogate) all.push_back(&one.prior);
  for (std::vector<Component>& components : mixtures) {
    for (Component& one : components) all.push_back(&one.prior);
  }
  return all;
}

Mixtures FitRecord::rebuild(const Examples& examples) const {
  Mixtures all;
  for (const std::vector<Component>& components : mixtures) {
    const Labelled data = examples.against_rest(mixtures.size() == 1 ? 1 : std::ssize(all));
    Mixture mixture;
    for (const auto& [weight, prior, sites, unswept, inducing] : components) {
      const Index swept = data.size() - unswept;
      Posterior posterior = from_sites(prior, data.subset(consecutive(swept)), sites, inducing);
      for (Index row = swept; row < data.size(); ++row)
        posterior = with_site(std::move(posterior), data.inputs, row, data.signs[row]);
      mixture.push_back({weight, std::move(posterior)});
    }
    all.push_back(share(std::move(mixture)));
  }
  return all;
}

}  // namespace prospect
