// The loop over rows that read_table() and read_table_like() share. table.hpp declares those two.
#pragma once

#include "table/encoder.hpp"

namespace prospect {

/// The reader's columns whose text a Table keeps.
struct Roles {
  std::optional<Index> label;
  std::optional<Index> id;
  Rows kept{};
  Rows others{};
};

/// Reads the reader's remaining rows into a Table. Missing numbers are left as NaN.
Table read_rows(CsvReader& csv, RowEncoder encode, const Roles& roles, const Notes& notes);

/// Reads a whole table as read_table() does, but leaves its missing numbers as NaN.
Table read_with_gaps(CsvReader& csv, const TableOptions& options, const Notes& notes);

}  // namespace prospect
