// The file that --bounds names.
#pragma once

#include "space/bounds.hpp"
#include "table/table.hpp"

namespace prospect {

/// Reads the columns name, lo, hi and the optional scale, and ignores others. With no header they
/// come in that order. A file with a column `distribution` may also have mean and sd, and may then
/// leave lo and hi open. Throws InputError.
Bounds read_bounds(const std::string& path, const Reading& reading = {});

/// Checks a table of the bounds' parameters. Throws InputError at a value that has no logarithm,
/// and notes any rows outside the box.
void check_within(const Bounds& bounds, const Table& table, const Notes& notes);

}  // namespace prospect
