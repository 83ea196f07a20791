#include "table/dates.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"

namespace prospect {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

/// Takes the fields of a date or a time off the front of a text.
class DateFields {
 public:
  explicit DateFields(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] char next() const { return done() ? '\0' : rest_[0]; }
  [[nodiscard]] std::size_t digits_ahead() const {
    return std::min(rest_.find_first_not_of(kDecimalDigits), rest_.size());
  }

  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  bool skip(char mark) { return skip({&mark, 1}); }

  /// Takes a number of `least` to `most` digits. Returns -1 if there are fewer.
  int number(std::size_t least, std::size_t most) {
    const std::size_t count = std::min(digits_ahead(), most);
    int value = 0;
    for (const char digit : rest_.substr(0, count)) value = 10 * value + (digit - '0');
    rest_.remove_prefix(count);
    return count >= least ? value : -1;
  }

  /// Takes the rest as a time of day, and returns its seconds since midnight UTC.
  std::optional<double> seconds() {
    int hour = number(1, 2);
    const int minute = skip(':') ? number(2, 2) : -1;
    const int second = skip(':') ? number(2, 2) : 0;
    double fraction = 0;
    if (skip('.') || skip(',')) {
      for (double place = 0.1; digits_ahead() > 0; place /= 10) fraction += place * number(1, 1);
    }
    if (std::min({hour, minute, second}) < 0 || hour > 24 || minute > 59 || second > 60) return {};
    skip(' ');
    const bool afternoon = skip("PM") || skip("pm");
    if (afternoon || skip("AM") || skip("am")) {
      if (hour > 12) return {};
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    const std::optional<int> zone = zone_minutes();
    if (!zone || !done()) return {};
    return 60 * (60 * hour + minute - *zone) + second + fraction;
  }

 private:
  std::optional<int> zone_minutes() {
    if (done() || skip('Z') || skip("UTC") || skip("GMT")) return 0;
    const int sign = next() == '-' ? -1 : 1;
    const int hours = skip('+') || skip('-') ? number(2, 2) : -1;
    const int minutes = skip(':') || !done() ? number(2, 2) : 0;
    if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return {};
    return sign * (60 * hours + minutes);
  }

  std::string_view rest_;
};

}  // namespace

std::optional<double> parse_date(std::string_view cell, DateOrder order) {
  DateFields fields(cell);
  const bool year_first = fields.digits_ahead() == 4;
  const int first = fields.number(1, year_first ? 4 : 2);
  const char mark = fields.next();
  if (first < 0 || !(fields.skip('-') || fields.skip('/') || fields.skip('.'))) return {};
  const bool month_only = year_first && mark == '-' && cell.size() == 7;
  int month = fields.number(month_only ? 2 : 1, 2);
  if (!month_only && !fields.skip(mark)) return {};
  int year = first;
  int day = first;
  if (year_first) {
    day = month_only ? 1 : fields.number(1, 2);
  } else {
    if (mark != '.' && order == DateOrder::kUnknown) return {};
    if (mark != '.' && order == DateOrder::kMonthFirst) std::swap(day, month);
    year = fields.number(4, 4);
  }
  if (std::min({year, month, day}) < 0) return {};
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  std::optional<double> seconds = 0;
  if (fields.skip('T') || fields.skip(' ')) seconds = fields.seconds();
  if (!date.ok() || !seconds || !fields.done()) return {};
  // One instant gives the same bits in any zone, because whole seconds add up exactly.
  const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  return (86'400 * days + *seconds) / 86'400;
}

std::optional<double> parse_time_of_day(std::string_view cell) {
  const std::optional<double> seconds = DateFields(cell).seconds();
  return seconds ? std::optional(*seconds / 3600) : std::nullopt;
}

bool resembles_date(std::string_view cell) {
  if (cell.size() > 40 || cell.find_first_of(kDecimalDigits) == std::string_view::npos)
    return false;
  DateFields fields(cell);
  if (fields.number(1, 4) >= 0) {
    const char mark = fields.next();
    if ((mark == '-' || mark == '/' || mark == '.') && fields.skip(mark) &&
        fields.number(1, 2) >= 0 && fields.skip(mark) && fields.number(2, 4) >= 0)
      return fields.done() || fields.next() == ' ' || fields.next() == 'T';
  }
  std::string words = lowercase(cell);
  std::ranges::replace_if(
      words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  for (const std::string& word : split(words, ' ')) {
    for (const std::string_view month :
         {"january", "february", "march", "april", "may", "june", "july", "august", "september",
          "october", "november", "december"}) {
      if (word.size() >= 3 && month.starts_with(word)) return true;
    }
  }
  return false;
}

}  // namespace prospect
