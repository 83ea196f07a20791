#include "table/amounts.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace prospect {
namespace {

constexpr std::string_view kAmountDigits = "0123456789";

/// Returns whether `unit` is a currency's sign or name. A sign may follow the letters of its
/// country, as in US$. A name does not count if it is joined to the number after it, as CAD001 is a
/// code.
bool is_currency(std::string_view unit, bool joined_before) {
  constexpr std::array<std::string_view, 12> kSigns = {"$",   "€", "£", "¥", "₹", "₩",
                                                       "₽", "₺", "₪", "₫", "฿", "¢"};
  constexpr std::array<std::string_view, 21> kNames = {
      "usd", "eur", "gbp", "chf", "jpy", "cny", "inr", "cad", "aud", "nzd", "sek",
      "nok", "dkk", "pln", "czk", "brl", "mxn", "kr",  "zł",  "kč",  "dm"};
  const std::size_t letters = unit.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (letters <= 2 && std::ranges::count(kSigns, unit.substr(letters)) > 0) return true;
  return !joined_before && std::ranges::count(kNames, unit) > 0;
}

/// Takes a sign off the front, and returns whether it was a minus.
bool take_minus(std::string_view& text) {
  for (const std::string_view sign : {"-", "−", "+"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

/// Reads digits with this decimal mark. Their whole part may be in groups of three, or of two
/// before the last as in India.
std::optional<double> parse_grouped(std::string digits, char mark, bool may_group) {
  const std::string separators = {mark == '.' ? ',' : '.', ' ', '\''};
  std::size_t end = std::min(digits.find(mark), digits.size());
  if (digits.find_first_of(separators, end) != std::string::npos) return {};
  for (std::size_t at = 0, least = 3; (at = digits.find_last_of(separators)) != std::string::npos;
       end = at, least = 2) {
    const std::size_t group = end - at - 1;
    if (!may_group || group < least || group > 3 || at == 0 || digits[0] == '0' ||
        digits.find_first_of(separators) > 3)
      return {};
    digits.erase(at, 1);
  }
  return parse_numeral(digits);
}

}  // namespace

std::optional<double> Amount::value(char usual_mark) const {
  if (!with_comma || with_point == with_comma) return with_point;
  if (!with_point || usual_mark == ',') return with_comma;
  return usual_mark == '.' ? with_point : std::nullopt;
}

std::optional<Amount> parse_amount(std::string_view cell) {
  if (cell.size() > 60 || cell.find_first_of(kAmountDigits) == std::string_view::npos) return {};
  std::string plain = lowercase(unguarded(cell));  // This also normalises spaces and digits.
  for (std::size_t at = 0; (at = plain.find("’")) != std::string::npos;) plain.replace(at, 3, "'");
  std::string_view text = plain;
  bool negative = text.starts_with('(') && text.ends_with(')');  // Accountants bracket a loss.
  if (negative) text = text.substr(1, text.size() - 2);
  negative = negative || take_minus(text);

  const std::size_t start = text.find_first_of("0123456789.,+-");
  const std::size_t end = text.find_last_of(kAmountDigits) + 1;
  if (start >= end) return {};
  const std::string_view before = text.substr(0, start);
  const std::string_view after = text.substr(end);
  text = text.substr(start, end - start);
  negative = negative || take_minus(text);

  Amount amount{std::string(trim(before.empty() ? after : before)), {}, {}};
  const bool percent = amount.unit == "%";
  if ((!before.empty() && !after.empty()) ||
      !(amount.unit.empty() || percent ||
        is_currency(amount.unit, !before.empty() && !before.ends_with(' '))))
    return {};
  const auto read = [&](char mark) {
    const std::optional<double> size = parse_grouped(std::string(text), mark, !percent);
    return size && negative ? std::optional(-*size) : size;
  };
  amount.with_point = read('.');
  amount.with_comma = read(',');
  return amount.with_point || amount.with_comma ? std::optional(amount) : std::nullopt;
}

bool takes_decimal_point(std::string_view unit) {
  constexpr std::array<std::string_view, 9> kUnits = {"$",   "us$", "£",   "¥",  "₹",
                                                      "usd", "gbp", "jpy", "inr"};
  return std::ranges::count(kUnits, unit) > 0;
}

}  // namespace prospect
