// Whether a table's first line is a header, and which column holds its labels.
#pragma once

#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {

/// Returns whether the first line holds values rather than names, whatever --no-header says. The
/// reader must be before its first row, and is left there.
bool header_is_a_row(CsvReader& csv, const TableOptions& options, const Notes& notes);

/// Returns the column that --label-column names. Without that option it is the column "label", or
/// else the one that an ARFF or LIBSVM file declares.
std::optional<Index> find_label(const CsvReader& csv, const TableOptions& options);

/// Drops the header if it is really a row, and then returns the column of labels. Throws InputError
/// if the header is in doubt, or if the table must have --label-column and lacks it.
std::optional<Index> settle_label(CsvReader& csv, const TableOptions& options, const Notes& notes);

}  // namespace prospect
