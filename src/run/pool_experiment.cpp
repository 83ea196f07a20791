#include "run/pool_experiment.hpp"

#include <fmt/format.h>

namespace prospect {
namespace {

/// Returns the accuracy over the true labels that have not been bought.
double hidden_accuracy(const Learner& learner, const std::vector<Label>& truth) {
  Rows decisions = learner.predict().decisions;
  for (const Answer& bought : learner.answers()) decisions[bought.query.rows[0]] = -1;
  double right = 0;
  double total = 0;
  for (const auto& [row, value] : truth) {
    right += decisions[row] == value ? 1 : 0;
    total += decisions[row] >= 0 ? 1 : 0;
  }
  return total > 0 ? right / total : Entry::kUnknown;
}

/// In a replay the learner starts with no label, and may ask only for rows that have one.
Learner replay_learner(Inputs& inputs, const Runtime& runtime) {
  if (inputs.labels.empty()) {
    throw InputError(
        fmt::format("{} has no labels for --replay to reveal; give a labelled table, or use "
                    "--oracle or --interactive",
                    inputs.table.name));
  }
  Problem problem = inputs.take_problem();
  problem.labels.clear();
  if (problem.numbers) problem.numbers->known.clear();
  problem.excluded =
      united(without(consecutive(inputs.table.rows()), rows_of(inputs.labels)), inputs.excluded);
  return Learner(std::move(problem), inputs.options, runtime);
}

}  // namespace

PoolExperiment::PoolExperiment(Inputs& inputs, const AnswerOptions& options, const Runtime& runtime)
    : LearnerExperiment(
          inputs, options.replay() ? replay_learner(inputs, runtime) : inputs.take_learner(runtime),
          options, runtime.notes) {}

bool PoolExperiment::is_sound(const Query& query) const {
  return query.rows.size() == 1 && query.rows[0] >= 0 && query.rows[0] < inputs().table.rows();
}

Question PoolExperiment::pose(const Entry& entry) {
  const Rows& rows = entry.query.rows;
  return appraise(entry.query, fmt::format("row-{}", rows[0]), rows_as_csv(inputs().table, rows),
                  {fmt::format("PROSPECT_ROW={}", rows[0])});
}

void PoolExperiment::learn(Entry& entry) {
  LearnerExperiment::learn(entry);
  if (options().replay() && inputs().has_classes())
    entry.accuracy = hidden_accuracy(learner(), inputs().labels);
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
