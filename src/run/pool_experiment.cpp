#include "run/pool_experiment.hpp"

#include <fmt/format.h>

#include "goal/audit.hpp"
#include "model/fitted_model.hpp"
#include "store/snapshot.hpp"

namespace prospect {
namespace {

/// Returns the rows that the run may ask for. In a replay they are those that have a label.
Rows open_rows(const Inputs& inputs, const AnswerOptions& options) {
  if (!options.replay()) return inputs.open_rows();
  return without(united(rows_of(inputs.labels), {}), inputs.excluded);
}

/// Returns whether the entry is a row of the audit that has its label.
bool is_audited(const Entry& entry) {
  return entry.state == Entry::State::kLabelled && entry.audit != 0;
}

/// Returns the rows that are reserved for the audit, in the order of asking. The seed fixes them.
Rows audit_reserve(const Inputs& inputs, const AnswerOptions& options) {
  if (options.audit_share == 0) return {};
  const Rows open = open_rows(inputs, options);
  return draw_audit(open, std::llround(options.audit_share * static_cast<double>(open.size())),
                    inputs.options.seed);
}

/// Returns a learner that never picks the audit's rows. In a replay it starts with no label.
Learner pool_learner(Inputs& inputs, const AnswerOptions& options, const Runtime& runtime) {
  if (options.replay() && inputs.labels.empty()) {
    throw InputError(
        fmt::format("{} has no labels for --replay to reveal; give a labelled table, or use "
                    "--oracle or --interactive",
                    inputs.table.name));
  }
  Problem problem = inputs.take_problem();
  if (options.replay()) {
    problem.labels.clear();
    if (problem.numbers) problem.numbers->known.clear();
    problem.excluded = without(consecutive(inputs.table.rows()), open_rows(inputs, options));
  }
  problem.excluded = united(problem.excluded, audit_reserve(inputs, options));
  return Learner(std::move(problem), inputs.options, runtime);
}

}  // namespace

PoolExperiment::PoolExperiment(Inputs& inputs, const AnswerOptions& options, const Runtime& runtime)
    : LearnerExperiment(inputs, pool_learner(inputs, options, runtime), options, runtime.notes),
      reserve_(audit_reserve(inputs, options)) {}

void PoolExperiment::restore(const Document& stored, const History& history, Index learned) {
  LearnerExperiment::restore(stored, history, learned);
  for (const Entry& entry : std::span(history).first(learned)) {
    if (is_audited(entry)) audited_.push_back({entry.query.rows[0], class_of(entry).value()});
  }
}

void PoolExperiment::store(Document& document, bool last) {
  LearnerExperiment::store(document, last);
  if (!last || !inputs().has_classes() || inputs().finds()) return;
  const std::vector<Label> unfitted =
      options().replay() && reserve_.empty() ? hidden_labels() : audited_;
  if (!unfitted.empty()) store_audit(Audit::of(learner().predict(), unfitted), document);
}

// The audit's rows end a batch, so that they measure the model with all of its labels. Once either
// kind of row is used up, the other fills the batch.
std::vector<Entry> PoolExperiment::choose(const History& history) {
  const Index batch = inputs().options.batch;
  Rows asked;
  for (const Entry& entry : history) {
    if (entry.audit != 0) asked.push_back(entry.query.rows[0]);
  }
  std::ranges::sort(asked);
  const Index drawn = std::ssize(asked);
  const Index left = std::ssize(reserve_) - drawn;
  const auto due = static_cast<Index>(
      options().audit_share * (static_cast<double>(history.size()) + static_cast<double>(batch)));
  const Index picks = batch - std::max<Index>(std::min({due - drawn, left, batch}), 0);
  std::vector<Entry> entries = picks > 0 ? ask(history, picks) : std::vector<Entry>();
  // The rows asked so far need not be the first of the reserve: when parallel calls fail, the loop
  // may drop an earlier one and keep a later one.
  for (const Index row : reserve_) {
    if (std::ssize(entries) >= batch) break;
    if (!std::ranges::binary_search(asked, row))
      entries.push_back({.query = Query::row(row), .audit = 1});
  }
  return entries;
}

bool PoolExperiment::is_sound(const Query& query) const {
  return query.rows.size() == 1 && query.rows[0] >= 0 && query.rows[0] < inputs().table.rows();
}

Question PoolExperiment::pose(const Entry& entry) {
  const Rows& rows = entry.query.rows;
  return appraise(entry.query, fmt::format("row-{}", rows[0]), rows_as_csv(inputs().table, rows),
                  {fmt::format("PROSPECT_ROW={}", rows[0])});
}

std::vector<Label> PoolExperiment::hidden_labels() {
  std::vector<bool> bought(inputs().table.rows());
  for (const Answer& answer : learner().answers()) bought[answer.query.rows[0]] = true;
  std::vector<Label> hidden = inputs().labels;
  std::erase_if(hidden, [&](const Label& label) -> bool { return bought[label.row]; });
  return hidden;
}

void PoolExperiment::learn(Entry& entry) {
  LearnerExperiment::learn(entry);
  if (options().replay() && inputs().has_classes()) {
    const Matrix confusion = Audit::of(learner().predict(), hidden_labels()).confusion;
    entry.accuracy = confusion.sum() > 0 ? confusion.trace() / confusion.sum() : Entry::kUnknown;
  }
  if (entry.teaches()) return;
  audited_.push_back({entry.query.rows[0], class_of(entry).value()});
  entry.audited = static_cast<double>(audited_.size());
  const double alpha = (1 - options().confidence) * share_of_look(std::ssize(audited_));
  if (alpha == 0) return;
  const Estimate cost = mean_cost(Audit::of(learner().predict(), audited_).confusion,
                                  learner().model().fitted().costs, alpha);
  entry.cost = cost.value;
  entry.cost_low = cost.low;
  entry.cost_high = cost.high;
}

// The loop calls this once for each lost label, so the audit's labels can be taken back first and
// the learner's after them, in whatever order they came.
void PoolExperiment::rewind(const History& history, bool label) {
  const bool of_audit = label && std::ssize(audited_) > std::ranges::count_if(history, is_audited);
  if (of_audit) audited_.pop_back();
  LearnerExperiment::rewind(history, label && !of_audit);
}

DirectOracle replay_oracle(const Inputs& inputs) {
  const auto answer = [&inputs](const Question& question) {
    const Index row = question.query.rows[0];
    const std::string& own = inputs.table.labels[row];
    const auto given = std::ranges::find(inputs.labels, row, &Label::row);
    if (const double value =
            inputs.numbers ? inputs.values[given - inputs.labels.begin()] : Entry::kUnknown;
        !std::isnan(value))
      return Reply{Reply::Kind::kLabel, fmt::format("{}", value)};
    if (inputs.classes.classify(own).has_value()) return Reply{Reply::Kind::kLabel, own};
    return Reply{Reply::Kind::kLabel, inputs.classes.names[given->value]};
  };
  return {answer, true};
}

}  // namespace prospect
