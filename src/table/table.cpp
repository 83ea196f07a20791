#include "table/table.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "table/keys.hpp"

namespace prospect {

bool TableOptions::marks_unlabelled(std::string_view label) const {
  return !unlabelled.empty() && std::ranges::count(unlabelled, label_key(label), label_key) > 0;
}

std::string Table::place(Index row) const {
  return lines.empty() ? fmt::format("{}, row {}", name, first_row + row)
                       : fmt::format("{}:{}", name, lines[row]);
}

Index Table::width() const {
  Index sum = 0;
  for (const Column& column : columns) sum += column.width;
  return sum;
}

Table Table::without_rows() const {
  Table bare;
  bare.name = name;
  bare.columns = columns;
  bare.reading = reading;
  bare.label_name = label_name;
  bare.is_array = is_array;
  bare.headerless_width = headerless_width;
  return bare;
}

std::vector<std::string> Table::feature_names() const {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    for (Index i = 0; i < column.width; ++i) {
      names.push_back(column.width == 1 ? column.name
                      : column.kind == Column::Kind::kBits
                          ? fmt::format("{}[{}]", column.name, i)
                          : fmt::format("{}={}", column.name, column.levels[i]));
    }
  }
  return names;
}

void write_table(const Table& table, CsvWriter& out) {
  (out.headings(table.feature_names()) << "label").end_row();
  for (Index row = 0; row < table.rows(); ++row) {
    for (const double value : table.features.row(row)) out << value;
    (out << table.labels[row]).end_row();
  }
}

void write_kept(const Table& table, const std::vector<std::string>& labels, CsvWriter& out) {
  const std::string& heading = table.label_name;
  const auto& names = table.kept_names;
  auto found = std::ranges::find(names, heading);
  if (found == names.end()) found = std::ranges::find(names, lowercase(heading), lowercase);
  const auto column = static_cast<std::size_t>(found - names.begin());
  const auto write_row = [&](const auto& cell, std::string_view label) {
    for (std::size_t i = 0; i < std::max(names.size(), column + 1); ++i)
      out << (i == column ? label : cell(i));
    out.end_row();
  };
  write_row([&](std::size_t i) -> std::string_view { return names[i]; },
            found != names.end() ? *found : heading);
  for (Index row = 0; row < table.rows(); ++row)
    write_row([&](std::size_t i) { return table.kept_cell(row, i); }, labels[row]);
}

std::string rows_as_csv(const Table& table, const Rows& rows) {
  CsvWriter csv;
  for (const std::string& name : table.kept_names) csv.verbatim(name);
  csv.end_row();
  for (const Index row : rows) {
    for (std::size_t i = 0; i < table.kept_names.size(); ++i) {
      std::string cell(table.kept_cell(row, i));
      const auto column = std::ranges::find(table.columns, table.kept_names[i], &Column::name);
      const bool is_name = (column != table.columns.end() && !column->levels.empty()) ||
                           (!table.ids.empty() && cell == table.ids[row]);
      if (table.decimal_commas && is_numeral(cell) && !is_name)
        std::ranges::replace(cell, ',', '.');
      csv.verbatim(cell);
    }
    csv.end_row();
  }
  return csv.take();
}

}  // namespace prospect
