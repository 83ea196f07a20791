#include "learner/learner.hpp"

#include <fmt/core.h>

#include <set>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "model/selection.hpp"
#include "prospect/error.hpp"
#include "strategy/registry.hpp"

namespace prospect {

namespace {

/// A long run would otherwise repeat a remark at every step.
Notes once_each(Notes notes) {
  return [notes = std::move(notes),
          said = std::make_shared<std::set<std::string>>()](const std::string& text) {
    if (said->insert(text).second) notes(text);
  };
}

struct FitJob {
  static constexpr std::string_view kName = "fitting classifiers";

  Shared<Hyperprior> hyperprior;
  Examples examples;
  Rows positives{};
  std::vector<Sites> starts{};

  void fields(auto& archive) { archive(hyperprior, examples, positives, starts); }

  [[nodiscard]] Mixture run(Index k) const {
    Labelled data = examples.against_rest(positives[k]);
    if (!hyperprior->fixed()) return weigh_candidates(*hyperprior, data);
    return {{1, fit(hyperprior->candidates[0].prior, std::move(data), starts[k])}};
  }
};

bool asks_about_hyperparameters(const Options& options) {
  const Settings settings = StrategySpec::parse(options.strategy).settings;
  return settings.contains("about") && settings.at("about") == "hyperparameters";
}

}  // namespace

ModelOptions model_for(const Options& options, const MatrixView& pool) {
  ModelOptions model = options.model;
  if (asks_about_hyperparameters(options) && model.length_scale.empty() && pool.cols() > 1 &&
      settle_kernel(model, pool) != Kernel::kTanimoto)
    model.relevance = true;
  return model;
}

Learner::Learner(SharedMatrix pool, const Options& options, Dispatcher& dispatcher, Notes notes,
                 const Setting& setting)
    : seed_(options.seed),
      each_class_(setting.each_class),
      dispatcher_(&dispatcher),
      step_{.pool = std::move(pool),
            .targets = setting.targets,
            .notes = once_each(std::move(notes))} {
  const MappedMatrix& typical = setting.typical ? *setting.typical : *step_.pool;
  hyperprior_ = share(make_hyperprior(model_for(options, typical), typical));
  step_.learned = !hyperprior_->fixed();
  if (!step_.learned && asks_about_hyperparameters(options)) {
    throw InputError(
        "--about hyperparameters has nothing to ask once they are all given; leave out "
        "--length-scale or --signal-variance");
  }
  set_costs(setting.costs.value_or(CostMatrix::of(options.costs)));
}

void Learner::set_costs(CostMatrix costs) {
  step_.costs = std::move(costs);
  const Index classes = step_.costs.classes();
  step_.classifiers.clear();
  for (const Index positive : each_class_ ? consecutive(classes) : positives_of(classes))
    step_.classifiers.push_back({positive, step_.costs.against_rest(positive), {}});
  fit_again(false);
}

void Learner::fit_again(bool warm) {
  const auto labels = static_cast<double>(step_.labels.size());
  const auto features = static_cast<double>(pool().cols());
  // EP holds five n x n matrices. Each component keeps one, and the labelled rows twice, padded.
  const double components =
      (step_.learned ? 8.0 : 1.0) * static_cast<double>(step_.classifiers.size());
  kLabelLimit.check(labels, "the model");
  require_memory(((5 + components) * labels * labels + components * (2 * labels + 32) * features) *
                     sizeof(double),
                 fmt::format("a model of {} labels and {} features", labels, features));

  FitJob job{hyperprior_, examples()};
  for (const Classifier& one : step_.classifiers) {
    job.positives.push_back(one.positive);
    job.starts.push_back(warm ? one.belief.model->front().posterior.sites : Sites());
  }
  const Index count = std::ssize(job.positives);
  std::vector<Mixture> models;
  if (count == 1) {
    models.push_back(job.run(0));
  } else {
    models = dispatcher_->map(std::move(job), count);
  }
  for (Index k = 0; k < count; ++k) {
    const auto unsettled = [](const Component& one) { return !one.posterior.summary.converged; };
    if (std::ranges::any_of(models[k], unsettled)) {
      step_.notes(fmt::format(
          "expectation propagation had not settled after {} sweeps on {} labels, so probabilities "
          "may be a little off; a smaller --signal-variance usually helps",
          EpOptions().max_sweeps, labels));
    }
    step_.classifiers[k].belief = {share(std::move(models[k])), {}, {}};
  }
}

void Learner::observe(const std::vector<Label>& more) {
  if (more.empty()) return;
  step_.labels.insert(step_.labels.end(), more.begin(), more.end());
  fit_again(true);
}

void Learner::observe_new(const Examples& more) {
  std::vector<Label> labels;
  for (const Index row : add_rows(more.inputs))
    labels.push_back({row, more.classes[labels.size()]});
  observe(labels);
}

void Learner::retract() {
  step_.labels.pop_back();
  fit_again(false);
}

void Learner::restore(std::vector<Label> labels, const Models& models) {
  step_.labels = std::move(labels);
  for (std::size_t k = 0; k < models.size(); ++k)
    step_.classifiers.at(k).belief = {models[k], {}, {}};
}

Rows Learner::add_rows(const MatrixView& rows) {
  const Index first = pool().rows();
  if (rows.rows() == 0) return {};
  Matrix all(first + rows.rows(), rows.cols());
  all.topRows(first) = pool();
  all.bottomRows(rows.rows()) = rows;
  step_.pool = freeze(std::move(all));
  for (Classifier& one : step_.classifiers) one.belief.pool = {};
  return consecutive(rows.rows(), first);
}

void Learner::set_targets(SharedMatrix targets) {
  step_.targets = std::move(targets);
  for (Classifier& one : step_.classifiers) one.belief.targets = {};
}

Models Learner::models() const {
  Models all;
  for (const Classifier& one : step_.classifiers) all.push_back(one.belief.model);
  return all;
}

Classifiers Learner::predict(const SharedMatrix& table) const {
  Classifiers all = step_.classifiers;
  for (Classifier& one : all) one.belief = believe(one.belief.model, table, {}, *dispatcher_);
  return all;
}

Step Learner::step(Rows waiting, Rows excluded) {
  for (auto& [positive, costs, belief] : step_.classifiers) {
    const auto at = [&, &model = belief.model](const SharedMatrix& table) {
      return share(prospect::predict(model, table, *dispatcher_));
    };
    if (!belief.pool) belief.pool = at(step_.pool);
    if (!step_.targets) belief.targets = belief.pool;
    if (!belief.targets) belief.targets = at(step_.targets);
  }
  Step step = step_;
  step.waiting = std::move(waiting);
  step.excluded = std::move(excluded);
  step.seed = stream_seed(seed_, "strategy", 0, std::ssize(step.labels));
  return step;
}

}  // namespace prospect
