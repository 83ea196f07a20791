// From a file to a Table: which column is what. The functions for other files are in table.hpp.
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

/// Reads the rows that are left. Missing numbers are still NaN.
Table read_rows(CsvReader& csv, RowEncoder encode, const Roles& roles, const Notes& notes);

}  // namespace prospect
