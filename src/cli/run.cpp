#include <fmt/format.h>

#include <cmath>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/history_columns.hpp"
#include "cli/interactive.hpp"
#include "cli/loop.hpp"
#include "cli/loop_options.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "report/pictured_experiment.hpp"
#include "run/box_experiment.hpp"
#include "run/pool_experiment.hpp"
#include "table/row_check.hpp"

namespace prospect {
namespace {

/// Returns the cell that --write-table gives a labelled entry in a column of numbers. If the entry
/// has only a class, and that is named by a numeral, the name would be read back as a value. It is
/// then written as inf or -inf, which tells only its side of the threshold.
std::string number_cell(const Entry& entry, const Inputs& inputs) {
  std::optional<double> value = entry.crashed == 0 ? parse_answer(entry.detail) : std::nullopt;
  if (!value && !is_numeral(entry.label)) return entry.label;
  const bool above = inputs.numbers.value().numbers.positive == Numbers::Side::kAbove;
  if (!value) value = (entry.label == inputs.classes.names[1]) == above ? HUGE_VAL : -HUGE_VAL;
  std::string text = fmt::format("{}", *value);
  if (inputs.table.decimal_commas) std::ranges::replace(text, '.', ',');
  return text;
}

/// Returns whether the label column holds numbers. With --oracle it holds classes, unless it has a
/// number already or the options ask for numbers.
bool holds_numbers(const Inputs& inputs) {
  return inputs.numbers &&
         (inputs.numbers->numerals == NumberOptions::Numerals::kNumbers ||
          std::ranges::any_of(inputs.values, [](double value) { return !std::isnan(value); }));
}

/// Completes the options with what depends on the inputs.
RunOptions adapt_to_inputs(RunOptions options, const Arguments& arguments, const Inputs& inputs) {
  constexpr Index kMostCrashesInARow = 20;
  if (options.stopping.target_share_error && !(inputs.learns_values() && inputs.has_classes()))
    throw InputError(
        "--target-share-error needs a model of the numbers; give --threshold and --learn-from "
        "values");
  if (inputs.numbers && arguments.flag("interactive"))
    throw InputError("numeric answers are for --oracle or --replay; leave out --interactive");
  options.retries_adapt = inputs.learns_values() && !arguments.text("oracle-retries");
  if (one_of<bool>("on-crash", arguments.text("on-crash").value_or("avoid"),
                   {{"avoid", false}, {"positive", true}})) {
    if (!inputs.has_classes() || inputs.classes.size() > 2)
      throw InputError("--on-crash positive needs two classes, or a --threshold");
    options.crash_label = inputs.classes.names[1];
    options.retries_adapt = false;  // Every retry is made, so a transient fault is no label.
    if (!arguments.text("max-failures")) options.most_failures = kMostCrashesInARow;
  }
  return options;
}

/// Completes the options with the confidence and the audit. Throws InputError if the goal or the
/// space does not suit them.
AnswerOptions with_confidence_and_audit(AnswerOptions answers, const Context& context,
                                        GoalKind goal, bool anywhere) {
  constexpr double kUsualAuditShare = 0.3;
  const Arguments& arguments = context.arguments;
  answers.confidence = read_confidence(arguments);
  answers.audit_share = arguments.number("audit-share")
                            .value_or(arguments.text("target-cost") ? kUsualAuditShare : 0);
  const bool audits = arguments.text("audit-share") || arguments.text("target-cost");
  if (audits && !(answers.audit_share > 0 && answers.audit_share < 1))
    throw InputError(
        fmt::format("--audit-share is {}; give a fraction over 0 and under 1, such as 0.3",
                    answers.audit_share));
  if (audits && (anywhere || goal != GoalKind::kClassify || arguments.text("targets")))
    throw InputError(
        "--audit-share and --target-cost measure a classifier on the rows of its pool; "
        "leave them out with --anywhere, --targets or another --goal");
  if (const auto recall = arguments.number("target-recall"); recall > 1)
    throw InputError(fmt::format("--target-recall is {}; give a fraction, such as 0.95", *recall));
  if (arguments.text("target-recall") && (anywhere || goal != GoalKind::kFind))
    throw InputError("--target-recall is for --goal find in a pool; leave it out");
  if (!audits && goal != GoalKind::kFind)
    note_unused(context, {"confidence"}, "without --goal find or an audit");
  return answers;
}

/// Returns each row's label at the end, answers of --skip-label included. With --replay, only the
/// labels that were bought are known.
std::vector<std::string> final_labels(const Inputs& inputs, bool replay, const History& history) {
  std::vector<std::string> labels = inputs.table.labels;
  const bool numeric = holds_numbers(inputs);
  for (const Label& known : inputs.labels) {
    if (replay) labels[known.row].clear();
  }
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kLabelled)
      labels[entry.query.rows[0]] = numeric ? number_cell(entry, inputs) : entry.label;
    // A query that is set aside with no failed call was skipped, and its detail is the answer.
    if (entry.state == Entry::State::kFailed && entry.failed_calls == 0 && !entry.detail.empty())
      labels[entry.query.rows[0]] = entry.detail;
  }
  return labels;
}

/// Returns the indices of the kept columns that --show names.
std::vector<std::size_t> shown_columns(const Table& table, const TableOptions& asked) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < table.kept_names.size(); ++i) {
    if (asked.keep_all ||
        std::ranges::count(asked.keep, lowercase(table.kept_names[i]), lowercase) > 0)
      columns.push_back(i);
  }
  return columns;
}

/// If a shown column has the same name as a column of the history, it is printed as pool_NAME.
std::string history_heading(const std::string& name, const HistoryColumns& columns) {
  const Texts taken =
      columns.headings({"", "step", "row", "line", "id", "label", "risk", "accuracy", "saving"});
  return std::ranges::count(taken, lowercase(name)) > 0 ? prefixed_heading(name) : name;
}

std::unique_ptr<Oracle> make_oracle(const Context& context, const AnswerOptions& answers,
                                    const Inputs& inputs, const std::vector<std::size_t>& shown) {
  if (answers.oracle == OracleKind::kCommand)
    return std::make_unique<CommandOracle>(read_command_options(context.arguments),
                                           context.dispatcher);
  return std::make_unique<DirectOracle>(
      answers.replay() ? replay_oracle(inputs)
                       : interactive_oracle(inputs, shown, answers.skip_labels, context.console));
}

void run_anywhere(const Context& context, Inputs& inputs, const AnswerOptions& answers,
                  const RunOptions& options, Output& output) {
  BoxExperiment experiment(inputs, answers, context.runtime());
  CommandOracle oracle(read_command_options(context.arguments), context.dispatcher);
  const HistoryColumns columns(experiment.identity());
  output.csv() << "step";
  output.point_headings(inputs.bounds->names, columns.headings({"label", "risk", "saving"}))
      .end_row();
  const auto write = [&](const Entry& entry, CsvWriter& csv) {
    for (const double value : entry.query.point) csv << value;
    csv << (inputs.has_classes() ? entry.label : "") << entry.risk << entry.saving;
    columns.write(entry, csv);
  };
  report_end(context, run_and_print(context, experiment, oracle, options, output, write), options);
}

void execute_run(const Context& context) {
  const Arguments& arguments = context.arguments;
  const RunOptions asked_for = read_run_options(context);
  const bool anywhere = read_anywhere(arguments);
  const Options learning = read_options(arguments);
  const AnswerOptions answers = with_confidence_and_audit(
      read_answer_options(arguments, {OracleKind::kInteractive, OracleKind::kReplay}), context,
      learning.goal, anywhere);
  const bool interactive = answers.oracle == OracleKind::kInteractive;
  Output output(arguments);
  std::optional<Output> written;
  if (arguments.text("write-table")) written.emplace(arguments, "write-table");

  Sources sources = read_sources(arguments);
  const TableOptions asked = sources.columns;
  sources.columns.keep_all = sources.columns.keep_all || written ||
                             (!answers.replay() && (!interactive || sources.columns.keep.empty()));
  sources.fingerprinted = true;
  sources.numbers = read_number_options(arguments, learning, context.console.notes());
  Inputs inputs = load_inputs(sources, learning, context.console.notes());
  const RunOptions options = adapt_to_inputs(asked_for, arguments, inputs);
  if (anywhere) return run_anywhere(context, inputs, answers, options, output);
  const std::unique_ptr<PoolExperiment> experiment =
      !options.checkpoint.empty() && inputs.table.features.cols() == 2 &&
              learning.goal != GoalKind::kRegress
          ? std::make_unique<PicturedExperiment>(inputs, answers, context.runtime())
          : std::make_unique<PoolExperiment>(inputs, answers, context.runtime());
  std::vector<std::size_t> shown = shown_columns(inputs.table, asked);
  const std::unique_ptr<Oracle> oracle = make_oracle(context, answers, inputs, shown);
  if (interactive) shown.clear();  // The prompt shows them.

  const HistoryColumns columns(experiment->identity());
  output.csv() << "step";
  output.row_headings(inputs.table)
      .headings(columns.headings({"label", "risk", "accuracy", "saving"}));
  for (const std::size_t i : shown)
    output.csv() << history_heading(inputs.table.kept_names[i], columns);
  output.csv().end_row();
  const auto write = [&](const Entry& entry, CsvWriter& csv) {
    const Index row = entry.query.rows[0];
    output.row_cells(inputs.table, row) << (inputs.has_classes() ? entry.label : "") << entry.risk
                                        << entry.accuracy << entry.saving;
    columns.write(entry, csv);
    for (const std::size_t i : shown) csv << inputs.table.kept_cell(row, i);
  };
  // A typed answer may yet be undone, so that history is printed at the end.
  const RunSummary summary =
      run_and_print(context, *experiment, *oracle, options, output, write, interactive);
  if (written) {
    if (inputs.table.decimal_commas)
      written->csv() = CsvWriter(';');  // Its decimal commas stay readable.
    write_kept(inputs.table, final_labels(inputs, answers.replay(), summary.history),
               written->csv());
    written->finish();
  }
  report_end(context, summary, options);
}

}  // namespace

Command run_command() {
  std::vector<OptionGroup> options = loop_options(answer_options(
      {{"replay", "", "hide the table's labels, and reveal each when it is asked for"},
       {"interactive", "", "ask at the terminal, starting from the table's labels"},
       {"on-crash", "HOW",
        "when a query's calls fail: avoid (default) similar queries, or count it as positive"},
       {"target-share-error", "E",
        "stop once the share of positives is known to this relative error"},
       {"write-table", "FILE", "at the end, write the table with the labels bought"}}));
  options.push_back({"Establishing a result",
                     {{"target-recall", "R",
                       "find positives, and stop once this share of them is provably found"},
                      {"audit-share", "S",
                       "spend this share of the labels on random rows that measure the model"},
                      {"target-cost", "C",
                       "stop once an audit (default --audit-share 0.3) shows at most this cost"},
                      confidence_option()}});
  options.insert(options.end(), {number_options(), choice_options(), anywhere_options(),
                                 table_options(), model_options(), strategy_options()});
  return {
      "run",
      "POOL --budget N --checkpoint F.h5 --oracle COMMAND|--interactive|--replay",
      "run the whole loop, with a checkpoint that keeps every label bought",
      "Prints the whole history. risk is the mean expected cost over the unlabelled rows after\n"
      "each label, saving is what the label was expected to take off it, and accuracy is measured\n"
      "on the labels that --replay still hides. The same command resumes a run that was stopped;\n"
      "a larger budget extends it. A solver that writes files runs side by side with\n"
      "--oracle ./solve.sh --parallel-oracles 4 --isolate-calls.\n\n" +
          describe_strategies(),
      "mpirun -np 2 prospect run data/ionosphere.csv --replay --budget 40 --checkpoint run.h5",
      options,
      execute_run,
      Stop::kSoon};
}

}  // namespace prospect
