#include "campaign/run.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/interactive.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/values.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Writes each label once, however often it is shown the history.
class HistoryPrinter {
 public:
  HistoryPrinter(const Table& table, Output& output) : table_(table), output_(output) {
    output_.csv() << "step";
    (output_.row_headings(table_) << "label"
                                  << "risk"
                                  << "accuracy"
                                  << "saving")
        .end_row();
  }

  /// Returns the last new label's figures, as text.
  std::string print(const History& history) {
    Index step = 0;
    std::string detail;
    for (const Entry& entry : history) {
      if (entry.state != Entry::State::kLabelled || ++step <= printed_) continue;
      output_.csv() << step;
      (output_.row_cells(table_, entry.query.rows[0])
       << entry.label << entry.risk << entry.accuracy << entry.saving)
          .end_row();
      detail = fmt::format("risk {:.4f}", entry.risk);
      if (!std::isnan(entry.accuracy)) detail += fmt::format(", accuracy {:.3f}", entry.accuracy);
    }
    printed_ = step;
    output_.flush();
    return detail;
  }

 private:
  const Table& table_;
  Output& output_;
  Index printed_ = 0;
};

RunOptions read_run_options(const Arguments& arguments) {
  const auto positive = [&](const std::string& name) {
    const auto text = arguments.text(name);
    return text ? std::optional(positive_number(name, *text)) : std::nullopt;
  };
  StoppingRules rules{positive("label-cost"), positive("population"), positive("target-risk")};
  rules.patience = arguments.count("patience", 1).value_or(rules.patience);
  const bool ends_itself = rules.label_cost || rules.target_risk || arguments.flag("interactive");
  const Index budget =
      ends_itself ? arguments.count("budget", 0).value_or(std::numeric_limits<Index>::max())
                  : whole_number("budget", arguments.required("budget"), 0);
  return {budget, arguments.required("checkpoint"), rules};
}

std::string explain(RunSummary::End end, const StoppingRules& rules) {
  using enum RunSummary::End;
  switch (end) {
    case kPoolExhausted:
      return "the pool is exhausted: no row is left that can be labelled";
    case kNotWorthALabel:
      return fmt::format(
          "stopped: {} labels running were expected to save less than --label-cost {}, counted "
          "over {}",
          rules.patience, *rules.label_cost,
          rules.population ? fmt::format("{} rows", *rules.population) : "the targets");
    case kRiskReached:
      return fmt::format(
          "stopped: the model's risk has been at most --target-risk {} for {} labels",
          *rules.target_risk, rules.patience);
    case kQuit:
      return "every answer is saved; the same command goes on from here";
    default:
      return {};
  }
}

/// The labels known at the end: with --replay, only those bought.
std::vector<std::string> final_labels(const Inputs& inputs, const Oracle& oracle,
                                      const History& history) {
  std::vector<std::string> labels = inputs.table.labels;
  for (const Observation& hidden : oracle.truth) labels[hidden.row].clear();
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kLabelled) labels[entry.query.rows[0]] = entry.label;
  }
  return labels;
}

void execute_run(const Context& context) {
  const Arguments& arguments = context.arguments;
  Console& console = context.console;
  const RunOptions options = read_run_options(arguments);
  const bool interactive = arguments.flag("interactive");
  if (interactive == arguments.flag("replay")) {
    throw InputError(
        "run needs one source of labels; give --interactive to type them, or --replay to reveal "
        "the table's own");
  }
  check_destination(arguments, "checkpoint");
  Output output(arguments);
  std::optional<Output> written;
  if (arguments.text("write-table")) written.emplace(arguments, "write-table");
  Sources sources = read_sources(arguments);
  sources.columns.keep_all =
      sources.columns.keep_all || written || (interactive && sources.columns.keep.empty());
  sources.fingerprinted = true;
  const Inputs inputs =
      load_inputs(sources, read_options(arguments), context.dispatcher, console.notes());
  const Oracle oracle =
      interactive ? interactive_oracle(inputs, sources, console) : replay_oracle(inputs);

  HistoryPrinter printer(inputs.table, output);
  const Index total = std::min(options.budget, inputs.table.rows());
  const auto observe = [&](const History& history) {
    if (interactive) return;  // An answer may yet be undone, so the history is printed at the end.
    console.clear();
    const std::string detail = printer.print(history);
    const Index done = count(history, Entry::State::kLabelled);
    console.progress("labels", done, std::max(done, total), detail, true);
  };
  if (!interactive) context.dispatcher.set_progress({});  // The run's own bar counts labels.
  const auto [end, history] =
      run(inputs, oracle, options, context.dispatcher, console.notes(), observe);
  console.clear();
  printer.print(history);
  output.finish();
  if (written) {
    if (inputs.table.delimiter == ';')
      written->csv() = CsvWriter(';');  // Its decimal commas stay readable.
    write_kept(inputs.table, final_labels(inputs, oracle, history), sources.columns,
               written->csv());
    written->finish();
  }
  if (const std::string reason = explain(end, options.stopping); !reason.empty())
    console.note(reason);
}

}  // namespace

Command run_command() {
  return {
      "run",
      "POOL --budget N --checkpoint F.h5 --replay|--interactive",
      "run the whole loop, with a checkpoint after every label",
      "Prints the whole history. risk is the mean expected cost over the unlabelled rows after\n"
      "each label, saving is what the label was expected to take off it, and accuracy is measured\n"
      "on the labels that --replay still hides. The same command resumes a run that was stopped;\n"
      "a larger budget extends it.\n\n" +
          describe_strategies(),
      "mpirun -np 2 prospect run data/ionosphere.csv --replay --budget 40 --checkpoint run.h5",
      {{"Options",
        {{"budget", "N", "how many labels to buy in all"},
         {"checkpoint", "FILE", "the HDF5 file that keeps the run"},
         {"replay", "", "hide the table's labels, and reveal each when it is asked for"},
         {"interactive", "", "ask at the terminal, starting from the table's labels"},
         {"write-table", "FILE", "at the end, write the table with the labels bought"}}},
       {"Stopping early",
        {{"label-cost", "C",
          "stop once a label is expected to save less than this, in the costs' units"},
         {"population", "N", "the rows that the saving is counted over (default: the targets)"},
         {"target-risk", "R", "stop once the model expects at most this cost for a row"},
         {"patience", "K", "for how many labels running a rule must hold (default 5)"}}},
       choice_options(),
       table_options(),
       model_options(),
       strategy_options()},
      execute_run};
}

}  // namespace prospect
