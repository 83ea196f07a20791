// A table may be an array of numbers: .npy, or HDF5 with /features and perhaps /labels. Its
// columns are called x1, x2 and so on, and a label that is NaN is none.
#pragma once

#include "store/foreign.hpp"
#include "table/classes.hpp"
#include "table/table.hpp"

namespace prospect {

/// Returns whether the file is such an array. Its first bytes decide, whatever its name.
bool is_array_file(const std::string& path, const Reading& reading);

/// Returns whether the extension asks for such a file.
bool names_array_file(const std::string& path);

// These throw InputError.

/// Reads the array, and leaves missing values as NaN. With `some`, only those rows are read and
/// /labels is not; the table is empty if they lie beyond the array's end. A held array is always
/// read whole.
Table read_array_table(const std::string& path, const TableOptions& options, const Notes& notes,
                       std::optional<ArraySlice> some = {});

/// Reads an array that has a label for each row of the pool.
LabelCells read_array_labels(const std::string& path, const Table& pool, const Reading& reading);

/// Writes a table whose labels are numbers. Those of a .npy table go to `labels_path`.
void write_array_table(const Table& table, const std::string& path, const std::string& labels_path);

}  // namespace prospect
