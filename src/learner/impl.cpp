#include "learner/impl.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "learner/validation.hpp"
#include "model/multiclass_selection.hpp"
#include "strategy/crashes.hpp"
#include "strategy/finder.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

/// Returns a callback that passes each distinct note on only once, as a long run would otherwise
/// repeat it at every step. Copies of a Learner share the record.
Notes once_each(Notes notes) {
  struct Record {
    std::mutex mutex;
    std::set<std::string> said;
  };
  return [notes = std::move(notes), record = std::make_shared<Record>()](const std::string& text) {
    const std::lock_guard lock(record->mutex);
    if (notes && record->said.insert(text).second) notes(text);
  };
}

/// Returns the strategy that the options name. If the goal is to find, the default strategy becomes
/// the finder, as asking for likely positives is what lowers the cost of a search.
std::unique_ptr<Acquisition> strategy_for(const Options& options) {
  const StrategySpec spec = StrategySpec::parse(options.strategy);
  std::unique_ptr<Acquisition> named = spec.make();
  if (options.goal != GoalKind::kFind || spec.name != Options().strategy) return named;
  return make_finder();
}

}  // namespace

Shared<Hyperprior> Learner::Impl::hyperprior_for(Index classes) const {
  const MappedMatrix& rows = *problem->rows;
  const StrategyTraits& traits = strategy->traits();
  ModelOptions model = numbers ? ModelOptions() : options.model;
  // Unless the length scales are given, asking about hyperparameters means asking which features
  // matter.
  if (traits.asks_about_hyperparameters() && model.length_scale.empty() && rows.cols() > 1 &&
      settle_kernel(model, rows) != Kernel::kTanimoto)
    model.relevance = true;

  const Scaling& scaling = *problem->blank.scaling;
  Hyperprior all = make_hyperprior(model, rows,
                                   {.units = scaling.projects() ? Vector() : scaling.unit,
                                    .differentiable = problem->kind == Kind::kBox,
                                    .multiclass = uses_shared_model(model, classes, traits)});
  if (all.fixed() && traits.asks_about_hyperparameters()) {
    throw InputError(
        "--about hyperparameters has nothing to ask once they are all given; leave out "
        "--length-scale or --signal-variance");
  }
  for (Hyperprior::Candidate& one : all.candidates)
    one.prior.covariance.of_pairs = problem->kind == Kind::kPairs;
  return prospect::share(std::move(all));
}

Learner::Impl::Impl(Problem given, Options chosen, Runtime where)
    : options(std::move(chosen)), runtime(std::move(where)), strategy(strategy_for(options)) {
  Execution execution(runtime);
  const Notes notes = once_each(runtime.notes);
  const CostMatrix costs = costs_of(given, options.costs);
  check_numbers(given, options, strategy->traits());
  const Index sought = sought_class(given, options);
  numbers = given.numbers;
  const std::vector<Measurement> measured =
      numbers ? std::exchange(numbers->known, {}) : std::vector<Measurement>();
  for (const Measurement& one : measured) given.labels.push_back({one.row});
  const bool own_targets = !given.targets.values.empty();
  const SetUpRequest request{given, options.model, execution.dispatcher(), notes};
  ScaledProblem scaled =
      std::visit([&](auto& space) { return set_up(std::move(space), request); }, given.space);
  if (scaled.kind == Kind::kPairs && strategy->traits().own_classifier)
    throw InputError("a support vector machine knows nothing of pairs; choose another --strategy");

  scaled.blank.costs = costs;
  scaled.blank.notes = notes;
  scaled.blank.goal = options.goal;
  scaled.blank.sought = sought;
  for (const Answer& answer : scaled.answers) costs.require_class(answer.label);
  answers = std::exchange(scaled.answers, {});
  known = std::ssize(answers);
  problem = prospect::share(std::move(scaled));
  for (std::size_t i = 0; i < measured.size(); ++i)
    set_value(answers[answers.size() - measured.size() + i], measured[i].value);
  if (numbers) {
    goal = measurement_goal();
    surrogate_hyperprior =
        prospect::share(SurrogateHyperprior::of(options, *numbers, *problem->rows));
  }
  if (options.goal == GoalKind::kFind) goal = finding_goal();
  hyperprior = hyperprior_for(costs.classes());
  adopt(with_labels(problem->blank, answers));
  if (const auto* space = std::get_if<StreamSpace>(&given.space)) {
    stream.emplace(*space, *problem, rows_of(given.labels), own_targets, options.seed);
    stream->set_targets(state);
  }
}

void Learner::Impl::fit(PoolState& next, Dispatcher& dispatcher) const {
  Examples examples = next.examples();
  const Index classes = next.costs.classes();
  if (numbers) {
    next.surrogate = {prospect::share(
        fit_surrogate(*surrogate_hyperprior, std::move(examples),
                      next.surrogate ? next.surrogate->model.get() : nullptr, dispatcher))};
  } else if (hyperprior->multiclass) {
    next.set_multiclass(fit_multiclass(*hyperprior, std::move(examples), classes,
                                       next.multiclass ? next.multiclass->model.get() : nullptr,
                                       dispatcher));
  } else {
    next.set_mixtures(fit_mixtures(hyperprior, examples, positives_of(classes), next.mixtures(),
                                   dispatcher, next.notes));
  }
}

const PoolState& Learner::Impl::fitted(Dispatcher& dispatcher) {
  if (!state.is_fitted()) fit(state, dispatcher);
  return state;
}

const PoolState& Learner::Impl::predicted(Dispatcher& dispatcher) {
  fitted(dispatcher);
  state.predict(dispatcher);
  return state;
}

PoolState Learner::Impl::with_labels(PoolState from, const std::vector<Answer>& more) const {
  std::vector<Query> queries(more.size());
  std::ranges::transform(more, queries.begin(), &Answer::query);
  const Rows rows = problem->space->place(queries, from);
  for (std::size_t i = 0; i < more.size(); ++i) {
    from.labels.push_back({rows[i], more[i].label});
    if (numbers) from.values.push_back(more[i].value.value_or(std::nan("")));
  }
  return from;
}

void Learner::Impl::adopt(PoolState next) {
  next.seed = stream_seed(options.seed, "strategy", 0, std::ssize(next.labels));
  next.learned = !(numbers ? surrogate_hyperprior->fixed() : hyperprior->fixed());
  state = std::move(next);
  if (stream) stream->forget_scores();
}

void Learner::Impl::set_value(Answer& answer, double value) const {
  if (!numbers)
    throw InputError("an answer is a number, but the problem has no Numbers; give its class");
  if (!(std::abs(value) <= 1e100))
    throw InputError(
        fmt::format("an answer is {}; give a finite number, or only its class", value));
  answer.value = value;
  answer.label = numbers->class_of(value);
}

std::vector<Answer> Learner::Impl::checked(std::span<const Answer> given) const {
  std::vector<Answer> kept;
  for (Answer answer : given) {
    if (answer.value) set_value(answer, *answer.value);
    state.costs.require_class(answer.label);
    kept.push_back(problem->space->checked(answer));
  }
  return kept;
}

std::vector<Query> Learner::Impl::checked(std::vector<Query> given) const {
  for (Query& query : given) query = problem->space->checked({std::move(query)}).query;
  return given;
}

void Learner::Impl::require_room_to_ask(Index count) const {
  if (count < 1) throw InputError(fmt::format("the batch is {}; give 1 or more", count));
  const StrategyTraits& traits = strategy->traits();
  if (problem->kind == Kind::kPool && (!traits.uses_model || (traits.finds && !numbers))) return;
  const auto open = static_cast<double>(answers.size() + pending.size());
  const double batch = std::clamp(problem->space->size() - open, 1.0, static_cast<double>(count));
  const double labels = open + batch - 1;  // The last pick's answer is not imagined.
  if (pending.empty() && batch == 1) return;
  const std::string what =
      fmt::format("with {} labels, {} --pending and a --batch of {}, the model", answers.size(),
                  pending.size(), count);
  Limit{kLabelLimit.most, "real and imagined labels", "ask for fewer at a time"}.check(labels,
                                                                                       what);
  // Each classifier has a Cholesky factor in each of the four imagined histories, and a working
  // one.
  const auto factors = static_cast<double>(
      5 * (hyperprior->multiclass ? 1 : positives_of(state.costs.classes()).size()));
  require_memory(factors * labels * labels * sizeof(double), what);
}

AskRequest Learner::Impl::request(Index count, Dispatcher& dispatcher) {
  require_room_to_ask(count);
  predicted(dispatcher);
  state.crashes.reset();
  if (!crashed.empty() && state.learned && strategy->traits().uses_model &&
      (problem->kind == Kind::kPool || problem->kind == Kind::kBox)) {
    PoolState placed = state;
    const Rows rows = problem->space->place(crashed, placed);
    state.crashes = fit_crashes(hyperprior, state, (*placed.pool)(rows, kAll), dispatcher);
  }
  return {*strategy, state, answers, pending, skipped, crashed, count, dispatcher};
}

void Learner::Impl::require_kind(Kind kind, std::string_view function) const {
  constexpr std::array<std::string_view, 4> kSpaces = {"Pool", "Box", "Pair", "Stream"};
  if (problem->kind == kind) return;
  throw InputError(fmt::format("{}() needs a {}Space, but this problem has a {}Space", function,
                               kSpaces.at(static_cast<std::size_t>(kind)),
                               kSpaces.at(static_cast<std::size_t>(problem->kind))));
}

}  // namespace prospect
