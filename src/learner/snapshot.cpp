// Learner::snapshot() and Learner::restore(). A stored fit is reused only if it matches the answers
// and the problem. Otherwise the model is fitted again when it is next needed.
#include "learner/impl.hpp"

namespace prospect {
namespace {

/// Returns whether the record was fitted to these answers, and its rows are valid for the blank
/// state.
bool matches_answers(const FitRecord& fit, const std::vector<Answer>& answers,
                     const PoolState& blank) {
  const Index rows = blank.pool->rows();  // It is 0 where queries are points or pairs.
  const auto same = [&](const Label& label, const Answer& answer) {
    return (answer.value || label.value == answer.label) && label.row >= 0 &&
           (rows > 0 ? answer.query == Query::row(label.row) && label.row < rows
                     : label.row < fit.points->rows());
  };
  return (rows > 0 || (fit.points && fit.points->cols() == blank.pool->cols())) &&
         std::ranges::equal(fit.labels, answers, same);
}

/// Gives the state the record's fit. It leaves the state unfitted if the record has another number
/// of features, or a view that the hyperprior lacks.
void restore_fit(FitRecord fit, const Hyperprior& hyperprior, PoolState& state,
                 Dispatcher& dispatcher) {
  for (Prior* prior : fit.priors()) {
    Covariance& covariance = prior->covariance;
    if (covariance.width() != state.pool->cols() || !hyperprior.complete(covariance.view)) return;
  }
  const Index classes = state.costs.classes();
  Examples examples = state.examples();
  if (!fit.surrogate.empty()) {
    state.surrogate = {
        share(Surrogate::of(std::move(fit.surrogate), std::move(examples), dispatcher))};
  } else if (hyperprior.multiclass && !fit.multiclass.empty()) {
    state.set_multiclass(
        MulticlassModel::of(std::move(fit.multiclass), std::move(examples), classes, dispatcher));
  } else if (!fit.mixtures.empty()) {
    state.set_mixtures(fit.rebuild(examples));
  }
}

/// Returns whether the record's model suits the problem: it has the same number of classes or, for
/// numeric answers, the same threshold, positive side and values.
bool matches_problem(const FitRecord& fit, const std::optional<Numbers>& numbers,
                     const PoolState& state) {
  if (!numbers) return fit.surrogate.empty() && fit.classes == state.costs.classes();
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return !fit.surrogate.empty() && fit.numbers.threshold == numbers->threshold &&
         fit.numbers.positive == numbers->positive &&
         std::ranges::equal(fit.values, state.values, same);
}

}  // namespace

Snapshot Learner::snapshot() const {
  Execution execution(impl_->runtime);
  const PoolState& state = impl_->fitted(execution.dispatcher());
  FitRecord fit{.classes = state.costs.classes(), .labels = state.labels, .scaling = state.scaling};
  fit.record(state.mixtures());
  if (state.multiclass) fit.multiclass = state.multiclass->model->priors;
  if (state.surrogate) {
    fit.surrogate = state.surrogate->model->priors;
    fit.numbers = impl_->numbers.value();
    fit.values = state.values;
  }
  if (impl_->problem->kind != Impl::Kind::kPool) fit.points = state.pool;
  if (impl_->stream) fit.stream = impl_->stream->position();
  return {impl_->answers, impl_->pending, impl_->skipped, prospect::share(std::move(fit)),
          impl_->crashed};
}

void Learner::restore(Snapshot snapshot) {
  Execution execution(impl_->runtime);
  const FitRecord* fit = snapshot.fit.get();
  Impl next = *impl_;
  next.pending = next.checked(std::move(snapshot.pending));
  next.skipped = next.checked(std::move(snapshot.skipped));
  next.crashed = next.checked(std::move(snapshot.crashed));

  PoolState state = next.problem->blank;
  state.costs = next.state.costs;
  if (fit != nullptr && matches_answers(*fit, snapshot.answers, state)) {
    // A checkpoint keeps points only as the model sees them, so their queries may be empty.
    next.answers = std::move(snapshot.answers);
    for (Answer& answer : next.answers) {
      if (answer.value) next.set_value(answer, *answer.value);
      state.costs.require_class(answer.label);
      state.labels.push_back({fit->labels[state.labels.size()].row, answer.label});
      if (next.numbers) state.values.push_back(answer.value.value_or(std::nan("")));
    }
    if (next.problem->kind != Impl::Kind::kPool) state.pool = fit->points;
    if (fit->scaling) state.scaling = fit->scaling;
    if (matches_problem(*fit, next.numbers, state))
      restore_fit(*fit, *next.hyperprior, state, execution.dispatcher());
  } else {
    next.answers = next.checked(snapshot.answers);
    state = next.with_labels(std::move(state), next.answers);
  }
  if (next.stream) {
    if (fit != nullptr && fit->stream) next.stream->restore(*fit->stream);
    next.stream->set_targets(state);
  }
  next.adopt(std::move(state));
  *impl_ = std::move(next);
}

}  // namespace prospect
