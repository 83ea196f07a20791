#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

/// A user's table: finite features, in the user's units, and the texts that go with each row.
struct Table {
  std::string name;  ///< For messages.
  std::vector<std::string> feature_names;
  Matrix features;
  std::vector<std::string> labels;  ///< One for each row; empty where there is none.
  std::vector<std::string> ids;     ///< One for each row, or none at all.
  Rows lines;                       ///< Likewise: where each row starts in its file.

  [[nodiscard]] Index rows() const { return features.rows(); }

  /// "file:line", or "name, row N" where there are no lines.
  [[nodiscard]] std::string place(Index row) const;
};

struct TableOptions {
  std::optional<std::string> label_column;  ///< By default "label", if there is such a column.
  std::optional<std::string> id_column;
  std::vector<std::string> ignore;
};

/// Every column that the options do not name is a feature. Throws InputError.
Table read_table(const std::string& path, const TableOptions& options, const Notes& notes);

/// Reads the features of `pool` from another table, by name. Other columns are passed over.
Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options);

/// The features and a last column "label".
void write_table(const Table& table, CsvWriter& out);

/// Checksums that see what a table says, not how it was saved.
std::string fingerprint(const Matrix& values);
std::string fingerprint(const std::vector<std::string>& labels);

}  // namespace prospect
