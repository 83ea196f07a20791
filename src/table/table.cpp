#include "table/table.hpp"

#include <fmt/core.h>

#include <bit>
#include <boost/crc.hpp>

#include "core/text.hpp"
#include "table/layout.hpp"

namespace prospect {
namespace {

/// CRC-64/XZ.
using Crc = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true>;

void add_word(Crc& crc, std::uint64_t word) {
  for (unsigned shift = 0; shift < 64; shift += 8) {
    crc.process_byte(static_cast<unsigned char>(word >> shift));
  }
}

}  // namespace

std::string Table::place(Index row) const {
  return lines.empty() ? fmt::format("{}, row {}", name, row)
                       : fmt::format("{}:{}", name, lines[row]);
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
      if (table.decimal_commas && is_numeral(cell)) std::ranges::replace(cell, ',', '.');
      csv.verbatim(cell);
    }
    csv.end_row();
  }
  return csv.take();
}

std::string fingerprint(const MatrixView& values) {
  Crc crc;
  for (const double value : values.reshaped<Eigen::RowMajor>()) {
    add_word(crc, std::bit_cast<std::uint64_t>(value + 0.0));  // -0 becomes 0.
  }
  return fmt::format("{} x {}, crc64 {:016x}", values.rows(), values.cols(), crc.checksum());
}

std::string fingerprint(const Rows& numbers) {
  Crc crc;
  for (const Index number : numbers) add_word(crc, number);
  return numbers.empty() ? "" : fmt::format("{}, crc64 {:016x}", numbers.size(), crc.checksum());
}

}  // namespace prospect
