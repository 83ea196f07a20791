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

bool has_crashed(const Entry& entry) {
  return entry.crashed != 0 || (entry.state == State::kFailed && entry.failed_calls > 0);
}

bool was_answered(const Entry& entry) {
  return entry.state == State::kLabelled && entry.crashed == 0;
}

bool retries_are_useless(const History& history) {
  const auto any = [&](auto test) { return std::ranges::any_of(history, test); };
  constexpr Index kTrialEvery = 8;  // Now and then the repeats get another chance to help.
  return any(was_answered) && std::ranges::count_if(history, has_crashed) % kTrialEvery != 0 &&
         !any([](const Entry& entry) { return was_answered(entry) && entry.failed_calls > 0; });
}

/// The upper quartile of the latest calls' times; 0 if there are none.
double likely_seconds(const History& history) {
  std::vector<double> times;
  for (auto entry = history.rbegin(); entry != history.rend() && times.size() < 20; ++entry) {
    if (entry->state == State::kLabelled && !std::isnan(entry->seconds))
      times.push_back(entry->seconds);
  }
  std::ranges::sort(times);
  return times.empty() ? 0 : times[times.size() * 3 / 4];
}

/// How many queries in a row have ended in failed calls since the last answer. One that
/// had failed before is no news about the oracle.
Index failures_in_a_row(const History& history) {
  Index first = settled(history);
  const auto counts = [](const Entry& entry) { return has_crashed(entry) && entry.revivals == 0; };
  while (first > 0 && counts(history[first - 1])) --first;
  return settled(history) - first;
}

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

  RunSummary go() {
    std::optional<End> end;
    try {
      begin();
      const End reason = loop();
      if (reason == End::kOracleBroken)
        reopen(settled(history_) - failures_in_a_row(history_));  // The fault is not theirs.
      if (reason == End::kOutOfTime && seconds_left() > 0) {
        notes_(fmt::format("a call takes about {:.3g} s, and {:.3g} s of --time-limit are left",
                           likely_seconds(history_), seconds_left()));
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
      if (answer) take(*answer);
    }
    disk_full_ = false;  // That was in an earlier start.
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

  /// One query that was set aside becomes the first to wait.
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
      for (const Reply& answer : oracle_.answers()) take(answer);
      if (!oracle_.free()) save();
    }
  }

  void learn() {
    for (; learned_ < settled(history_); ++learned_) {
      if (history_[learned_].state == State::kLabelled) experiment_.learn(history_[learned_]);
      unsaved_ = true;
    }
  }

  [[nodiscard]] std::optional<End> held_back() const {
    if (disk_full_) return End::kDiskFull;
    if (seconds_left() <= likely_seconds(history_)) return End::kOutOfTime;
    if (stop_requested() != Stop::kNone) return End::kSignalled;
    return quit_ ? std::optional(End::kQuit) : std::nullopt;
  }

  /// Starts one more call, or says why not. With calls still open the reason may yet pass.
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
    if (const auto end = held_back()) return end;

    if (!to_revive_.empty()) revive();
    // Always a whole batch: the part beyond the budget waits, so a larger budget finds it there.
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
    if (const auto end = held_back()) return end;  // Choosing took time.

    entry->call = oracle_.reserve(question);
    if (!may_put_off_saving()) save();
    if (!oracle_.free()) save();  // So that the previous checkpoint, too, names every call made.
    oracle_.ask(entry->call, question);
    return std::nullopt;
  }

  void take(Reply answer) {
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

  /// The shell's codes for a command that it cannot start say nothing of the query.
  [[nodiscard]] bool labels_crash(const Reply& answer) const {
    return options_.crash_label && !answer.text.ends_with("exit code 126") &&
           !answer.text.ends_with("exit code 127") && std::ranges::any_of(history_, was_answered);
  }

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

  /// The entries from here on wait again. A later batch was chosen in the light of their answers,
  /// and is dropped.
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
  Index learned_ = 0;                   ///< Entries that the experiment has taken in.
  std::vector<std::string> to_revive_;  ///< The last calls of queries that are to be asked again.
  double saved_at_ = -HUGE_VAL;
  bool unsaved_ = false;
  bool quit_ = false;
  bool disk_full_ = false;  ///< Whether a call of this start has failed for want of space.
};

}  // namespace

RunSummary run(Experiment& experiment, Oracle& oracle, const RunOptions& options,
               const Notes& notes, const RunObserver& observer) {
  return Loop(experiment, oracle, options, notes, observer).go();
}

}  // namespace prospect
