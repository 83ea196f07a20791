// From cells to a Table: which column is what, and which cells are numbers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/arrays.hpp"
#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {
namespace {

struct Columns {
  Rows features;
  std::optional<Index> label;
  std::optional<Index> id;
  Rows kept;
  Rows widths;  ///< Of the features; if empty, the first row shows them.
};

/// Reads feature cells. Decimal commas are taken in a file of semicolons, but not beside points.
class NumberReader {
 public:
  explicit NumberReader(const CsvReader& csv) : csv_(csv) {}

  double operator()(Index column) {
    const std::string_view cell = csv_.cell(column);
    const auto value = csv_.delimiter() == ';' ? with_either_mark(column) : parse_number(cell);
    if (value && std::abs(*value) <= 1e100) return *value;
    if (cell.empty()) refuse(column, "fill it in, remove the row, or");
    if (value) refuse(column, "features must be finite and at most 1e100 in size; correct it, or");
    if (csv_.header().size() == 1)
      refuse(column, "separate the columns by commas, semicolons or tabs, or");
    refuse(column, "features must be numbers; correct it, or");
  }

 private:
  std::optional<double> with_either_mark(Index column) {
    std::string cell(csv_.cell(column));
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string::npos) return parse_number(cell);
    const char mark = std::exchange(cell[at], '.');
    const auto value = parse_number(cell);
    if (value && std::exchange(mark_, mark) == (mark == '.' ? ',' : '.')) {
      refuse(column,
             "earlier numbers have the other decimal mark; use one mark and no thousands "
             "separators, or");
    }
    return value;
  }

  [[noreturn]] void refuse(Index column, std::string_view advice) const {
    const std::string_view cell = csv_.cell(column);
    throw InputError(fmt::format("{}: column {} is {}; {} leave the column out with --ignore",
                                 csv_.place(), quote(csv_.header()[column]),
                                 cell.empty() ? "empty" : quote(cell), advice));
  }

  const CsvReader& csv_;
  char mark_ = '\0';
};

Index width_of(std::string_view cell) {
  constexpr Index kShortestBitString = 32;  // No number is written so.
  const bool bits = std::ssize(cell) >= kShortestBitString &&
                    cell.find_first_not_of("01") == std::string_view::npos;
  return bits ? std::ssize(cell) : 1;
}

void read_bits(const CsvReader& csv, Index column, Index width, double* out) {
  const std::string_view cell = csv.cell(column);
  if (width_of(cell) != width) {
    throw InputError(fmt::format(
        "{}: column {} is {}, of {} characters; it needs {} zeros and ones, stored as text",
        csv.place(), quote(csv.header()[column]), quote(cell), cell.size(), width));
  }
  for (const char bit : cell) *out++ = bit - '0';
}

Table read_rows(CsvReader& csv, const Columns& columns) {
  if (!csv.next())
    throw InputError(fmt::format("{} has a header but no rows; add the rows below it", csv.name()));
  Table table;
  table.name = csv.name();
  table.delimiter = csv.delimiter();
  table.feature_widths = columns.widths;
  for (const Index column : columns.features) {
    table.feature_names.push_back(csv.header()[column]);
    if (columns.widths.empty()) table.feature_widths.push_back(width_of(csv.cell(column)));
  }
  for (const Index column : columns.kept) table.kept_names.push_back(csv.header()[column]);

  const Rows& widths = table.feature_widths;
  const Index total = std::reduce(widths.begin(), widths.end());
  NumberReader number(csv);
  Index rows = 0;
  do {
    if (rows == table.features.rows()) table.features.conservativeResize(2 * rows + 16, total);
    double* out = &table.features(rows++, 0);
    for (std::size_t i = 0; i < widths.size(); out += widths[i++]) {
      if (widths[i] == 1) {
        *out = number(columns.features[i]);
      } else {
        read_bits(csv, columns.features[i], widths[i], out);
      }
    }
    table.labels.emplace_back(columns.label ? csv.cell(*columns.label) : "");
    if (columns.id) table.ids.emplace_back(csv.cell(*columns.id));
    table.lines.push_back(csv.line());
    for (const Index column : columns.kept) table.kept.add(csv.cell(column));
  } while (csv.next());
  table.features.conservativeResize(rows, total);
  return table;
}

void check_header(const CsvReader& csv, const Columns& columns) {
  const auto is_number = [&](Index column) {
    std::string name = csv.header()[column];
    std::ranges::replace(name, ',', '.');
    return parse_number(name).has_value();
  };
  if (columns.features.empty()) {
    throw InputError(fmt::format(
        "{} has no feature column; it needs at least one column of numbers", csv.name()));
  }
  // Numbers may name the features (wavelengths, say) if some other column is known by its name.
  const auto numbers = std::ranges::count_if(columns.features, is_number);
  if (!columns.label && !columns.id && 2 * numbers > std::ssize(columns.features)) {
    throw InputError(fmt::format(
        "{}: the first line holds numbers, not names; add a header line, with a column 'label'",
        csv.place()));
  }
}

/// What was read one way and may have been meant another.
void note_doubts(const CsvReader& csv, const Table& table, const Notes& notes) {
  const std::string last = table.ids.empty() ? "" : lowercase(table.ids.back());
  if (last.ends_with("total") || last == "totals" || last == "sum" || last == "mean" ||
      last == "average") {
    notes(
        fmt::format("{}: {} is read as a sample; if it is a summary of the others, remove the row",
                    table.place(table.rows() - 1), quote(table.ids.back())));
  }
  for (const std::string& name : table.feature_names) {
    if (lowercase(name) != "id") continue;
    notes(
        fmt::format("{}: column {} is used as a feature; if it names the rows, give --id-column {}",
                    table.name, quote(name), name));
  }
  if (const auto line = csv.first_hollow_line(); line && *line < table.lines.back()) {
    notes(
        fmt::format("{}:{}: rows of empty cells are not counted in `row`; find a row by its `line`",
                    table.name, *line));
  }
}

}  // namespace

Table read_table(const std::string& path, const TableOptions& options, const Notes& notes) {
  if (is_array_file(path)) return read_array_table(path, options, notes);
  CsvReader csv(path);
  Columns columns;
  columns.label = options.label_column && !options.labels_elsewhere
                      ? csv.require(*options.label_column, "--label-column")
                      : csv.find(options.label_column.value_or("label"));
  for (const std::string& name : options.keep) columns.kept.push_back(csv.require(name, "--show"));
  if (options.keep_all) columns.kept = consecutive(std::ssize(csv.header()));
  if (options.id_column) columns.id = csv.require(*options.id_column, "--id-column");
  Rows ignored;
  for (const std::string& name : options.ignore) {
    ignored.push_back(csv.require(name, "--ignore"));
  }
  for (Index column = 0; column < std::ssize(csv.header()); ++column) {
    if (column == columns.label || column == columns.id ||
        std::ranges::count(ignored, column) > 0) {
      continue;
    }
    const std::string& name = csv.header()[column];
    if (name.empty() || name == "Unnamed: 0") {  // As R and pandas save their row numbers.
      notes(fmt::format("{}: column {} has no name and is left out; name it to use it as a feature",
                        csv.name(), column + 1));
    } else {
      columns.features.push_back(column);
    }
  }
  check_header(csv, columns);
  Table table = read_rows(csv, columns);
  note_doubts(csv, table, notes);
  if (!columns.label && !options.labels_elsewhere) {
    notes(
        fmt::format("{} has no column 'label', so no row is labelled; if the labels are in "
                    "another column, name it with --label-column",
                    csv.name()));
  }
  return table;
}

Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options) {
  const Index wanted = std::reduce(pool.feature_widths.begin(), pool.feature_widths.end());
  const auto in_order = [&](Table other) {
    if (other.features.cols() == wanted) return other;
    throw InputError(
        fmt::format("{} has {} features, but {} has {}; give the same features in the same order",
                    other.name, other.features.cols(), pool.name, wanted));
  };
  const Notes silent = [](const std::string&) {};
  if (is_array_file(
          path)) {  // It may have just the features, or all the columns that the pool had.
    Table other = read_table(path, {}, silent);
    return in_order(other.features.cols() > wanted && pool.lines.empty()
                        ? read_table(path, options, silent)
                        : std::move(other));
  }
  CsvReader csv(path);
  if (pool.lines.empty() && !std::ranges::all_of(pool.feature_names, [&](const std::string& name) {
        return csv.find(name).has_value();
      })) {
    return in_order(read_table(path, {}, silent));
  }
  Columns columns;
  for (const std::string& name : pool.feature_names) {
    columns.features.push_back(csv.require(name, "a feature of " + pool.name));
    if (std::ranges::count(pool.feature_names, name) > 1) {
      throw InputError(fmt::format("{}: several columns are named {}; give each its own name",
                                   pool.name, quote(name)));
    }
  }
  columns.widths = pool.feature_widths;
  columns.label = csv.find(options.label_column.value_or("label"));
  if (options.id_column) columns.id = csv.find(*options.id_column);
  return read_rows(csv, columns);
}

}  // namespace prospect
