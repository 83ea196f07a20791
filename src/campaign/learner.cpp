#include "campaign/learner.hpp"

#include <fmt/core.h>

#include "core/random.hpp"
#include "gp/default_prior.hpp"
#include "lookahead/predict.hpp"
#include "lookahead/search.hpp"

namespace prospect {

Labelled labelled_rows(const Matrix& table, const std::vector<Observation>& observations) {
  Labelled data{Matrix(observations.size(), table.cols()), Vector(observations.size())};
  for (Index i = 0; i < data.size(); ++i) {
    data.inputs.row(i) = table.row(observations[i].row);
    data.signs[i] = observations[i].positive ? 1 : -1;
  }
  return data;
}

Learner::Learner(Shared<Matrix> pool, const Options& options, Dispatcher& dispatcher, Notes notes)
    : pool_(std::move(pool)),
      costs_(options.costs),
      seed_(options.seed),
      dispatcher_(dispatcher),
      notes_(std::move(notes)) {
  options.costs.validate();
  options.model.validate(pool_->cols());
  set_model({{1, fit(default_prior(options.model, *pool_), {})}});
}

void Learner::set_model(Mixture model) {
  model_ = share(std::move(model));
  marginals_.reset();
}

void Learner::observe(const std::vector<Observation>& more) {
  if (more.empty()) return;
  observations_.insert(observations_.end(), more.begin(), more.end());
  const Labelled data = labelled();
  Mixture model;
  for (const auto& [weight, old] : *model_) {
    model.push_back({weight, fit(old.prior, data, old.sites)});
    if (const EpSummary& summary = model.back().posterior.summary; !summary.converged) {
      notes_(fmt::format(
          "expectation propagation had not settled after {} sweeps on {} labels, so probabilities "
          "may be a little off; a smaller --signal-variance usually helps",
          summary.sweeps, data.size()));
    }
  }
  set_model(std::move(model));
}

std::vector<Learner::Fit> Learner::fits() const {
  std::vector<Fit> fits;
  for (const auto& [weight, posterior] : *model_) {
    fits.push_back({weight, posterior.prior, posterior.sites});
  }
  return fits;
}

void Learner::restore(std::vector<Observation> observations, const std::vector<Fit>& fits) {
  observations_ = std::move(observations);
  Mixture model;
  for (const auto& [weight, prior, sites] : fits) {
    model.push_back({weight, from_sites(prior, labelled(), sites)});
  }
  set_model(std::move(model));
}

const Marginals& Learner::marginals() {
  if (!marginals_) marginals_ = share(predict(model_, pool_, dispatcher_));
  return *marginals_;
}

double Learner::risk() {
  const RowSet unlabelled{pool_, share(unlabelled_rows(step()))};
  return weighted_risk({costs_}, unlabelled, *equal_weights(unlabelled.size()), marginals());
}

Step Learner::step(Rows waiting, Rows excluded) {
  marginals();
  return {pool_,
          observations_,
          std::move(waiting),
          std::move(excluded),
          {model_, marginals_},
          costs_,
          stream_seed(seed_, "strategy", 0, std::ssize(observations_))};
}

}  // namespace prospect
