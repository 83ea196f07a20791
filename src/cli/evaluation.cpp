#include "cli/evaluation.hpp"

#include <fmt/format.h>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/model_source.hpp"
#include "cli/shared_options.hpp"
#include "model/repeats.hpp"

namespace prospect {
namespace {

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

}  // namespace

void require_classes(bool has_classes) {
  if (!has_classes)
    throw InputError(
        "evaluate measures a classifier, and this model has no classes; fit it with a --threshold");
}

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

Audit audit_table(const Context& context, const SavedModel& model, const std::string& path,
                  const std::optional<std::string>& label_file) {
  const Arguments& arguments = context.arguments;
  require_classes(model.has_classes());
  const Notes notes = context.console.notes();
  const TableOptions columns = columns_for_model(model, arguments);
  Table table = read_table_like(path, model.pool, columns, notes);
  const std::vector<Label> labels = true_labels(
      context, model,
      label_file ? read_label_file(*label_file, table, columns, notes) : labels_of(table),
      table.decimal_commas);
  if (labels.empty())
    throw InputError(fmt::format("{} has no labels to measure against; give it the column {}",
                                 table.name, quote(model.pool.label_name)));
  if (const Index left = table.rows() - std::ssize(labels); left > 0)
    notes(fmt::format("{}: {} rows have no label, and are left out", table.name, left));
  if (!arguments.flag("allow-repeats")) require_unfitted(model, table, labels, notes);
  return Audit::of(predict_table(model, table, notes), labels);
}

void write_metrics(const Arguments& arguments, const SavedModel& model, const Audit& audit,
                   CsvWriter& csv) {
  const double confidence = read_confidence(arguments);
  const double width = positive_number("width", arguments.text("width").value_or("0.1"));
  if (width < 1e-4) throw InputError(fmt::format("--width is {}; give 0.0001 or more", width));
  csv.headings({"metric", "value", "low", "high", "rows", "expected", "more_labels"}).end_row();
  for (const AuditMetric& metric : audit_metrics(model.classes.names, model.fitted.costs)) {
    const auto [value, low, high, rows] = metric.of(audit.confusion, 1 - confidence);
    const double expected = metric.of(audit.expected, 1 - confidence).value;
    const double more = metric.more_rows(audit.confusion, 1 - confidence, width * metric.range);
    csv << metric.name << value << low << high << static_cast<Index>(rows) << expected
        << (std::isnan(more) ? "" : fmt::format("{:.0f}", more));
    csv.end_row();
  }
}

}  // namespace prospect
