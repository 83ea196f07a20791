// Whether a table's first line is a header, and which column holds its labels.
#pragma once

#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {

/// Whether the first line holds values rather than names, whatever --no-header says. The reader
/// must be before its first row, and is left there.
bool header_is_a_row(CsvReader& csv, const TableOptions& options, const Notes& notes);

std::optional<Index> find_label(const CsvReader& csv, const TableOptions& options);

/// Likewise, after dropping a header that is a row. Throws InputError if that is in doubt.
std::optional<Index> settle_label(CsvReader& csv, const TableOptions& options, const Notes& notes);

}  // namespace prospect
