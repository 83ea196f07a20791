#include "campaign/run.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/values.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Prints each label once, as it arrives, and shows how far the run is.
class HistoryPrinter {
 public:
  HistoryPrinter(const Table& table, Index budget, Output& output, Console& console)
      : table_(table), budget_(budget), output_(output), console_(console) {}

  void operator()(const History& history) {
    if (!std::exchange(started_, true)) {
      output_.csv() << "step";
      (output_.row_headings(table_) << "label"
                                    << "risk"
                                    << "accuracy")
          .end_row();
    }
    Index step = 0;
    std::string detail;
    for (const Entry& entry : history) {
      if (entry.state != Entry::State::kLabelled || ++step <= printed_) continue;
      output_.csv() << step;
      (output_.row_cells(table_, entry.query.rows[0])
       << entry.label << entry.risk << entry.accuracy)
          .end_row();
      detail = fmt::format("risk {:.4f}", entry.risk);
      if (!std::isnan(entry.accuracy)) detail += fmt::format(", accuracy {:.3f}", entry.accuracy);
    }
    printed_ = step;
    console_.clear();
    output_.flush();
    console_.progress("labels", step, std::max(step, budget_), detail, true);
  }

 private:
  const Table& table_;
  Index budget_;
  Output& output_;
  Console& console_;
  bool started_ = false;
  Index printed_ = 0;
};

void execute_run(const Context& context) {
  const Arguments& arguments = context.arguments;
  const RunOptions options{whole_number("budget", arguments.required("budget"), 0),
                           arguments.required("checkpoint")};
  if (!arguments.flag("replay")) {
    throw InputError("run needs a source of labels; give --replay to reveal the table's own");
  }
  check_destination(arguments, "checkpoint");
  Output output(arguments);
  const Inputs inputs = read_inputs(context);

  context.dispatcher.set_progress({});  // The run's own bar counts labels.
  const RunEnd end =
      run(inputs, replay_oracle(inputs), options, context.dispatcher, context.console.notes(),
          HistoryPrinter(inputs.table, options.budget, output, context.console));
  output.finish();
  if (end == RunEnd::kPoolExhausted) {
    context.console.note("the pool is exhausted: no row is left that can be labelled");
  }
}

}  // namespace

Command run_command() {
  return {
      "run",
      "POOL --replay --budget N --checkpoint F.h5",
      "run the whole loop, with a checkpoint after every label",
      "Prints the whole history. risk is the mean expected cost over the unlabelled rows after\n"
      "each label, and accuracy is measured on those of them whose label is still hidden. The\n"
      "same command resumes a run that was stopped; a larger budget extends it.\n\n" +
          describe_strategies(),
      "mpirun -np 2 prospect run data/ionosphere.csv --replay --budget 40 --checkpoint run.h5",
      {{"Options",
        {{"budget", "N", "how many labels to buy in all"},
         {"checkpoint", "FILE", "the HDF5 file that keeps the run"},
         {"replay", "", "hide the table's labels, and reveal each when it is asked for"}}},
       table_options(),
       model_options(),
       strategy_options()},
      execute_run};
}

}  // namespace prospect
