#include "prospect/learner.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "goal/recall.hpp"
#include "goal/share.hpp"
#include "learner/impl.hpp"
#include "model/features.hpp"
#include "space/pool.hpp"
#include "space/standings.hpp"
#include "strategy/cold_start.hpp"

namespace prospect {

Learner::Learner(Problem problem, const Options& options, Runtime runtime)
    : impl_(std::make_unique<Impl>(std::move(problem), options, std::move(runtime))) {}

Learner::Learner(const Learner& other) : impl_(std::make_unique<Impl>(*other.impl_)) {}
Learner::Learner(Learner&& other) noexcept = default;
Learner::~Learner() = default;

Learner& Learner::operator=(Learner other) noexcept {
  impl_ = std::move(other.impl_);
  return *this;
}

// Asking.

std::vector<Pick> Learner::ask(std::optional<std::int64_t> count) {
  Execution execution(impl_->runtime);
  std::vector<Pick> picks = impl_->problem->space->choose(
      impl_->request(count.value_or(impl_->options.batch), execution.dispatcher()));
  for (const Pick& pick : picks) impl_->pending.push_back(pick.query);
  return picks;
}

std::vector<Pick> Learner::rank() const { return rank(consecutive(impl_->state.pool->rows())); }

std::vector<Pick> Learner::rank(std::span<const std::int64_t> rows) const {
  impl_->require_kind(Impl::Kind::kPool, "rank");
  const Index size = impl_->state.pool->rows();
  for (const Index row : rows) require_row(row, size, "a query");
  Execution execution(impl_->runtime);
  PoolState state = with_open_rows(impl_->request(1, execution.dispatcher()));
  state.crashes.reset();
  state.excluded = united(without(consecutive(size), {rows.begin(), rows.end()}), state.excluded);
  return row_picks(score_all(*impl_->strategy, state, execution.dispatcher()), state);
}

std::optional<Pick> Learner::offer(const Features& rows, std::optional<bool> verdict) {
  impl_->require_kind(Impl::Kind::kStream, "offer");
  const Scaling& scaling = *impl_->state.scaling;
  if (rows.values.empty()) throw InputError("offer() was given no row");
  StreamSelector& stream = *impl_->stream;
  // Cached scores expire at the next milestone, so later rows are not worth scoring.
  Features ahead{rows.values, rows.columns};
  if (rows.rows() > stream.rows_to_milestone())
    ahead.values = rows.values.first(stream.rows_to_milestone() * rows.columns);
  const auto given = checked(ahead, "the stream", scaling.offset.size());
  if (impl_->hyperprior->candidates[0].prior.covariance.kernel() == Kernel::kTanimoto) {
    Features first{rows.values.first(rows.columns), rows.columns};
    first.place = [&](Index) { return fmt::format("row {} of the stream", stream.seen()); };
    require_bits(first, scaling);
  }
  const Matrix row = scaling.apply(given.topRows(1));

  std::optional<Pick> pick;
  if (verdict.value_or(true)) {
    Execution execution(impl_->runtime);
    const auto [scored, worthwhile] =
        stream.judge(row, given, impl_->request(1, execution.dispatcher()));
    if (verdict.value_or(worthwhile)) pick = scored;
  }
  if (pick) {
    pick->query = {{stream.seen()}, {given.row(0).begin(), given.row(0).end()}};
    impl_->pending.push_back(pick->query);
  }
  stream.pass(row.row(0), pick.has_value(), impl_->state);
  return pick;
}

// Answering.

void Learner::tell(std::span<const Answer> answers) {
  if (answers.empty()) return;
  Execution execution(impl_->runtime);
  const std::vector<Answer> more = impl_->checked(answers);
  // A fit starts from the previous one. Compute that even if nothing has asked for it yet, so that
  // results do not depend on which calls were made in between.
  if (!impl_->answers.empty()) impl_->fitted(execution.dispatcher());
  PoolState next = impl_->with_labels(impl_->state, more);
  impl_->fit(next, execution.dispatcher());

  impl_->adopt(std::move(next));
  for (const Answer& answer : more) {
    impl_->answers.push_back(answer);
    std::erase(impl_->pending, answer.query);
    std::erase(impl_->skipped, answer.query);
    std::erase(impl_->crashed, answer.query);
  }
}

void Learner::tell(const Query& query, std::int64_t label) {
  tell(std::array{Answer{query, label}});
}

void Learner::tell_value(const Query& query, double value) {
  tell(std::array{Answer{query, 0, value}});
}

void Learner::tell_crash(const Query& query) {
  const Query kept = impl_->checked({query})[0];
  skip(kept);
  if (std::ranges::count(impl_->crashed, kept) == 0) impl_->crashed.push_back(kept);
}

void Learner::skip(const Query& query) {
  std::vector<Query> others = impl_->pending;
  const Query kept = impl_->checked({query})[0];
  std::erase(others, kept);
  set_pending(std::move(others));
  if (std::ranges::count(impl_->skipped, kept) == 0) impl_->skipped.push_back(kept);
}

void Learner::undo() {
  if (impl_->answers.empty()) throw InputError("there is no answer to take back");
  if (impl_->answers.back().query == Query())
    throw InputError("the last answer was restored without its query, so it cannot be taken back");
  PoolState next = impl_->state;
  next.labels.pop_back();
  if (impl_->numbers) next.values.pop_back();
  next.forget_fit();
  if (impl_->problem->kind != Impl::Kind::kPool)
    next.pool = freeze(next.pool->topRows(std::ssize(next.labels)));

  impl_->adopt(std::move(next));
  impl_->pending.insert(impl_->pending.begin(), impl_->answers.back().query);
  impl_->answers.pop_back();
  impl_->known = std::min(impl_->known, std::ssize(impl_->answers));
}

void Learner::set_pending(std::vector<Query> queries) {
  queries = impl_->checked(std::move(queries));
  if (impl_->stream && queries != impl_->pending) impl_->stream->forget_scores();
  impl_->pending = std::move(queries);
}

void Learner::set_skipped(std::vector<Query> queries) {
  impl_->skipped = impl_->checked(std::move(queries));
}

void Learner::set_crashed(std::vector<Query> queries) {
  impl_->crashed = impl_->checked(std::move(queries));
}

std::int64_t Learner::add_class() {
  PoolState next = impl_->state;
  const Index classes = next.costs.classes();
  if (impl_->problem->kind == Impl::Kind::kPairs || impl_->numbers ||
      next.costs.values != CostMatrix::zero_one(classes).values)
    throw InputError(
        "a class can be added only where all costs are 1, and not to pairs or numbers");
  kClassLimit.check(classes + 1, "with one more the problem");
  next.costs = CostMatrix::zero_one(classes + 1);
  next.forget_fit();
  if (classes == 2) impl_->hyperprior = impl_->hyperprior_for(classes + 1);
  impl_->adopt(std::move(next));
  return classes;
}

// The state. Snapshots are in snapshot.cpp.

const std::vector<Answer>& Learner::answers() const { return impl_->answers; }
const std::vector<Query>& Learner::pending() const { return impl_->pending; }
const std::vector<Query>& Learner::skipped() const { return impl_->skipped; }
std::int64_t Learner::seen() const { return impl_->stream ? impl_->stream->seen() : 0; }

// What has been learned.

Model Learner::model() const {
  Execution execution(impl_->runtime);
  const PoolState& state = impl_->fitted(execution.dispatcher());
  return Model(prospect::share(FittedModel{state.scaling, state.costs, state.mixtures(),
                                           impl_->runtime, state.learned,
                                           state.multiclass ? state.multiclass->model : nullptr,
                                           state.surrogate ? state.surrogate->model : nullptr}));
}

Predictions Learner::predict() const {
  Execution execution(impl_->runtime);
  Dispatcher& dispatcher = execution.dispatcher();
  if (impl_->problem->kind != Impl::Kind::kPool)
    return model().fitted().predict(impl_->problem->rows, dispatcher);
  const PoolState& state = impl_->predicted(dispatcher);
  if (state.surrogate) return predictions_of(*state.surrogate->pool, state.costs);
  return state.multiclass ? predictions_of(*state.multiclass->pool, state.costs)
                          : predictions_of(state.classifiers, state.costs);
}

double Learner::risk() const {
  Execution execution(impl_->runtime);
  return impl_->goal->risk(impl_->predicted(execution.dispatcher()));
}

std::int64_t Learner::targets() const { return impl_->state.target_rows().size(); }

Share Learner::share() const {
  if (!impl_->numbers || !impl_->numbers->threshold)
    throw InputError("share() needs a problem whose Numbers have a threshold");
  Execution execution(impl_->runtime);
  return estimate_share(impl_->predicted(execution.dispatcher()), execution.dispatcher());
}

Recall Learner::recall(double confidence) const {
  impl_->require_kind(Impl::Kind::kPool, "recall");
  const PoolState& state = impl_->state;
  return establish_recall(state.labels, impl_->known, state.sought,
                          std::ssize(state.candidate_rows()), confidence);
}

bool Learner::risk_is_informed() const {
  Execution execution(impl_->runtime);
  return impl_->goal->is_informed(impl_->predicted(execution.dispatcher()));
}

bool Learner::seeks_second_class() const {
  Execution execution(impl_->runtime);
  return prospect::seeks_second_class(*impl_->strategy, impl_->fitted(execution.dispatcher()));
}

Appraisal Learner::appraise(const Query& query) const {
  static_cast<void>(impl_->checked({query}));
  Execution execution(impl_->runtime);
  Dispatcher& dispatcher = execution.dispatcher();
  PoolState state = impl_->predicted(dispatcher);
  const Index row = impl_->problem->space->place({query}, state)[0];
  state.predict(dispatcher);
  const Vector p = state.probabilities(row);
  return {{p.begin(), p.end()}, state.costs.decide(p), impl_->goal->saving(state, row, dispatcher)};
}

std::vector<Standing> Learner::standings() const {
  impl_->require_kind(Impl::Kind::kPairs, "standings");
  Execution execution(impl_->runtime);
  Dispatcher& dispatcher = execution.dispatcher();
  return prospect::standings(*impl_->fitted(dispatcher).classifiers[0].mixture,
                             impl_->problem->rows, impl_->options.seed, dispatcher);
}

}  // namespace prospect
