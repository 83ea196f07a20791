// Percentages and sums of money, as a spreadsheet formats them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace prospect {

/// A cell such as "8.9%", "-$41,000.50", "($12)" or "1.234,50 €". Its value may depend on which
/// mark is the decimal one, because the other one separates thousands.
struct Amount {
  std::string unit;  ///< It is "%", a currency in lower case, or empty for a bare number.
  std::optional<double> with_point;  ///< The value, if the cell can have a decimal point.
  std::optional<double> with_comma;  ///< The value, if it can have a decimal comma.

  /// Returns the decimal mark that the cell proves, or 0 if it proves none.
  [[nodiscard]] char mark() const { return !with_comma ? '.' : !with_point ? ',' : '\0'; }

  /// Returns the value. Where the cell allows two, `usual_mark` chooses; if that is 0, there is
  /// none.
  [[nodiscard]] std::optional<double> value(char usual_mark) const;
};

/// Returns nothing unless the cell is such an amount under at least one decimal mark.
std::optional<Amount> parse_amount(std::string_view cell);

/// Returns whether the currency's own country writes amounts with a decimal point.
bool takes_decimal_point(std::string_view unit);

}  // namespace prospect
