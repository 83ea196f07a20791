#include "campaign/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "campaign/checkpoint.hpp"
#include "campaign/picture.hpp"
#include "lookahead/predict.hpp"
#include "store/files.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

using State = Entry::State;

class Run {
 public:
  Run(const Inputs& inputs, const Oracle& oracle, std::string checkpoint, Dispatcher& dispatcher,
      const Notes& notes)
      : inputs_(inputs),
        oracle_(oracle),
        checkpoint_(std::move(checkpoint)),
        dispatcher_(dispatcher),
        strategy_(StrategySpec::parse(inputs.options.strategy).make()),
        identity_(identify(inputs.options)),
        learner_(inputs.pool, inputs.options, dispatcher, notes) {
    identity_["options/strategy"] = StrategySpec::parse(inputs.options.strategy).text();
    identity_["pool/features"] = fingerprint(inputs.table.features);
    identity_["pool/labels"] = fingerprint(inputs.table.labels);
    identity_["options/oracle"] = oracle.kind;
    identity_["options/classes"] =
        label_key(inputs.classes.negative) + ',' + label_key(inputs.classes.positive);
    if (const auto stored = resume_document(checkpoint_, "run", identity_)) {
      restore(*stored);
      notes(fmt::format("resuming after {} labels", count(history_, State::kLabelled)));
    } else {
      learner_.observe(oracle.start);
      picture_ = Picture::of(inputs);
      save();
    }
  }

  [[nodiscard]] const History& history() const { return history_; }

  /// Buys one label. False if no row is left to ask for.
  bool advance() {
    if (count(history_, State::kWaiting) == 0) choose_batch();
    const auto entry = std::ranges::find(history_, State::kWaiting, &Entry::state);
    if (entry == history_.end()) return false;
    entry->label = oracle_.ask(entry->query.rows[0]);
    entry->state = State::kLabelled;
    learner_.observe({observation(*entry)});
    entry->risk = learner_.risk();
    entry->accuracy = accuracy();
    save();
    return true;
  }

 private:
  /// Always a whole batch: the part beyond the budget waits, so a larger budget finds it there.
  void choose_batch() {
    const Step step = learner_.step({}, oracle_.unanswerable);
    const auto batch = choose(*strategy_, step, inputs_.options.batch, dispatcher_);
    if (picture_)
      picture_->add_frame(inputs_, *strategy_, step, std::ssize(history_) + 1, batch, dispatcher_);
    for (const Suggestion& pick : batch) history_.push_back({{{pick.row}}, pick.score});
  }

  [[nodiscard]] Observation observation(const Entry& entry) const {
    return {entry.query.rows[0], inputs_.classes.classify(entry.label).value()};
  }

  double accuracy() {
    const Rows unlabelled = unlabelled_rows(learner_.step());
    double right = 0;
    double total = 0;
    for (const auto& [row, positive] : oracle_.truth) {
      if (!std::ranges::binary_search(unlabelled, row)) continue;
      right += decide(inputs_.options.costs, learner_.marginals(), row) == positive ? 1 : 0;
      total += 1;
    }
    return total > 0 ? right / total : Entry::kUnknown;
  }

  void save() const {
    Document document = start_document("run", identity_, dispatcher_.ranks());
    document.set("source", inputs_.table.name);
    document.set("classes", Texts{inputs_.classes.negative, inputs_.classes.positive});
    store_history(history_, document);
    store_fits(learner_.fits(), document);
    if (picture_) picture_->store(document);
    document.write(checkpoint_);
  }

  void restore(const Document& stored) {
    history_ = load_history(stored);
    picture_ = Picture::load(stored);
    std::vector<Observation> observations = oracle_.start;
    for (const Entry& entry : history_) {
      const Rows& rows = entry.query.rows;
      stored.require(rows.size() == 1 && rows[0] >= 0 && rows[0] < inputs_.pool->rows(),
                     "history/rows");
      if (entry.state != State::kLabelled) continue;
      stored.require(inputs_.classes.classify(entry.label).has_value(), "history/label");
      observations.push_back(observation(entry));
    }
    const auto fits = load_fits(stored, inputs_.pool->cols(), std::ssize(observations));
    learner_.restore(std::move(observations), fits);
  }

  const Inputs& inputs_;
  const Oracle& oracle_;
  std::string checkpoint_;
  Dispatcher& dispatcher_;
  std::unique_ptr<Strategy> strategy_;
  Identity identity_;
  Learner learner_;
  History history_;
  std::optional<Picture> picture_;
};

}  // namespace

RunEnd run(const Inputs& inputs, const Oracle& oracle, const RunOptions& options,
           Dispatcher& dispatcher, const Notes& notes, const RunObserver& observer) {
  const WriteLock lock(options.checkpoint);
  Run loop(inputs, oracle, options.checkpoint, dispatcher, notes);
  observer(loop.history());
  if (count(loop.history(), State::kLabelled) > options.budget) {
    notes("the checkpoint holds more labels than the budget already; all are kept and shown");
  }
  while (count(loop.history(), State::kLabelled) < options.budget) {
    if (!loop.advance()) return RunEnd::kPoolExhausted;
    observer(loop.history());
  }
  return RunEnd::kBudgetSpent;
}

}  // namespace prospect
