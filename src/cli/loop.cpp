#include "cli/loop.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Returns how many entries in a row at the end of the history are labels that stand for a crash.
std::size_t crashes_at_end(const History& history) {
  return std::ranges::find(history.rbegin(), history.rend(), 0, &Entry::crashed) - history.rbegin();
}

/// Notes reasons to distrust a run's last figures: a streak of crashes, a share of 0, or a sample
/// of targets that is too small.
void note_caveats(Console& console, const History& history) {
  constexpr std::size_t kLongStreak = 5;
  if (crashes_at_end(history) >= kLongStreak) {
    console.note(
        fmt::format("warning: the last {0} queries all crashed, and count as positive; if the "
                    "oracle had broken, repeat the "
                    "command with a larger --budget and --max-failures {0}, which takes them back",
                    crashes_at_end(history)));
  }
  const Entry* last = latest_with(history, &Entry::share);
  if (last == nullptr) return;
  if (last->share == 0) {
    console.note(
        "no target is called positive, and the interval cannot cover positives that no answer "
        "hints at");
  } else if (last->sample_error > std::max(last->share_high - last->share_low, last->share / 10)) {
    console.note(
        "the sample's own error is the larger one; more targets or --draws would lower it, and "
        "more calls would not");
  }
}

}  // namespace

RunSummary run_and_print(const Context& context, Experiment& experiment, Oracle& oracle,
                         const RunOptions& options, Output& output, const EntryWriter& write,
                         bool at_end) {
  Console& console = context.console;
  Index printed = 0;
  std::string detail;
  const auto print_new = [&](const History& history) {
    Index step = 0;
    for (const Entry& entry : history) {
      if (entry.state != Entry::State::kLabelled || ++step <= printed) continue;
      write(entry, output.csv() << step);
      output.csv().end_row();
      detail = fmt::format("risk {:.4f}", entry.risk);
      if (!std::isnan(entry.share))
        detail = fmt::format(
            "share {:.3g} (95%: {:.3g} to {:.3g}; the sample's own standard error is {:.2g})",
            entry.share, entry.share_low, entry.share_high, entry.sample_error);
      if (!std::isnan(entry.accuracy)) detail += fmt::format(", accuracy {:.3f}", entry.accuracy);
      if (!std::isnan(entry.found)) detail = fmt::format("found {}", entry.found);
      if (!std::isnan(entry.recall))
        detail += ", recall at least " + format_lower_bound(entry.recall);
    }
    printed = step;
    output.flush();
  };
  const auto observe = [&](const History& history) {
    if (at_end) return;
    // Crashes at the end are taken back if the oracle proves broken, so they are not printed yet.
    if (count(history, Entry::State::kLabelled) > printed && crashes_at_end(history) == 0)
      print_new(history);
    const bool endless = options.budget == std::numeric_limits<Index>::max();
    console.progress("labels", printed, endless ? 0 : options.budget, detail);
  };
  RunSummary summary = run(experiment, oracle, options, console.notes(), observe);
  console.stop_progress();
  print_new(summary.history);
  if (!at_end && printed > 0) console.note(fmt::format("labels {}, {}", printed, detail));
  output.finish();
  return summary;
}

void report_end(const Context& context, const RunSummary& summary, const RunOptions& options) {
  using enum RunSummary::End;
  Console& console = context.console;
  const StoppingRules& rules = options.stopping;
  if (const Index failed = count(summary.history, Entry::State::kFailed); failed > 0) {
    console.note(
        fmt::format("{} set aside without a label; `prospect status {} --history` says why", failed,
                    printable(options.checkpoint)));
  }
  note_caveats(console, summary.history);
  if (const Entry* look = latest_with(summary.history, &Entry::cost)) {
    console.note(
        fmt::format("on {} audit rows the cost was {:.3g} a row, in an interval from {:.3g} to "
                    "{:.3g}; the model then expected {:.3g}",
                    look->audited, look->cost, look->cost_low, look->cost_high, look->risk));
  }
  switch (summary.end) {
    case kBudgetSpent:
      if (rules.target_recall && !rules.recall_reached(summary.history))
        console.note("--target-recall is not established; a larger --budget goes on");
      if (rules.target_cost && !rules.cost_established(summary.history))
        console.note(
            "--target-cost is not established; a larger --budget goes on, and an audit is first "
            "looked at with 16 rows");
      return;
    case kExhausted:
      return console.note("the pool is exhausted: no row is left that can be labelled");
    case kNotWorthALabel:
      return console.note(fmt::format(
          "stopped: {} labels running were expected to save less than --label-cost {}, counted "
          "over {}",
          rules.patience, *rules.label_cost,
          rules.population ? fmt::format("{} rows", *rules.population) : "the targets"));
    case kRiskReached:
      return console.note(
          fmt::format("stopped: the model's risk has been at most --target-risk {} for {} labels",
                      *rules.target_risk, rules.patience));
    case kShareKnown:
      return console.note(fmt::format(
          "stopped: the share has been known to within --target-share-error {} for {} labels",
          *rules.target_share_error, rules.patience));
    case kRecallReached:
      return console.note(
          fmt::format("stopped: --target-recall {} is established", *rules.target_recall));
    case kCostEstablished:
      return console.note(
          fmt::format("stopped: --target-cost {} is established", *rules.target_cost));
    case kQuit:
      return console.note("every answer is saved; the same command goes on from here");
    case kOracleBroken:
      throw std::runtime_error(fmt::format(
          "the oracle keeps failing, so the run stops, and its last queries are not set aside; see "
          "errors.txt under {}, then mend the command or raise --max-failures",
          printable(options.calls)));
    case kDiskFull:
      throw std::runtime_error(
          fmt::format("a call ran out of space under {}, so the run stops, and its query is not "
                      "set aside; make "
                      "room or raise `ulimit -f`, and the same command goes on",
                      printable(options.calls)));
    case kOutOfTime:
    case kSignalled:
      throw Cancelled();
  }
}

}  // namespace prospect
