// What each column of a text table is: numbers, bits, categories, or no feature at all.
#pragma once

#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {

/// Of the `candidates` among the reader's columns, leaves those that give features and says how.
/// Reads the first rows, or all where there is text, and rewinds. Throws InputError at a column of
/// both numbers and words.
std::vector<Column> survey(CsvReader& csv, Rows& candidates, const TableOptions& options,
                           const Notes& notes);

}  // namespace prospect
