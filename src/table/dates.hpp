// Dates and times of day, as numbers that keep their order and their distances.
#pragma once

#include <optional>
#include <string_view>

namespace prospect {

/// How a date that ends with its year is to be read: 01/02/2024 does not say so itself.
enum class DateOrder { kUnknown, kDayFirst, kMonthFirst };

/// Returns the days since 1970-01-01 00:00 UTC, or nothing if the cell is no valid date.
///
/// It reads 2024-03-01, 2024/03/01 and 2024-03 in any `order`, 01.03.2024 as day first, and
/// 01/03/2024 or 01-03-2024 as `order` says. A time of day may follow after a T or a space.
std::optional<double> parse_date(std::string_view cell, DateOrder order);

/// Returns the hours since midnight UTC of 14:30, 14:30:05.25, 2:30 PM or 14:30+01:00. A time with
/// no zone counts as UTC.
std::optional<double> parse_time_of_day(std::string_view cell);

/// Returns whether a person would take the cell for a date, as 1/2/24 and 1 Mar 2024, even if
/// parse_date() does not read it.
bool resembles_date(std::string_view cell);

}  // namespace prospect
