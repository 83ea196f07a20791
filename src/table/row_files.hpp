// Files that speak of a pool's rows: by id where both have one, else by the column `row`. The
// output of `suggest` is such a file.
#pragma once

#include "table/classes.hpp"
#include "table/table.hpp"

namespace prospect {

/// The rows listed, ascending. A bare column of ids or row numbers needs no header. Throws
/// InputError at one that the pool does not have.
Rows read_row_list(const std::string& path, const Table& pool, const TableOptions& options);

/// Likewise, with the label that each line gives; or an array with a label for each row.
Labels read_label_file(const std::string& path, const Table& pool, const TableOptions& options);

}  // namespace prospect
