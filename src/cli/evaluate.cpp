#include <fmt/format.h>

#include <filesystem>

#include "base/option_values.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "cli/model_source.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "model/repeats.hpp"
#include "report/report.hpp"
#include "table/row_check.hpp"

namespace prospect {
namespace {

void require_classes(bool has_classes) {
  if (!has_classes)
    throw InputError(
        "evaluate measures a classifier, and this model has no classes; fit it with a --threshold");
}

/// Reads the cells as the model's classes. Where its answers are numbers, they may be either.
std::vector<Label> true_labels(const Context& context, const SavedModel& model, LabelCells cells,
                               bool decimal_commas) {
  Sources sources{.pool = "",
                  .columns = read_columns(context.arguments),
                  .skip_labels = context.arguments.all("skip-label")};
  if (model.numbers)
    sources.numbers = {.numbers = *model.numbers, .numerals = NumberOptions::Numerals::kEither};
  return read_labels_like(std::move(cells), model.classes, sources, decimal_commas,
                          context.console.notes())
      .first;
}

void write_metrics(const Context& context, const SavedModel& model, const Audit& audit,
                   Output& output) {
  const Arguments& arguments = context.arguments;
  const double confidence = read_confidence(arguments);
  const double width = positive_number("width", arguments.text("width").value_or("0.1"));
  if (width < 1e-4) throw InputError(fmt::format("--width is {}; give 0.0001 or more", width));
  CsvWriter& csv = output.csv();
  csv.headings({"metric", "value", "low", "high", "rows", "expected", "more_labels"}).end_row();
  for (const AuditMetric& metric : audit_metrics(model.classes.names, model.fitted.costs)) {
    const auto [value, low, high, rows] = metric.of(audit.confusion, 1 - confidence);
    const double expected = metric.of(audit.expected, 1 - confidence).value;
    const double more = metric.more_rows(audit.confusion, 1 - confidence, width * metric.range);
    csv << metric.name << value << low << high << static_cast<Index>(rows) << expected
        << (std::isnan(more) ? "" : fmt::format("{:.0f}", more));
    csv.end_row();
    if (metric.name != "cost") continue;
    context.console.note(
        fmt::format("on {} rows the cost is {:.3g} a row ({:g}%: {:.3g} to {:.3g}); the model's "
                    "own risk there is {:.3g}",
                    rows, value, 100 * confidence, low, high, expected));
  }
  if (const auto path = arguments.text("report")) {
    write_file(*path,
               {page("Evaluation of a model of " + model.pool.name,
                     audit_section(audit, model.classes.names, model.fitted.costs, confidence))});
  }
  output.finish();
}

/// Throws InputError if more labelled rows equal a fitted one than the pool's own repeats explain.
void require_unfitted(const SavedModel& model, const Table& table, const std::vector<Label>& labels,
                      const Notes& notes) {
  const Rows repeated =
      repeated_rows(model.fitted.scaling->apply(table.features(rows_of(labels), kAll)),
                    model.fitted.examples().inputs);
  const Estimate share = binomial_share(static_cast<double>(repeated.size()),
                                        static_cast<double>(labels.size()), 0.002);
  if (repeated.empty()) return;
  if (share.low <= model.repeats) {
    return notes(
        fmt::format("{}: {} rows equal a fitted one, and count as other samples, as the pool's own "
                    "rows repeat about as often",
                    table.name, repeated.size()));
  }
  throw InputError(
      fmt::format("{}: the model was fitted to this row, and to {} of the table's {} labelled rows "
                  "in all, so it would look better than "
                  "it is; take them out, or if they are other samples with the same features, give "
                  "--allow-repeats",
                  table.place(labels[repeated[0]].row), repeated.size(), labels.size()));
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
  require_classes(model.has_classes());
  const Notes notes = context.console.notes();
  Table table = read_table_like(path, model.pool, columns_for_model(model, arguments), notes);
  const std::vector<Label> labels =
      true_labels(context, model, labels_of(table), table.decimal_commas);
  if (labels.empty())
    throw InputError(fmt::format("{} has no labels to measure against; give it the column {}",
                                 table.name, quote(model.pool.label_name)));
  if (const Index left = table.rows() - std::ssize(labels); left > 0)
    notes(fmt::format("{}: {} rows have no label, and are left out", table.name, left));
  if (!arguments.flag("allow-repeats")) require_unfitted(model, table, labels, notes);
  write_metrics(context, model, Audit::of(predict_table(model, table, notes), labels), output);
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
    csv << (lowercase(name) == "label" ? "pool_" + name : shown_heading(name));
  csv.end_row();
  // A further audit, from fewer rows, must not fall on the neighbours of the first.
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
  write_metrics(context, model, Audit::of(learner.predict(), labels), output);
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
        {{"at", "FILE", "a labelled table"},
         {"audit", "FILE", "a random sample of the pool, with its labels; repeatable", true},
         {"audit-size", "N", "how many rows a new audit has (default 200)"},
         {"allow-repeats", "", "rows of --at that equal a fitted one are other samples"},
         confidence_option(),
         {"width", "W",
          "of the interval that is wanted (default 0.1); for the cost, times the greatest"},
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
