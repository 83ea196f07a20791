#include <fmt/format.h>

#include "cli/loop.hpp"
#include "cli/loop_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/verdict_output.hpp"
#include "run/stream_experiment.hpp"

namespace prospect {
namespace {

void execute_stream(const Context& context) {
  const Arguments& arguments = context.arguments;
  const Notes notes = context.console.notes();
  static_cast<void>(arguments.required("budget"));  // Only the budget bounds the memory used.
  RunOptions options = read_run_options(context);
  options.batch = std::numeric_limits<Index>::max();  // No row is taken back once it is accepted.
  const AnswerOptions answers = read_answer_options(arguments, {});
  const StreamSpace pace = read_pace(arguments, options.budget);
  Sources sources = read_sources(arguments);
  if (sources.pool == "-")
    throw InputError("standard input is for the stream; give POOL as a file");
  sources.fingerprinted = true;
  Inputs inputs = load_inputs(sources, read_options(arguments), notes);
  if (inputs.table.rows() < 30) {
    notes(fmt::format("the scaling and the lengths rest on the {} rows of {}; add unlabelled ones",
                      inputs.table.rows(), inputs.table.name));
  }

  VerdictOutput verdicts(arguments);
  StreamReader reader(live_input([&] { verdicts.flush(); }), inputs.table, sources.columns);
  if (reader.has_ids()) {
    verdicts.show_ids();
  } else {
    note_unused(context, {"id-column"}, "on the verdicts, as the stream has no such column");
  }
  StreamExperiment experiment(inputs, reader, pace, verdicts, answers, context.runtime());
  std::optional<CommandOracle> command;
  if (answers.oracle == OracleKind::kCommand)
    command.emplace(read_command_options(arguments), context.dispatcher);

  context.console.stop_progress();  // A stream may wait for its rows for any length of time.
  RunSummary summary{};
  try {
    summary = run(experiment, command ? static_cast<Oracle&>(*command) : experiment, options, notes,
                  [](const History&) {});
  } catch (const InputError&) {
    verdicts.flush();
    throw;
  }
  verdicts.flush();
  reader.note_repairs(notes);
  using enum RunSummary::End;
  if (summary.end == kExhausted || summary.end == kQuit) summary.end = kBudgetSpent;
  if (stop_requested() != Stop::kNone) summary.end = kSignalled;
  report_end(context, summary, options);
  notes(fmt::format("{} labels of a budget of {} are in",
                    count(summary.history, Entry::State::kLabelled), options.budget));
}

}  // namespace

Command stream_command() {
  std::vector<OptionGroup> options = loop_options(answer_options(
      {{"rate", "R", "the share of the rows to accept while the budget lasts (default 0.05)"},
       {"length", "M", "spread the budget over this many rows, instead of using --rate"},
       {"threshold", "X", "the oracle answers with a number, which is positive from X up"}}));
  options.insert(options.end(), {leave_out(choice_options(), {"exclude", "show"}), table_options(),
                                 model_options(), leave_out(strategy_options(), {"batch"})});
  return {
      "stream",
      "POOL --budget N",
      "say of each row on standard input whether to label it",
      "POOL has the labels so far, and its rows set the scaling. The stream is a header and then\n"
      "rows; each gets a line at once, with query 1 or 0. The label of an accepted row is its own\n"
      "label cell, or a later line `label,ROW,TEXT`, or the answer of --oracle. That of a dropped\n"
      "row is never read. `prospect predict POOL --checkpoint` uses what was learned.\n"
      "A stream that resumes from its checkpoint adds to --output the verdicts that it lacks.\n",
      "sensor | prospect stream first.csv --budget 100 --rate 0.02 --checkpoint stream.h5",
      options,
      execute_stream,
      Stop::kSoon};
}

}  // namespace prospect
