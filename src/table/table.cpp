#include "table/table.hpp"

#include <fmt/core.h>

#include <bit>
#include <boost/crc.hpp>

#include "table/classes.hpp"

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

void write_table(const Table& table, CsvWriter& out) {
  for (const std::string& name : table.feature_names) out << name;
  (out << "label").end_row();
  for (Index row = 0; row < table.rows(); ++row) {
    for (const double value : table.features.row(row)) out << value;
    (out << table.labels[row]).end_row();
  }
}

std::string fingerprint(const Matrix& values) {
  Crc crc;
  for (const double value : values.reshaped<Eigen::RowMajor>()) {
    add_word(crc, std::bit_cast<std::uint64_t>(value + 0.0));  // -0 becomes 0.
  }
  return fmt::format("{} x {}, crc64 {:016x}", values.rows(), values.cols(), crc.checksum());
}

std::string fingerprint(const std::vector<std::string>& labels) {
  Crc crc;
  for (const std::string& label : labels) {
    const std::string key = label_key(label);
    crc.process_bytes(key.c_str(), key.size() + 1);
  }
  return fmt::format("crc64 {:016x}", crc.checksum());
}

}  // namespace prospect
