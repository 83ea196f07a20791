// An .xlsx workbook, rewritten as CSV so that one reader serves it too.
#pragma once

#include <string>
#include <string_view>

namespace prospect {

struct Worksheet {
  std::string title;  ///< It is empty if the workbook shows no other sheet.
  std::string csv;    ///< A record for each row of the sheet, from row 1. All text is in quotes.
};

/// Returns whether the bytes start as a workbook's do, and any other zip archive's.
inline bool is_workbook(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

/// Reads the first visible sheet that has cells. Numbers keep their full precision, dates become
/// ISO 8601 text, and a formula gives the value that was saved with it. Throws InputError.
Worksheet read_workbook(const std::string& name, std::string_view bytes);

}  // namespace prospect
