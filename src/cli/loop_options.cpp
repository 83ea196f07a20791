#include "cli/loop_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "cli/time_limit.hpp"

namespace prospect {
namespace {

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
         "a shell command that reads the query as two lines of CSV, and prints the answer as its "
         "last line"},
        {"parallel-oracles", "N", "how many calls may run at once, over all ranks (default 1)"},
        {"isolate-calls", "",
         "run each call in its own folder; $PROSPECT_START_DIR is then the present one"},
        {"oracle-timeout", "TIME", "count a call as failed if it takes longer than this"},
        {"oracle-retries", "N",
         "retry a failed call this often before its query is set aside (default 2)"},
        {"max-failures", "N", "give up once this many queries in a row are set aside (default 5)"},
        {"retry-failed", "", "ask again for what was set aside earlier"},
        {"calls", "FOLDER",
         "where each call gets a folder (default: the checkpoint's name plus .calls)"}}},
      {"Stopping early",
       {time_limit_option(),
        {"label-cost", "C",
         "stop once a label is expected to save less than this, in the costs' units"},
        {"population", "N",
         "how many decisions a label's saving is counted over (default: the number of targets)"},
        {"target-risk", "R", "stop once the model expects at most this cost for a decision"},
        {"patience", "K",
         "stop only once a rule has held for this many labels in a row (default 5)"}}}};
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
  // Labels that cost something must not be lost, so they require a checkpoint.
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
  own.push_back({"new-classes", "", "accept an unknown answer as a new class"});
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

}  // namespace prospect
