#include "campaign/learner.hpp"

#include <fmt/core.h>

#include <set>

#include "core/random.hpp"
#include "gp/online.hpp"

namespace prospect {

namespace {

/// A long run would otherwise repeat a remark at every step.
Notes once_each(Notes notes) {
  return [notes = std::move(notes),
          said = std::make_shared<std::set<std::string>>()](const std::string& text) {
    if (said->insert(text).second) notes(text);
  };
}

}  // namespace

Labelled labelled_rows(const MatrixView& table, const std::vector<Observation>& observations) {
  Labelled data{Matrix(observations.size(), table.cols()), Vector(observations.size())};
  for (Index i = 0; i < data.size(); ++i) {
    data.inputs.row(i) = table.row(observations[i].row);
    data.signs[i] = observations[i].positive ? 1 : -1;
  }
  return data;
}

Learner::Learner(Shared<Slab> pool, const Options& options, Dispatcher& dispatcher, Notes notes,
                 Shared<Slab> targets)
    : hyperprior_(make_hyperprior(options.model, *pool)),
      seed_(options.seed),
      dispatcher_(dispatcher),

      step_{std::move(pool),
            {},
            {},
            {},
            {},
            options.costs,
            0,
            std::move(targets),
            !hyperprior_.fixed(),
            once_each(std::move(notes))} {
  fit_again({});
}

void Learner::fit_again(const Sites& start) {
  const Labelled data = labelled();
  Mixture model = hyperprior_.fixed()
                      ? Mixture{{1, fit(hyperprior_.candidates[0].prior, data, start)}}
                      : weigh_candidates(hyperprior_, data);
  if (std::ranges::any_of(model,
                          [](const Component& one) { return !one.posterior.summary.converged; })) {
    step_.notes(fmt::format(
        "expectation propagation had not settled after {} sweeps on {} labels, so probabilities "
        "may be a little off; a smaller --signal-variance usually helps",
        EpOptions().max_sweeps, data.size()));
  }
  step_.belief = {share(std::move(model)), {}, {}};
}

void Learner::observe(const std::vector<Observation>& more) {
  if (more.empty()) return;
  step_.observations.insert(step_.observations.end(), more.begin(), more.end());
  fit_again(model()->front().posterior.sites);
}

void Learner::retract() {
  step_.observations.pop_back();
  fit_again({});
}

void Learner::restore(std::vector<Observation> observations, Mixture model) {
  step_.observations = std::move(observations);
  step_.belief = {share(std::move(model)), {}, {}};
}

Step Learner::step(Rows waiting, Rows excluded) {
  if (!step_.belief.pool) step_.belief = believe(model(), step_.pool, step_.targets, dispatcher_);
  Step step = step_;
  step.waiting = std::move(waiting);
  step.excluded = std::move(excluded);
  step.seed = stream_seed(seed_, "strategy", 0, std::ssize(step.observations));
  return step;
}

}  // namespace prospect
