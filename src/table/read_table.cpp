// From a file to a Table: which column is what.
#include <fmt/core.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/arrays.hpp"
#include "table/classes.hpp"
#include "table/encoder.hpp"
#include "table/survey.hpp"

namespace prospect {
namespace {

struct Roles {
  std::optional<Index> label;
  std::optional<Index> id;
  Rows kept;
};

bool is_summary(std::string_view cell) {
  const std::string word = lowercase(cell);
  return word.ends_with("total") || word == "totals" || word == "sum" || word == "mean" ||
         word == "average";
}

/// Missing numbers are still NaN.
Table read_rows(CsvReader& csv, RowEncoder encode, const Roles& roles, const Notes& notes) {
  const Index most = csv.most_rows();
  require_room(static_cast<double>(most - 1), static_cast<double>(encode.width()), csv.name());
  Table table;
  table.name = csv.name();
  table.columns = encode.columns();
  table.features.resize(most, encode.width());
  table.labels.reserve(most);
  for (const Index column : roles.kept) table.kept_names.push_back(csv.header()[column]);
  std::string first_cell;
  while (csv.next()) {
    encode(table.features.data() + table.rows() * encode.width());
    table.labels.emplace_back(roles.label ? csv.cell(*roles.label) : "");
    if (roles.id) table.ids.emplace_back(csv.cell(*roles.id));
    table.lines.push_back(csv.line());
    for (const Index column : roles.kept) table.kept.add(csv.cell(column));
    first_cell = csv.cell(roles.id.value_or(0));
  }
  table.features.conservativeResize(table.rows(), encode.width());
  table.decimal_commas = csv.has_decimal_commas();

  encode.note_strangers(notes);
  if (is_summary(first_cell)) {
    notes(
        fmt::format("{}: {} is read as a sample; if it is a summary of the others, remove the row",
                    table.place(table.rows() - 1), quote(first_cell)));
  }
  if (const auto line = csv.first_hollow_line(); line && *line < table.lines.back()) {
    notes(
        fmt::format("{}:{}: rows of empty cells are not counted in `row`; find a row by its `line`",
                    table.name, *line));
  }
  return table;
}

/// Numbers may name the features (wavelengths, say) if some other column is known by its name.
bool header_is_a_row(const CsvReader& csv, const TableOptions& options) {
  if (csv.find(options.label_column.value_or("label")) ||
      (options.id_column && csv.find(*options.id_column)))
    return false;
  std::vector<std::string> names = csv.header();
  std::erase(names, "");
  bool as_pandas = names.size() > 2;  // 0, 1, 2 and so on.
  for (std::size_t i = 0; i < names.size(); ++i)
    as_pandas = as_pandas && names[i] == std::to_string(i);
  return !as_pandas && 2 * std::ranges::count_if(names, is_numeral) >= std::ssize(names);
}

/// Whether the last column has gaps, as labels do and features seldom.
bool ends_in_labels(CsvReader& csv) {
  Index gaps = 0;
  Index rows = 0;
  for (; csv.next(); ++rows) gaps += is_missing(csv.cell(std::ssize(csv.header()) - 1)) ? 1 : 0;
  csv.rewind();
  return 2 * gaps >= rows && gaps < rows;
}

std::optional<Index> find_label(const CsvReader& csv, const TableOptions& options) {
  if (options.label_column) return csv.find(*options.label_column);
  const std::optional<Index> named = csv.find("label");
  return named ? named : csv.declared().label;
}

/// Also settles whether the first line is a header.
std::optional<Index> settle_label(CsvReader& csv, const TableOptions& options, const Notes& notes) {
  if (options.no_header || header_is_a_row(csv, options)) {
    const std::string place = csv.place();
    csv.drop_header();
    const bool named = options.label_column && csv.find(*options.label_column);
    const bool evident = !named && ends_in_labels(csv);
    if (!options.no_header && !named && !evident) {
      throw InputError(place +
                       ": the first line holds numbers, not names; add a header line with a column "
                       "'label', or give --no-header if the labels are in the last column");
    }
    const bool last = !options.label_column && (evident || !options.labels_elsewhere);
    notes(fmt::format("{} is read with no header: its columns are x1 to x{}{}", csv.name(),
                      csv.header().size(), last ? ", and the last holds the labels" : ""));
    if (last) return std::ssize(csv.header()) - 1;
  }
  if (options.label_column && !options.labels_elsewhere)
    return csv.require(*options.label_column, "--label-column");
  return find_label(csv, options);
}

}  // namespace

Table read_table(const std::string& path, const TableOptions& options, const Notes& notes) {
  if (is_array_file(path)) {
    Table table = read_array_table(path, options, notes);
    learn_fills(table);
    fill_gaps(table.columns, table.features, table.name, notes);
    return table;
  }
  CsvReader csv(path);
  return read_table(csv, options, notes);
}

Table read_table(CsvReader& csv, const TableOptions& options, const Notes& notes) {
  if (csv.has_title())
    notes(csv.place() + " is taken as the header, and what stands above it as a title");
  Roles roles{settle_label(csv, options, notes), {}, {}};
  for (const std::string& name : options.keep) roles.kept.push_back(csv.require(name, "--show"));
  if (options.keep_all) roles.kept = consecutive(std::ssize(csv.header()));
  if (options.id_column) roles.id = csv.require(*options.id_column, "--id-column");
  Rows others = {roles.label.value_or(-1), roles.id.value_or(-1)};
  for (const std::string& name : options.ignore) others.push_back(csv.require(name, "--ignore"));
  csv.require_rows();

  Rows at = without(consecutive(std::ssize(csv.header())), others);
  std::vector<Column> columns = survey(csv, at, options, notes);
  if (columns.empty() && !options.features_optional) {
    throw InputError(fmt::format(
        "{} has no feature column: it has only {}. Separate the columns by commas, semicolons, "
        "tabs or spaces; --use keeps one that looks like an identifier",
        csv.name(), quote_all(csv.header())));
  }
  Table table = read_rows(csv, {csv, std::move(columns), at, options.impute}, roles, notes);
  table.label_name =
      roles.label ? csv.header()[*roles.label] : options.label_column.value_or("label");
  learn_fills(table);
  fill_gaps(table.columns, table.features, table.name, notes);
  if (!roles.label && !options.labels_elsewhere) {
    notes(
        fmt::format("{} has no column 'label', so no row is labelled; if the labels are in "
                    "another column, name it with --label-column",
                    csv.name()));
  }
  return table;
}

Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options,
                      const Notes& notes) {
  const Index wanted = std::ssize(pool.feature_names());
  const auto completed = [&](Table other) {
    if (other.features.cols() != wanted) {
      throw InputError(
          fmt::format("{} has {} features, but {} has {}; give the same features in the same order",
                      other.name, other.features.cols(), pool.name, wanted));
    }
    fill_gaps(pool.columns, other.features, other.name, notes);
    return other;
  };
  const Notes silent = [](const std::string&) {};
  TableOptions plain;
  plain.impute = options.impute;
  if (is_array_file(path)) {
    // It may have just the features, or all the columns that the pool had.
    Table other = read_array_table(path, plain, silent);
    return completed(other.features.cols() > wanted && pool.is_array
                         ? read_array_table(path, options, silent)
                         : std::move(other));
  }

  CsvReader csv(path);
  const auto has_the_names = [&] {
    return std::ranges::all_of(pool.columns,
                               [&](const Column& one) { return csv.find(one.name).has_value(); });
  };
  if (!has_the_names() && pool.columns[0].name.starts_with('x') && header_is_a_row(csv, options))
    csv.drop_header();
  if (pool.is_array && !has_the_names() && !csv.declared().sparse)
    return completed(read_table(csv, plain, silent));
  csv.require_rows();
  const Roles roles{
      csv.find(pool.label_name) ? csv.find(pool.label_name) : find_label(csv, options),
      options.id_column ? csv.find(*options.id_column) : std::nullopt,
      {}};
  Table other = read_rows(csv, {csv, pool, options.impute}, roles, notes);
  other.label_name = pool.label_name;
  return completed(std::move(other));
}

}  // namespace prospect
