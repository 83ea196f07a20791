// A spreadsheet stores a date as a count of days, and only the cell's number format shows that it
// is one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// What a number format shows. For a plain number or an elapsed time, both are false.
struct DateFormat {
  bool date = false;
  bool time = false;

  /// Returns one of the formats that a workbook refers to by number alone.
  static DateFormat built_in(Index id);

  /// Parses a format code such as "dd/mm/yyyy hh:mm".
  static DateFormat parse(std::string_view code);
};

/// Returns "2024-01-05", "2024-01-05T14:30:00" or "14:30:00", with milliseconds if there are any.
/// A part that the format hides is kept unless it is zero. Returns nothing if the format is for
/// numbers, or the count lies outside the calendar.
std::optional<std::string> iso_date(double days, DateFormat format, bool from_1904);

}  // namespace prospect
