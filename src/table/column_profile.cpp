#include "table/column_profile.hpp"

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/amounts.hpp"
#include "table/encoder.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

/// A cell that starts like a number, and is none.
struct NumberLike {
  std::string unit;  ///< The text after the digits.
  bool evident;      ///< True for "1,234.5", "12%", "<0.1" and "3 kg", but not for "3b".
};

std::optional<NumberLike> as_number_like(std::string_view text) {
  const std::string plain = lowercase(text);  // This also normalises spaces and digits.
  std::string_view cell = plain;
  for (const std::string_view sign : {"-", "−", "(", "<", ">", "$", "€", "£", " "}) {
    if (cell.starts_with(sign)) cell.remove_prefix(sign.size());
  }
  const std::string_view digits = cell.substr(0, cell.find_first_not_of("0123456789.,' "));
  const std::string_view unit = cell.substr(digits.size());
  const bool date =
      std::ranges::count(digits, '.') == 2 && digits.rfind('.') - digits.find('.') < 4;
  if (digits.empty() || cell[0] < '0' || cell[0] > '9' || unit.size() > 5 || date) return {};
  return NumberLike{std::string(unit), unit.empty() || unit == "%" || unit == ")" || unit == "-" ||
                                           unit == "€" ||
                                           digits.find_first_of(". ") != std::string_view::npos};
}

/// Returns whether the cell starts with a capital, ends with a digit and has no small letter, as
/// "PC 17599" does. A sum of money is no code.
bool is_code(std::string_view cell) {
  const auto within = [](char c, char first, char last) { return c >= first && c <= last; };
  return !cell.empty() && within(cell.front(), 'A', 'Z') && within(cell.back(), '0', '9') &&
         std::ranges::none_of(cell, [&](char c) { return within(c, 'a', 'z'); }) &&
         !parse_amount(cell);
}

}  // namespace

void CellFit::add(bool fits, std::string_view cell, Index line) {
  if (fits) {
    ++count;
  } else if (misfit_line == 0) {
    misfit = cell;
    misfit_line = line;
  }
}

void ColumnProfile::add(const CsvReader& csv) {
  const std::string_view cell = csv.cell(column);
  const std::optional<double> value = parse_number(cell);
  if ((!value || std::isnan(*value)) && is_missing(cell) && std::ranges::count(declared, cell) == 0)
    return;
  if (filled == 0 && !as_category && is_bit_string(cell)) bits = std::ssize(cell);
  const double x = value.value_or(0.5);
  whole = whole && x == std::floor(x);
  counts_rows = counts_rows && (filled == 0 ? x == 0 || x == 1 : x == previous + 1);
  rises = rises && (filled == 0 || x > previous);
  previous = x;
  ++filled;
  if (value && !counts_numbers) {  // A numeric table takes only this path.
    ++numbers.count;
    return;
  }

  const std::optional<double> number = value ? value : parse_numeral(cell);
  if (!number) add_word(cell);
  numbers.add(number.has_value(), cell, csv.line());
  // A column with a word in it is counted a second time, in full.
  if (counts_numbers && !as_category) add_notations(cell, number, csv.line());
  if ((number && !counts_numbers) || std::ssize(keys) > kCategoryLimit.most) return;
  ++keyed;
  if (spellings.contains(cell)) return;
  keys.insert(key_function(match_case)(cell));
  if (std::ssize(spellings) < 4 * kCategoryLimit.most) spellings.emplace(cell);
}

void ColumnProfile::add_word(std::string_view cell) {
  const std::optional<NumberLike> like = as_number_like(cell);
  if (like && numbers.misfit_line == 0) unit = like->unit;
  formatted += like && like->evident ? 1 : 0;
  in_unit += like && like->unit == unit ? 1 : 0;
  codes += is_code(cell) ? 1 : 0;
}

void ColumnProfile::add_notations(std::string_view cell, std::optional<double> number, Index line) {
  const std::optional<Amount> amount = parse_amount(cell);
  const bool percent = amount && amount->unit == "%";
  if (amount && !percent && currency.empty()) currency = amount->unit;
  // Among percentages a bare number might be a fraction, so only 0 fits there.
  percentages.add(percent || number == 0.0, cell, line);
  sums.add(amount && (amount->unit.empty() || amount->unit == currency), cell, line);
  if (amount && amount->mark() != '\0') amount_marks.insert(amount->mark());

  bool is_date = false;
  for (std::size_t order = 0; order < dates.size(); ++order) {
    const bool fits = parse_date(cell, static_cast<DateOrder>(order)).has_value();
    dates.at(order).add(fits, cell, line);
    is_date = is_date || fits;
  }
  times.add(parse_time_of_day(cell).has_value(), cell, line);
  like_dates += is_date || (!number && resembles_date(cell)) ? 1 : 0;
}

}  // namespace prospect
