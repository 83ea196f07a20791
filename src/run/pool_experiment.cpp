#include "run/pool_experiment.hpp"

#include <fmt/core.h>

namespace prospect {
namespace {

/// Over the true labels that have not been bought.
double hidden_accuracy(const Step& step, const std::vector<Label>& truth) {
  const Rows bought = united(rows_of(step.labels), {});
  double right = 0;
  double total = 0;
  for (const auto& [row, value] : truth) {
    if (std::ranges::binary_search(bought, row)) continue;
    right += step.costs.decide(class_probabilities(step.classifiers, row)) == value ? 1 : 0;
    total += 1;
  }
  return total > 0 ? right / total : Entry::kUnknown;
}

}  // namespace

PoolExperiment::PoolExperiment(const Inputs& inputs, const AnswerOptions& options,
                               Dispatcher& dispatcher, const Notes& notes)
    : LearnerExperiment(inputs, {inputs.pool, inputs.options, dispatcher, notes, inputs.setting()},
                        options, dispatcher, notes),
      unanswerable_(inputs.excluded) {
  if (!options.replay()) return;
  if (inputs.labels.empty()) {
    throw InputError(
        fmt::format("{} has no labels for --replay to reveal; give a labelled table, or use "
                    "--oracle or --interactive",
                    inputs.table.name));
  }
  unanswerable_ =
      united(without(consecutive(inputs.table.rows()), rows_of(inputs.labels)), inputs.excluded);
}

bool PoolExperiment::is_sound(const Query& query) const {
  return query.rows.size() == 1 && query.rows[0] >= 0 && query.rows[0] < inputs().table.rows();
}

void PoolExperiment::start() {
  LearnerExperiment::start();
  picture_ = Picture::of(inputs());
}

void PoolExperiment::restore(const Document& stored, const History& history, Index learned) {
  LearnerExperiment::restore(stored, history, learned);
  picture_ = Picture::load(stored);
}

void PoolExperiment::store(Document& document, bool last) {
  LearnerExperiment::store(document, last);
  if (picture_) picture_->store(document);
}

std::vector<Entry> PoolExperiment::choose(const History& history) {
  Rows waiting;
  Rows excluded = unanswerable_;
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kWaiting) waiting.push_back(entry.query.rows[0]);
    if (entry.state == Entry::State::kFailed) excluded.push_back(entry.query.rows[0]);
  }
  const Step step = learner().step(waiting, excluded);
  const auto batch = prospect::choose(strategy(), step, inputs().options.batch, dispatcher());
  if (picture_)
    picture_->add_frame(inputs(), strategy(), step, std::ssize(history) + 1, batch, dispatcher());
  std::vector<Entry> entries;
  entries.reserve(batch.size());
  for (const Suggestion& pick : batch) entries.push_back({{{pick.row}}, pick.score});
  return entries;
}

Question PoolExperiment::pose(const Entry& entry) {
  const Rows& rows = entry.query.rows;
  return appraise(entry.query, fmt::format("row-{}", rows[0]), rows_as_csv(inputs().table, rows),
                  {fmt::format("PROSPECT_ROW={}", rows[0])});
}

void PoolExperiment::learn(Entry& entry) {
  LearnerExperiment::learn(entry);
  if (options().replay()) entry.accuracy = hidden_accuracy(learner().step(), inputs().labels);
}

void PoolExperiment::rewind(const History& history, bool label) {
  LearnerExperiment::rewind(history, label);
  if (!picture_) return;
  std::erase_if(picture_->frames,
                [&](const Picture::Frame& frame) { return frame.step > std::ssize(history); });
}

DirectOracle replay_oracle(const Inputs& inputs) {
  const auto answer = [&inputs](const Question& question) {
    const Index row = question.query.rows[0];
    const std::string& own = inputs.table.labels[row];
    if (inputs.classes.classify(own).has_value()) return Reply{Reply::Kind::kLabel, own};
    const auto given = std::ranges::find(inputs.labels, row, &Label::row);
    return Reply{Reply::Kind::kLabel, inputs.classes.names[given->value]};
  };
  return {answer, true};
}

}  // namespace prospect
