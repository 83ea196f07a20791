#include <fmt/format.h>

#include <filesystem>

#include "base/random.hpp"
#include "base/text.hpp"
#include "cli/evaluation.hpp"
#include "cli/model_source.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "report/report.hpp"
#include "table/row_check.hpp"

namespace prospect {
namespace {

void write_results(const Context& context, const SavedModel& model, const Audit& audit,
                   Output& output) {
  const Arguments& arguments = context.arguments;
  const double confidence = read_confidence(arguments);
  write_metrics(arguments, model, audit, output.csv());
  const auto cost = [&](const Matrix& table) {
    return mean_cost(table, model.fitted.costs, 1 - confidence);
  };
  const auto [value, low, high, rows] = cost(audit.confusion);
  context.console.note(
      fmt::format("on {} rows the cost is {:.3g} a row ({:g}%: {:.3g} to {:.3g}); the model's "
                  "own risk there is {:.3g}",
                  rows, value, 100 * confidence, low, high, cost(audit.expected).value));
  if (const auto path = arguments.text("report")) {
    write_file(*path,
               {page("Evaluation of a model of " + model.pool.name,
                     audit_section(audit, model.classes.names, model.fitted.costs, confidence))});
  }
  output.finish();
}

void evaluate_table(const Context& context, const std::string& path, Output& output) {
  const Arguments& arguments = context.arguments;
  const bool saved = arguments.text("model").has_value();
  const auto is_table = [&](const std::string& operand) { return same_file(operand, path); };
  if (!saved && std::ranges::any_of(arguments.operands(), is_table))
    throw InputError(
        "--at is the pool itself, whose rows the model was fitted to; give another table, or "
        "--audit");
  const SavedModel model = saved ? read_saved_model(context) : LabelledPool(context).take_model();
  write_results(context, model, audit_table(context, model, path), output);
}

/// Writes a uniform sample of `open` to the file, with an empty column for its labels.
void write_sample(const Context& context, const Table& pool, const Rows& open,
                  const std::string& path) {
  const Arguments& arguments = context.arguments;
  if (open.empty())
    throw InputError(
        pool.name + " has no unlabelled row left for an audit; measure on another table with --at");
  const Index size = std::min(arguments.count("audit-size", 1).value_or(200), std::ssize(open));
  Output file(path);
  CsvWriter& csv = file.row_headings(pool) << "label";
  for (const std::string& name : pool.kept_names)
    csv << (lowercase(name) == "label" ? prefixed_heading(name) : shown_heading(name));
  csv.end_row();
  // The seed depends on the number of open rows. Otherwise a further audit would draw the same
  // positions from a shorter list, and so pick the neighbours of the first audit's rows.
  const std::uint64_t seed = stream_seed(read_seed(arguments), "open rows", std::ssize(open));
  for (const Index row : draw_audit(open, size, seed)) {
    file.row_cells(pool, row) << "";
    for (std::size_t i = 0; i < pool.kept_names.size(); ++i) csv << pool.kept_cell(row, i);
    csv.end_row();
  }
  file.finish();
  context.console.note(
      fmt::format("{0} now lists {1} rows, drawn at random from the {2} unlabelled ones. Fill in "
                  "its column `label` from the top, "
                  "and repeat this command; meanwhile --exclude {0} keeps suggest and run off them",
                  printable(path), size, open.size()));
}

/// Draws the first --audit file that does not exist yet. If they all exist, it measures the model
/// on their labels.
void evaluate_audit(const Context& context, Output& output) {
  const Arguments& arguments = context.arguments;
  const Notes notes = context.console.notes();
  LabelledPool source(context);
  const Inputs& inputs = source.inputs();
  require_classes(inputs.has_classes());
  const Learner learner = source.take_learner();
  const Rows fitted = united(fitted_rows(learner), {});
  if (inputs.bounds || (fitted.empty() && !learner.answers().empty()))
    throw InputError(
        "--audit draws the rows of a pool, and this model was fitted to points; give --at");

  const TableOptions columns = read_columns(arguments);
  Rows listed;
  std::optional<std::string> to_draw;
  std::vector<LabelCells> files;
  for (const std::string& path : arguments.all("audit")) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
      to_draw = to_draw.value_or(path);
      continue;
    }
    listed = united(listed, read_row_list(path, inputs.table, columns));
    files.push_back(read_label_file(path, inputs.table, columns, notes));
  }
  if (to_draw)
    return write_sample(context, inputs.table, without(inputs.open_rows(), united(fitted, listed)),
                        *to_draw);

  note_unused(context, {"audit-size"},
              "on an audit that is drawn already; a further --audit enlarges it");
  if (learner.answers().empty())
    throw InputError(inputs.table.name +
                     " has no labels to fit a model to; give some with --labels");
  const SavedModel model = source.model_of(learner);
  std::vector<Label> labels;
  for (const LabelCells& file : files) {
    for (const LabelCells::Entry& entry : file.entries) {
      if (!std::ranges::binary_search(fitted, entry.row)) continue;
      throw InputError(
          fmt::format("{}: the model was fitted to row {}, so it would look better than it is; "
                      "take the audit's "
                      "labels out of POOL and --labels, or draw a new audit",
                      place_of(file.file, entry), entry.row));
    }
    std::ranges::copy(true_labels(context, model, file, inputs.table.decimal_commas),
                      std::back_inserter(labels));
  }
  if (labels.empty())
    throw InputError(files[0].file + " has no labels yet; fill in its column `label`");
  if (united(rows_of(labels), {}).size() < labels.size())
    throw InputError(
        "the audit labels some rows twice, which would narrow its intervals; keep one label for "
        "each");
  if (labels.size() < listed.size()) {
    notes(
        fmt::format("{} rows of the audit have no label; the intervals hold unless those were "
                    "passed over for being hard",
                    listed.size() - labels.size()));
  }
  write_results(context, model, Audit::of(learner.predict(), labels), output);
}

void execute_evaluate(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  check_destination(arguments, "report");
  const bool saved = arguments.text("model").has_value();
  std::optional<std::string> at = arguments.text("at");
  if (saved && !at && !arguments.text("audit")) at = arguments.operand("table, or --at");
  if (at.has_value() == arguments.text("audit").has_value() || (saved && !at)) {
    throw InputError(
        "evaluate needs rows that the model was not fitted to; give either --at and a labelled "
        "table, or "
        "POOL with --audit and the name of a file to draw");
  }
  if (at) return evaluate_table(context, *at, output);
  evaluate_audit(context, output);
}

}  // namespace

Command evaluate_command() {
  return {
      "evaluate",
      "POOL --at TABLE|--audit FILE",
      "measure the classifier on rows that it was not fitted to",
      "Prints accuracy, cost, precision and recall, and the last two for each class. low and high\n"
      "bound an exact interval, `expected` is what the model itself expects on those rows, and\n"
      "more_labels is how many more would narrow the interval to --width. An --audit file that "
      "does\n"
      "not exist yet is drawn from the unlabelled rows, for you to fill in.\n",
      "prospect evaluate pool.csv --labels answers.csv --audit audit.csv",
      {{"Options",
        {{"at", "FILE", "measure on this labelled table"},
         {"audit", "FILE", "a random sample of the pool, with its labels; repeatable", true},
         {"audit-size", "N", "how many rows a new audit has (default 200)"},
         {"allow-repeats", "", "accept rows of --at that equal a fitted row, as separate samples"},
         confidence_option(),
         {"width", "W",
          "the interval width that more_labels aims for (default 0.1); for the cost, as a share of "
          "the greatest cost"},
         {"report", "FILE", "also write a web page with a calibration plot and a confusion table"},
         checkpoint_option(),
         saved_model_option(),
         bounds_option()}},
       leave_out(number_options(), {"draws", "weight-column"}),
       leave_out(choice_options(), {"targets"}),
       table_options(),
       model_options()},
      execute_evaluate};
}

}  // namespace prospect
