#include "cli/loop.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/shared_options.hpp"
#include "run/signals.hpp"

namespace prospect {
namespace {

/// Every rank keeps the time limit itself, as a worker that is inside a long task hears nothing.
struct StartClock {
  static constexpr std::string_view kName = "starting the clock";
  double seconds = 0;

  void fields(auto& archive) { archive(seconds); }
  [[nodiscard]] Index run(Index rank) const {
    stop_after(seconds);
    return rank;
  }
};

Option time_limit_option() {
  return {"time-limit", "TIME",
          "stop with exit code 75 after this long: seconds, or 90m, 2h, 1:30:00"};
}

std::optional<double> read_seconds(const Arguments& arguments, const std::string& option) {
  const auto text = arguments.text(option);
  if (!text) return {};
  const std::size_t unit =
      text->empty() ? std::string::npos : std::string_view("smhd").find(text->back());
  const std::vector<std::string> parts =
      split(unit == std::string::npos ? *text : text->substr(0, text->size() - 1), ':');
  double seconds = 0;
  for (const std::string& part : parts)
    seconds = 60 * seconds +
              (part.starts_with('-') ? std::nan("") : parse_number(part).value_or(std::nan("")));
  if (unit != std::string::npos)
    seconds *= parts.size() == 1 ? std::array{1, 60, 3600, 86'400}.at(unit) : 0;
  if (seconds > 0 && parts.size() <= 3) return seconds;
  throw InputError(
      fmt::format("--{} is {}; give a time such as 45, 90m, 2h or 1:30:00", option, quote(*text)));
}

std::size_t crashes_at_end(const History& history) {
  return std::ranges::find(history.rbegin(), history.rend(), 0, &Entry::crashed) - history.rbegin();
}

/// Warns of what a run's last figures do not show.
void note_doubts(Console& console, const History& history) {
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

/// Says what may go wrong with the working directory that the calls will have.
void note_working_directory(const Context& context, const CommandOptions& options) {
  if (!options.isolated && options.parallel > 1) {
    context.console.note(
        "warning: parallel calls share one working directory, so a file that the command writes "
        "under a fixed name may give one call another's answer; --isolate-calls gives each its "
        "own");
  }
  if (!options.isolated) return;
  for (const std::string& file : relative_files(options.command)) {
    context.console.note(
        fmt::format("with --isolate-calls, {0} means a file in the call's own folder; for the one "
                    "that is here, "
                    "write \"$PROSPECT_START_DIR\"/{0}",
                    printable(file)));
  }
}

}  // namespace

void start_clock(const Context& context) {
  if (const auto seconds = read_seconds(context.arguments, "time-limit"))
    context.dispatcher.everywhere(StartClock{*seconds});
}

void note_unused_loop_options(const Context& context) {
  const auto given = [&](const char* option) { return context.arguments.text(option).has_value(); };
  if (!given("oracle")) {
    note_unused(context,
                {"parallel-oracles", "isolate-calls", "oracle-timeout", "oracle-retries",
                 "max-failures", "retry-failed", "calls"},
                "without --oracle");
  }
  if (given("label-cost")) return;
  note_unused(context, {"population"}, "without --label-cost");
  if (!given("target-risk") && !given("target-share-error"))
    note_unused(context, {"patience"}, "without --label-cost or --target-risk");
}

std::vector<OptionGroup> loop_options(std::vector<Option> own) {
  own.insert(own.begin(), {{"budget", "N", "how many labels to buy in all"},
                           {"checkpoint", "FILE", "the HDF5 file that keeps the run"}});
  return {
      {"Options", std::move(own)},
      {"A command as the oracle",
       {{"oracle", "COMMAND",
         "gets the query as two lines of CSV; the last line it prints is the answer"},
        {"parallel-oracles", "N", "how many calls may run at once, over all ranks (default 1)"},
        {"isolate-calls", "",
         "run each call in its own folder; $PROSPECT_START_DIR is then the present one"},
        {"oracle-timeout", "TIME", "a call that takes longer has failed"},
        {"oracle-retries", "N", "of a failed call, before its query is set aside (default 2)"},
        {"max-failures", "N", "give up once this many queries in a row are set aside (default 5)"},
        {"retry-failed", "", "ask again for what was set aside earlier"},
        {"calls", "FOLDER",
         "holds a folder for each call (default: the checkpoint's name and .calls)"}}},
      {"Stopping early",
       {time_limit_option(),
        {"label-cost", "C",
         "stop once a label is expected to save less than this, in the costs' units"},
        {"population", "N", "the decisions that the saving is counted over (default: the targets)"},
        {"target-risk", "R", "stop once the model expects at most this cost for a decision"},
        {"patience", "K", "for how many labels running a rule must hold (default 5)"}}}};
}

RunOptions read_run_options(const Context& context) {
  const Arguments& arguments = context.arguments;
  start_clock(context);
  const auto positive = [&](const std::string& name) {
    const auto text = arguments.text(name);
    return text ? std::optional(positive_number(name, *text)) : std::nullopt;
  };
  RunOptions options;
  StoppingRules& rules = options.stopping = {
      positive("label-cost"),         positive("population"),    positive("target-risk"),
      positive("target-share-error"), positive("target-recall"), positive("target-cost")};
  rules.patience = arguments.count("patience", 1).value_or(rules.patience);
  const bool ends_itself = rules.label_cost || rules.target_risk || rules.target_share_error ||
                           rules.target_recall || rules.target_cost ||
                           arguments.flag("interactive");
  options.budget = ends_itself
                       ? arguments.count("budget", 0).value_or(std::numeric_limits<Index>::max())
                       : whole_number("budget", arguments.required("budget"), 0);
  // Labels that cost something must not be lost.
  const bool bought = arguments.text("oracle") || arguments.flag("interactive");
  options.checkpoint =
      bought ? arguments.required("checkpoint") : arguments.text("checkpoint").value_or("");
  check_destination(arguments, "checkpoint");
  options.batch = arguments.count("batch", 1).value_or(1);
  options.retries = arguments.count("oracle-retries", 0).value_or(options.retries);
  options.most_failures = arguments.count("max-failures", 1).value_or(options.most_failures);
  options.retry_failed = arguments.flag("retry-failed") && arguments.text("oracle");
  options.ranks = context.dispatcher.ranks();
  note_unused_loop_options(context);
  if (arguments.text("oracle")) {
    const CommandOptions command = read_command_options(arguments);
    options.calls = command.folder;
    note_working_directory(context, command);
  }
  return options;
}

std::vector<Option> answer_options(std::vector<Option> own) {
  own.push_back({"new-classes", "", "an answer that is no class yet becomes one"});
  return own;
}

AnswerOptions read_answer_options(const Arguments& arguments,
                                  const std::vector<OracleKind>& others) {
  std::vector<OracleKind> kinds;
  if (arguments.text("oracle")) kinds.push_back(OracleKind::kCommand);
  Texts flags;
  for (const OracleKind kind : others) {
    if (arguments.flag(flags.emplace_back(name_of(kind)))) kinds.push_back(kind);
  }
  if (kinds.empty() && others.empty()) kinds.push_back(OracleKind::kStream);
  if (kinds.size() != 1) {
    throw InputError(
        fmt::format("a run needs one source of labels; give --oracle and a command, or --{}",
                    fmt::join(flags, " or --")));
  }
  for (const char* option : {"threshold", "new-classes", "parallel-oracles", "oracle-timeout"}) {
    if (option == std::string_view("threshold") && kinds[0] == OracleKind::kReplay) continue;
    if (arguments.text(option) && kinds[0] != OracleKind::kCommand &&
        kinds[0] != OracleKind::kStream)
      throw InputError(fmt::format("--{} is for --oracle; leave it out", option));
  }
  return {kinds[0], arguments.number("threshold"), arguments.all("skip-label"),
          arguments.flag("new-classes")};
}

CommandOptions read_command_options(const Arguments& arguments) {
  CommandOptions options{
      arguments.required("oracle"),
      arguments.text("calls").value_or(calls_of(arguments.required("checkpoint"))),
      arguments.count("parallel-oracles", 1, 100'000).value_or(1),
      read_seconds(arguments, "oracle-timeout").value_or(HUGE_VAL),
      arguments.flag("isolate-calls")};
  if (std::error_code ignored; std::filesystem::is_regular_file(options.folder, ignored)) {
    throw InputError(
        fmt::format("{} is a file; give --calls the name of a folder", printable(options.folder)));
  }
  if (trim(options.command).empty())
    throw InputError("--oracle is empty; give the command that answers a query");
  return options;
}

RunSummary drive(const Context& context, Experiment& experiment, Oracle& oracle,
                 const RunOptions& options, Output& output, const EntryWriter& write, bool at_end) {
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
        detail += fmt::format(", recall at least {:.3f}", std::floor(1000 * entry.recall) / 1000);
    }
    printed = step;
    output.flush();
  };
  const auto observe = [&](const History& history) {
    if (at_end) return;
    // Crashes at the end are taken back if the oracle proves broken, so they wait.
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

void conclude(const Context& context, const RunSummary& summary, const RunOptions& options) {
  using enum RunSummary::End;
  Console& console = context.console;
  const StoppingRules& rules = options.stopping;
  if (const Index failed = count(summary.history, Entry::State::kFailed); failed > 0) {
    console.note(
        fmt::format("{} set aside without a label; `prospect status {} --history` says why", failed,
                    printable(options.checkpoint)));
  }
  note_doubts(console, summary.history);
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

OptionGroup runs_options() {
  return {
      "The runs",
      {{"runs", "R", "how many (default 20); more extend a checkpoint"},
       {"checkpoint", "FILE", "an HDF5 file that keeps every curve, resumes, and feeds report"},
       {"part", "I/N", "make only every N-th run, from run I on; `prospect merge` joins the parts"},
       time_limit_option()}};
}

Runs read_runs(const Context& context) {
  const Arguments& arguments = context.arguments;
  start_clock(context);
  check_destination(arguments, "checkpoint");
  Runs runs{.checkpoint = arguments.text("checkpoint")};
  runs.count = arguments.count("runs", 1, 1'000'000).value_or(runs.count);
  if (const auto text = arguments.text("part")) {
    const std::vector<std::string> numbers = split(*text, '/');
    if (numbers.size() != 2 || !runs.checkpoint)
      throw InputError("--part needs a --checkpoint, and the form I/N: 0/4 is the first of four");
    runs.parts = whole_number("part", numbers[1], 1);
    runs.part = whole_number("part", numbers[0], 0, runs.parts - 1);
  }
  return runs;
}

}  // namespace prospect
