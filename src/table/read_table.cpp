#include "table/read_table.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/arrays.hpp"
#include "table/encoder.hpp"
#include "table/gaps.hpp"
#include "table/header.hpp"
#include "table/infer_columns.hpp"

namespace prospect {
namespace {

/// Returns whether the cell names a summary row, such as a spreadsheet's "Total".
bool is_summary(std::string_view cell) {
  const std::string word = lowercase(cell);
  return word.ends_with("total") || word == "totals" || word == "sum" || word == "mean" ||
         word == "average";
}

}  // namespace

Table read_rows(CsvReader& csv, RowEncoder encode, const Roles& roles, const Notes& notes) {
  const Index most = csv.most_rows();
  require_room(static_cast<double>(most - 1), static_cast<double>(encode.width()), csv.name());
  Table table;
  table.name = csv.name();
  table.columns = encode.columns();
  table.features.resize(most, encode.width());
  table.labels.reserve(most);
  for (const Index column : roles.kept) table.kept_names.push_back(csv.header()[column]);
  for (const Index column : roles.others) table.other_names.push_back(csv.header()[column]);
  if (roles.label) table.declared_labels = declared_values(csv, *roles.label);
  table.reading = csv.reading();
  std::string first_cell;
  while (csv.next()) {
    encode(table.features.data() + table.rows() * encode.width());
    table.labels.emplace_back(roles.label ? csv.cell(*roles.label) : "");
    if (roles.id) table.ids.emplace_back(csv.cell(*roles.id));
    table.lines.push_back(csv.line());
    for (const Index column : roles.kept) table.kept.add(csv.cell(column));
    for (const Index column : roles.others) table.others.add(csv.cell(column));
    first_cell = csv.cell(roles.id.value_or(0));
  }
  table.features.conservativeResize(table.rows(), encode.width());
  table.decimal_commas = csv.has_decimal_commas();
  table.headerless_width = csv.is_headerless() ? std::ssize(csv.header()) : 0;

  encode.note_unknown_categories(notes);
  if (is_summary(first_cell)) {
    notes(
        fmt::format("{}: {} is read as a sample; if it is a summary of the others, remove the row",
                    table.place(table.rows() - 1), quote(first_cell)));
  }
  if (const auto line = csv.first_empty_row_line();
      line && !table.lines.empty() && *line < table.lines.back()) {
    notes(
        fmt::format("{}:{}: rows of empty cells are not counted in `row`; find a row by its `line`",
                    table.name, *line));
  }
  return table;
}

Table read_table(const std::string& path, const TableOptions& options, const Notes& notes) {
  if (is_array_file(path, options.reading)) {
    Table table = read_array_table(path, options, notes);
    table.reading = options.reading;
    learn_fills(table);
    fill_gaps(table.columns, table.features, table.name, notes);
    return table;
  }
  CsvReader csv(path, options.reading);
  return read_table(csv, options, notes);
}

Table read_with_gaps(CsvReader& csv, const TableOptions& options, const Notes& notes) {
  if (csv.has_title())
    notes(csv.place() + " is taken as the header, and what stands above it as a title");
  Roles roles{settle_label(csv, options, notes), {}};
  for (const std::string& name : options.keep)
    roles.kept.push_back(csv.require(name, options.keep_option));
  Rows others = {roles.label.value_or(-1)};
  if (options.weight_column) {
    const Index weights = csv.require(*options.weight_column, "--weight-column");
    roles.kept = united(roles.kept, {weights});
    others.push_back(weights);
  }
  if (options.keep_all) roles.kept = consecutive(std::ssize(csv.header()));
  if (options.id_column) roles.id = csv.require(*options.id_column, "--id-column");
  const auto is_id = [&](const std::string& name) { return csv.find(name) == roles.id; };
  if (roles.id && std::ranges::none_of(options.categorical, is_id)) others.push_back(*roles.id);
  for (const std::string& name : options.ignore) others.push_back(csv.require(name, "--ignore"));
  csv.require_rows();

  const Rows all = consecutive(std::ssize(csv.header()));
  Rows at = without(all, others);
  std::vector<Column> columns = infer_columns(csv, at, options, notes);
  if (columns.empty() && !options.features_optional) {
    throw InputError(fmt::format(
        "{} has no feature column: it has only {}. Separate the columns by commas, semicolons, "
        "tabs or spaces; --use keeps one that looks like an identifier",
        csv.name(), quote_all(csv.header())));
  }
  if (options.keep_others) roles.others = without(without(all, at), {roles.label.value_or(-1)});
  Table table;
  try {
    table = read_rows(csv, {csv, std::move(columns), at, options.impute}, roles, notes);
  } catch (const WordAmongNumbers&) {
    // Only the first rows were examined. A pass over all rows lists every such column.
    csv.rewind();
    infer_columns(
        csv, at, options, [](const std::string&) {}, RowsExamined::kAllRows);
    throw;
  }
  table.label_name =
      roles.label ? csv.header()[*roles.label] : options.label_column.value_or("label");
  if (!roles.label && !options.labels_elsewhere) {
    notes(
        fmt::format("{} has no column 'label', so no row is labelled; if the labels are in "
                    "another column, name it with --label-column",
                    csv.name()));
  }
  return table;
}

Table read_table(CsvReader& csv, const TableOptions& options, const Notes& notes) {
  Table table = read_with_gaps(csv, options, notes);
  learn_fills(table);
  fill_gaps(table.columns, table.features, table.name, notes);
  return table;
}

}  // namespace prospect
