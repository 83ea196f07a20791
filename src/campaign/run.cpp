#include "campaign/run.hpp"

#include <fmt/core.h>

#include "campaign/checkpoint.hpp"
#include "campaign/picture.hpp"
#include "lookahead/predict.hpp"
#include "store/files.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

using State = Entry::State;
using End = RunSummary::End;

Identity identify_run(const Inputs& inputs, const Oracle& oracle) {
  Identity identity = identify(inputs.options);
  identity["options/strategy"] = StrategySpec::parse(inputs.options.strategy).text();
  identity["options/oracle"] = oracle.kind;
  identity["options/classes"] =
      label_key(inputs.classes.negative) + ',' + label_key(inputs.classes.positive);
  Rows labels;
  for (const auto& [row, positive] : inputs.observations)
    labels.push_back(positive ? row : -1 - row);
  identity["pool/features"] = inputs.features_fingerprint;
  identity["pool/labels"] = fingerprint(labels);
  identity["pool/excluded rows"] = fingerprint(inputs.excluded);
  identity["pool/targets"] = inputs.targets ? fingerprint(*inputs.targets) : "";
  return identity;
}

class Run {
 public:
  Run(const Inputs& inputs, const Oracle& oracle, const RunOptions& options, Dispatcher& dispatcher,
      const Notes& notes)
      : inputs_(inputs),
        oracle_(oracle),
        options_(options),
        dispatcher_(dispatcher),
        strategy_(StrategySpec::parse(inputs.options.strategy).make()),
        identity_(identify_run(inputs, oracle)),
        learner_(inputs.pool, inputs.options, dispatcher, notes, inputs.targets) {
    if (const auto stored = resume_document(options.checkpoint, "run", identity_)) {
      restore(*stored);
      notes(fmt::format("resuming after {} labels{}", bought(),
                        bought() > options.budget ? ", more than the budget; all are kept" : ""));
    } else {
      learner_.observe(oracle.start);
      picture_ = Picture::of(inputs);
      save();
    }
  }

  [[nodiscard]] const History& history() const { return history_; }

  /// Asks one question and records its answer, or says why not.
  std::optional<End> advance() {
    if (bought() >= options_.budget) return End::kBudgetSpent;
    const bool may_stop = learner_.labelled().has_both_classes();
    if (may_stop && options_.stopping.risk_reached(history_)) return End::kRiskReached;
    if (count(history_, State::kWaiting) == 0) choose_batch();
    const auto entry = std::ranges::find(history_, State::kWaiting, &Entry::state);
    if (entry == history_.end()) return End::kPoolExhausted;

    const Step now = learner_.step();
    const Index row = entry->query.rows[0];
    entry->saving = expected_saving(now, row, dispatcher_);
    if (may_stop && options_.stopping.not_worth(history_, entry->saving, target_rows(now).size())) {
      return End::kNotWorthALabel;
    }
    const Answer answer =
        oracle_.ask({row, bought() + 1, now.belief.pool->p[row], present_cost(now), entry->saving,
                     entry != history_.begin()});
    switch (answer.kind) {
      case Answer::Kind::kQuit:
        return End::kQuit;
      case Answer::Kind::kSkip:
        entry->state = State::kFailed;
        break;
      case Answer::Kind::kUndo:
        undo(entry - history_.begin() - 1);
        break;
      case Answer::Kind::kLabel:
        record(*entry, answer.label);
    }
    save();
    return std::nullopt;
  }

 private:
  [[nodiscard]] Index bought() const { return count(history_, State::kLabelled); }

  /// Always a whole batch: the part beyond the budget waits, so a larger budget finds it there.
  void choose_batch() {
    Rows excluded = oracle_.unanswerable;
    for (const Entry& entry : history_) {
      if (entry.state == State::kFailed) excluded.push_back(entry.query.rows[0]);
    }
    const Step step = learner_.step({}, excluded);
    const auto batch = choose(*strategy_, step, inputs_.options.batch, dispatcher_);
    if (picture_)
      picture_->add_frame(inputs_, *strategy_, step, std::ssize(history_) + 1, batch, dispatcher_);
    for (const Suggestion& pick : batch) history_.push_back({{{pick.row}}, pick.score});
  }

  void record(Entry& entry, const std::string& label) {
    entry.label = label;
    entry.state = State::kLabelled;
    learner_.observe({{entry.query.rows[0], inputs_.classes.classify(label).value()}});
    const Step after = learner_.step();
    entry.risk = present_cost(after);
    entry.accuracy = accuracy(after);
  }

  /// The entry waits again. A later batch was chosen in the light of its answer, and is dropped.
  void undo(Index position) {
    Entry& entry = history_.at(position);
    if (entry.state == State::kLabelled) learner_.retract();
    entry = {entry.query, entry.score};
    const Index batch = std::min(inputs_.options.batch, std::ssize(history_));
    history_.resize(std::min(std::ssize(history_), (position / batch + 1) * batch));
    if (picture_) {
      std::erase_if(picture_->frames,
                    [&](const Picture::Frame& frame) { return frame.step > std::ssize(history_); });
    }
  }

  [[nodiscard]] double accuracy(const Step& step) const {
    const Rows unlabelled = unlabelled_rows(step);
    double right = 0;
    double total = 0;
    for (const auto& [row, positive] : oracle_.truth) {
      if (!std::ranges::binary_search(unlabelled, row)) continue;
      right += decide(step.costs, *step.belief.pool, row) == positive ? 1 : 0;
      total += 1;
    }
    return total > 0 ? right / total : Entry::kUnknown;
  }

  void save() const {
    Document document = start_document("run", identity_, dispatcher_.ranks());
    document.set("source", inputs_.table.name);
    document.set("classes", Texts{inputs_.classes.negative, inputs_.classes.positive});
    store_history(history_, document);
    store_model(learner_, document);
    if (picture_) picture_->store(document);
    document.write(options_.checkpoint);
  }

  void restore(const Document& stored) {
    history_ = load_history(stored);
    for (const Entry& entry : history_) {
      const Rows& rows = entry.query.rows;
      stored.require(rows.size() == 1 && rows[0] >= 0 && rows[0] < inputs_.pool->rows(),
                     "history/rows");
    }
    picture_ = Picture::load(stored);
    load_model(stored, *inputs_.pool, learner_);
  }

  const Inputs& inputs_;
  const Oracle& oracle_;
  const RunOptions& options_;
  Dispatcher& dispatcher_;
  std::unique_ptr<Strategy> strategy_;
  Identity identity_;
  Learner learner_;
  History history_;
  std::optional<Picture> picture_;
};

}  // namespace

RunSummary run(const Inputs& inputs, const Oracle& oracle, const RunOptions& options,
               Dispatcher& dispatcher, const Notes& notes, const RunObserver& observer) {
  const WriteLock lock(options.checkpoint);
  Run loop(inputs, oracle, options, dispatcher, notes);
  while (true) {
    observer(loop.history());
    if (const auto end = loop.advance()) return {*end, loop.history()};
  }
}

}  // namespace prospect
