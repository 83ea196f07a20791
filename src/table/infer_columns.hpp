// What each column of a text table is: numbers, dates, bits, categories, or no feature at all.
#pragma once

#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {

/// How far a column that starts with numbers is read. One with text is always read to its end.
enum class RowsExamined { kFirstRows, kAllRows };

/// Reduces `candidates` to the reader's columns that give features, and returns how each is
/// encoded. Rewinds the reader. Throws InputError, listing every column that mixes numbers and
/// words.
std::vector<Column> infer_columns(CsvReader& csv, Rows& candidates, const TableOptions& options,
                                  const Notes& notes,
                                  RowsExamined extent = RowsExamined::kFirstRows);

/// Returns the values that an ARFF file declares for a nominal column. Under rules 1 there are
/// none.
std::vector<std::string> declared_values(const CsvReader& csv, Index column);

}  // namespace prospect
