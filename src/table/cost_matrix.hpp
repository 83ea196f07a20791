// The file that --cost-matrix names. Both functions throw InputError if it is faulty.
#pragma once

#include "table/classes.hpp"
#include "table/reading.hpp"

namespace prospect {

/// Reads a file that has a line for each true class and a column for each decision, in any order.
/// One column names each line's class, and columns that name no class are passed over with a note.
CostMatrix read_cost_matrix(const std::string& path, const Classes& classes,
                            const Reading& reading = {}, const Notes& notes = {});

/// Returns the classes that have a line in such a file, and those of `labels` that have only a
/// column.
Classes classes_of_cost_matrix(const std::string& path, const Reading& reading = {},
                               const std::vector<LabelCells>& labels = {});

}  // namespace prospect
