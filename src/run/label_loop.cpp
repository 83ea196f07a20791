#include "run/label_loop.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "base/stop.hpp"
#include "base/text.hpp"
#include "run/signals.hpp"

namespace prospect {
namespace {

using State = Entry::State;
using End = RunSummary::End;

bool is_running(const Entry& entry) {
  return entry.state == State::kWaiting && !entry.call.empty();
}

/// Returns whether the query's calls failed, so that it was set aside or given the crash label.
bool has_crashed(const Entry& entry) {
  return entry.crashed != 0 || (entry.state == State::kFailed && entry.failed_calls > 0);
}

bool was_answered(const Entry& entry) {
  return entry.state == State::kLabelled && entry.crashed == 0;
}

/// Returns whether the oracle works, some query has failed, and no retry has ever brought an
/// answer.
bool retries_are_useless(const History& history) {
  const auto any = [&](auto test) { return std::ranges::any_of(history, test); };
  constexpr Index kTrialEvery = 8;  // Every eighth failing query is retried all the same.
  return any(was_answered) && std::ranges::count_if(history, has_crashed) % kTrialEvery != 0 &&
         !any([](const Entry& entry) { return was_answered(entry) && entry.failed_calls > 0; });
}

/// Returns the upper quartile of the times of the latest 20 labels' calls, or 0 if there are none.
double likely_call_seconds(const History& history) {
  std::vector<double> times;
  for (auto entry = history.rbegin(); entry != history.rend() && times.size() < 20; ++entry) {
    if (entry->state == State::kLabelled && !std::isnan(entry->seconds))
      times.push_back(entry->seconds);
  }
  std::ranges::sort(times);
  return times.empty() ? 0 : times[times.size() * 3 / 4];
}

/// Returns how many of the last settled queries, in a row, ended in failed calls. A revived query
/// ends the count, because its failing again does not show that the oracle is broken.
Index failures_in_a_row(const History& history) {
  Index first = settled(history);
  const auto counts = [](const Entry& entry) { return has_crashed(entry) && entry.revivals == 0; };
  while (first > 0 && counts(history[first - 1])) --first;
  return settled(history) - first;
}

/// A Loop is one start of a run, from loading the checkpoint to the last save.
class Loop {
 public:
  Loop(Experiment& experiment, Oracle& oracle, const RunOptions& options, const Notes& notes,
       const RunObserver& observer)
      : experiment_(experiment),
        oracle_(oracle),
        options_(options),
        notes_(notes),
        observer_(observer) {
    if (!options.checkpoint.empty())
      checkpoint_.emplace(options.checkpoint, experiment.kind(), experiment.identity(),
                          options.ranks, options.calls);
  }

  RunSummary run() {
    std::optional<End> end;
    try {
      begin();
      const End reason = loop();
      // The queries on which a broken oracle failed are not to blame, so they wait again.
      if (reason == End::kOracleBroken) reopen(settled(history_) - failures_in_a_row(history_));
      if (reason == End::kOutOfTime && seconds_left() > 0) {
        notes_(fmt::format("a call takes about {:.3g} s, and {:.3g} s of --time-limit are left",
                           likely_call_seconds(history_), seconds_left()));
      }
      save();
      end = reason;
      if (stop_requested() == Stop::kNone) {
        if (reason != End::kOracleBroken && reason != End::kOutOfTime && reason != End::kDiskFull)
          experiment_.finish();
        save(true);
      }
    } catch (const Cancelled&) {
      if (running() > 0 && !oracle_.free())
        notes_(fmt::format("{} running call(s) are ended, to be repeated", running()));
      end = end.value_or(seconds_left() > 0 ? End::kSignalled : End::kOutOfTime);
    }
    return {*end, saved_};
  }

 private:
  [[nodiscard]] Index bought() const { return count(history_, State::kLabelled); }
  [[nodiscard]] Index running() const { return std::ranges::count_if(history_, is_running); }

  /// Starts a new run, or resumes the stored one with any answers that came after its last save.
  void begin() {
    experiment_.set_saver([this] { save(); });
    if (!checkpoint_ || !checkpoint_->stored()) {
      if (options_.retry_failed) notes_("--retry-failed has no effect on a new run");
      experiment_.start();
      return save();
    }
    const std::optional<Document>& stored = checkpoint_->stored();
    history_ = load_history(*stored);
    learned_ = learned(*stored, history_);
    experiment_.restore(*stored, history_, learned_);
    experiment_.revise(*stored, history_);
    notes_(fmt::format("resuming after {} labels{}", bought(),
                       bought() > options_.budget ? ", more than the budget; all are kept" : ""));
    publish();

    for (const Entry& entry : History(history_)) {
      const auto answer = is_running(entry) ? oracle_.recover(entry.call) : std::nullopt;
      if (answer) record(*answer);
    }
    disk_full_ = false;  // A recovered call ran out of space in an earlier start, if at all.
    for (Entry& entry : history_) {
      if (entry.state == State::kWaiting) entry.call.clear();
    }
    for (const Entry& entry : history_) {
      if (options_.retry_failed && entry.state == State::kFailed && entry.failed_calls > 0)
        to_revive_.push_back(entry.call);
    }
    if (options_.retry_failed && to_revive_.empty())
      notes_("--retry-failed has no effect, as no query is set aside for a failed call");
    if (!to_revive_.empty() && bought() >= options_.budget)
      notes_("--retry-failed asks for nothing until --budget is raised");
  }

  /// Makes the first query of `to_revive_` the first of the waiting entries.
  void revive() {
    const auto entry = std::ranges::find_if(history_, [&](const Entry& one) {
      return one.state == State::kFailed && one.call == to_revive_.front();
    });
    const auto end = history_.begin() + settled(history_);
    to_revive_.erase(to_revive_.begin());
    const Index revivals = entry->revivals;
    *entry = entry->unanswered();
    entry->revivals = revivals + 1;
    std::rotate(entry, entry + 1, end);
    --learned_;
  }

  End loop() {
    while (true) {
      learn();
      const std::optional<End> refusal = ask();
      if (!refusal) continue;
      if (running() == 0) return *refusal;
      if (unsaved_ && !may_put_off_saving()) save();
      for (const Reply& answer : oracle_.answers()) record(answer);
      if (!oracle_.free()) save();
    }
  }

  void learn() {
    for (; learned_ < settled(history_); ++learned_) {
      if (history_[learned_].state == State::kLabelled) experiment_.learn(history_[learned_]);
      unsaved_ = true;
    }
  }

  /// Returns any reason from outside the experiment not to start another call.
  [[nodiscard]] std::optional<End> interruption() const {
    if (disk_full_) return End::kDiskFull;
    if (seconds_left() <= likely_call_seconds(history_)) return End::kOutOfTime;
    if (stop_requested() != Stop::kNone) return End::kSignalled;
    return quit_ ? std::optional(End::kQuit) : std::nullopt;
  }

  /// Starts one more call, or returns why not. The reason ends the run only once no call is open.
  std::optional<End> ask() {
    if (bought() + running() >= options_.budget || running() >= oracle_.capacity())
      return End::kBudgetSpent;
    const Index failures = failures_in_a_row(history_);
    if (failures >= options_.most_failures && to_revive_.empty()) return End::kOracleBroken;
    if (options_.stopping.risk_reached(history_) && experiment_.may_stop())
      return End::kRiskReached;
    if (options_.stopping.share_known(history_) && experiment_.may_stop()) return End::kShareKnown;
    if (options_.stopping.recall_reached(history_)) return End::kRecallReached;
    if (options_.stopping.cost_established(history_)) return End::kCostEstablished;
    if (const auto end = interruption()) return end;

    if (!to_revive_.empty()) revive();
    // A whole batch is always chosen. The part beyond the budget waits for a larger budget.
    if (count(history_, State::kWaiting) == running())
      std::ranges::copy(experiment_.choose(history_), std::back_inserter(history_));
    const auto entry = std::ranges::find_if(history_, [](const Entry& one) {
      return one.state == State::kWaiting && one.call.empty();
    });
    if (entry == history_.end())
      return failures > 0 && bought() == 0 ? End::kOracleBroken : End::kExhausted;

    Question question = experiment_.pose(*entry);
    question.step = bought() + running() + 1;
    question.can_undo = settled(history_) > 0;
    entry->saving = question.saving;
    if (entry->audit == 0 &&
        options_.stopping.not_worth(history_, entry->saving, experiment_.population()) &&
        experiment_.may_stop())
      return End::kNotWorthALabel;
    if (const auto end = interruption()) return end;  // Choosing took time.

    entry->call = oracle_.reserve(question);
    if (!may_put_off_saving()) save();
    // A second save makes the previous version of the checkpoint, too, name every paid call.
    if (!oracle_.free()) save();
    oracle_.ask(entry->call, question);
    return std::nullopt;
  }

  /// Records a reply in the entry of its call. The entry is settled, or else waits for another
  /// call.
  void record(Reply answer) {
    using enum Reply::Kind;
    const auto entry = std::ranges::find_if(
        history_, [&](const Entry& one) { return is_running(one) && one.call == answer.call; });
    if (answer.kind == kLabel) {
      try {
        const std::optional<std::string> label = experiment_.understand(*entry, answer.text);
        entry->label = label.value_or("");
        if (label) entry->value = experiment_.value_of(answer.text);
        answer.kind = label ? kLabel : kSkip;
      } catch (const InputError& error) {
        answer.kind = kFailure;
        answer.text = error.what();
      }
    }
    unsaved_ = true;
    quit_ = answer.kind == kQuit;
    // A full disk, or a signal that stops the run, may well be what ended the call.
    const bool blameless =
        answer.kind == kFailure && (answer.disk_full || stop_requested() != Stop::kNone);
    if (blameless && answer.disk_full) {
      disk_full_ = true;
      notes_(fmt::format("call {} ran out of disk space: {}", entry->call, answer.text));
    }
    if (answer.kind == kQuit || answer.kind == kUndo || blameless ||
        (answer.kind == kFailure && will_retry(*entry, answer))) {
      entry->call.clear();
      if (answer.kind == kUndo) reopen(settled(history_) - 1);
      return;
    }
    const auto place = history_.begin() + settled(history_);
    if (answer.kind == kFailure && labels_crash(answer)) {
      entry->crashed = 1;
      entry->label = *options_.crash_label;
    }
    entry->state = answer.kind == kLabel || entry->crashed != 0 ? State::kLabelled : State::kFailed;
    entry->seconds = answer.seconds;
    entry->detail = answer.kind == kFailure && !answer.errors.empty()
                        ? answer.text + '\n' + answer.errors
                        : answer.text;
    if (answer.kind == kSkip) entry->failed_calls = 0;
    std::rotate(place, entry, entry + 1);
  }

  /// Returns whether a failure earns the crash label. Exit codes 126 and 127 never do: they mean
  /// that the shell could not start the command, which says nothing of the query.
  [[nodiscard]] bool labels_crash(const Reply& answer) const {
    return options_.crash_label && !answer.text.ends_with("exit code 126") &&
           !answer.text.ends_with("exit code 127") && std::ranges::any_of(history_, was_answered);
  }

  /// Counts a failed call, tells the user of it, and returns whether it is to be repeated.
  bool will_retry(Entry& entry, const Reply& answer) {
    const bool again = entry.failed_calls++ < options_.retries &&
                       !(options_.retries_adapt && retries_are_useless(history_));
    const std::vector<std::string> lines = split(trim(answer.errors), '\n');
    notes_(fmt::format("call {} failed: {}{}; {}", entry.call, answer.text,
                       lines.empty() ? "" : " (" + quote(lines.back()) + ")",
                       again                  ? "trying again"
                       : labels_crash(answer) ? "it counts as positive"
                                              : "it is set aside"));
    return again;
  }

  /// Makes the entries from `position` to the end of its batch wait again. Later batches were
  /// chosen in the light of their answers, and are dropped.
  void reopen(Index position) {
    Index labels =
        std::ranges::count(std::span(history_).subspan(position), State::kLabelled, &Entry::state);
    const Index batch = std::min(options_.batch, std::ssize(history_));
    history_.resize(std::min(std::ssize(history_), (position / batch + 1) * batch));
    for (Entry& entry : std::span(history_).subspan(position)) entry = entry.unanswered();
    learned_ = position;
    do {
      experiment_.rewind(history_, labels > 0);
    } while (--labels > 0);
  }

  /// Free answers can be had again, so they wait until the history has grown by a 32nd. The sizes
  /// of those saves form a geometric series, whose sum is linear in the labels. A save every few
  /// seconds, and at each step near the time limit, bounds the work that a stop can undo.
  [[nodiscard]] bool may_put_off_saving() const {
    constexpr double kLongestWait = 5;
    return checkpoint_ && oracle_.free() && 32 * (learned_ - std::ssize(saved_)) < learned_ &&
           options_.clock() - saved_at_ < kLongestWait && seconds_left() > kLongestWait;
  }

  void save(bool last = false) {
    if (checkpoint_) write(last);
    saved_at_ = options_.clock();
    unsaved_ = false;
    publish();
  }

  /// Writes the checkpoint. If that fails, paid answers that it would have kept are given as notes.
  void write(bool last) {
    Document document = checkpoint_->blank();
    document.set(layout::kBudget, options_.budget);
    document.set(layout::history::kLearned, learned_);
    store_history(history_, document);

    experiment_.store(document, last);
    try {
      checkpoint_->save(document);
    } catch (const std::runtime_error&) {
      for (const Entry& entry :
           std::span(history_).subspan(std::min(saved_.size(), history_.size()))) {
        if (entry.state == State::kLabelled && !oracle_.free())
          notes_(fmt::format("the answer to call {} was {}", entry.call, quote(entry.label)));
      }
      throw;
    }
  }

  /// Tells the experiment and the observer that the learned entries are saved.
  void publish() {
    saved_.assign(history_.begin(), history_.begin() + learned_);
    experiment_.saved();
    observer_(saved_);
  }

  Experiment& experiment_;
  Oracle& oracle_;
  const RunOptions& options_;
  const Notes& notes_;
  const RunObserver& observer_;
  std::optional<Checkpoint> checkpoint_;
  History history_;
  History saved_;                       ///< The learned entries that are on disk.
  Index learned_ = 0;                   ///< How many entries the experiment has taken in.
  std::vector<std::string> to_revive_;  ///< The last calls of queries that are to be asked again.
  double saved_at_ = -HUGE_VAL;
  bool unsaved_ = false;
  bool quit_ = false;
  bool disk_full_ = false;  ///< Whether a call of this start has failed for want of space.
};

}  // namespace

RunSummary run(Experiment& experiment, Oracle& oracle, const RunOptions& options,
               const Notes& notes, const RunObserver& observer) {
  return Loop(experiment, oracle, options, notes, observer).run();
}

}  // namespace prospect
