#include "table/sheet_dates.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "base/text.hpp"

namespace prospect {

DateFormat DateFormat::built_in(Index id) {
  const auto within = [id](Index first, Index last) { return id >= first && id <= last; };
  // The formats from 27 to 36 and from 50 to 58 are East Asian.
  return {.date = within(14, 17) || id == 22 || within(27, 31) || within(34, 36) || within(50, 58),
          .time = within(18, 22) || within(32, 33) || id == 45 || id == 47};
}

DateFormat DateFormat::parse(std::string_view code) {
  const std::string lower = lowercase(code);
  std::string letters;  // The code without its literal text, colours and conditions.
  for (std::size_t i = 0; i < lower.size(); ++i) {
    const char c = lower[i];
    if (c == '"' || c == '[') {
      const std::size_t end = std::min(lower.find(c == '"' ? '"' : ']', i + 1), lower.size());
      if (c == '[' && lower.find_first_not_of("hms", i + 1) == end) return {};  // Elapsed time.
      i = end;
    } else if (c == '\\' || c == '_' || c == '*') {
      ++i;
    } else {
      letters += c;
    }
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  return {.date = has("yd") || (has("m") && !has("hs")), .time = has("hs")};
}

std::optional<std::string> iso_date(double days, DateFormat format, bool from_1904) {
  constexpr double kYear10000 = 2'958'466;
  if (!(format.date || format.time) || !(days >= 0 && days < kYear10000)) return {};
  constexpr Index kDay = 86'400'000;
  const Index total = std::llround(days * kDay);
  const Index day = total / kDay;
  const Index ms = total % kDay;
  std::string time =
      fmt::format("{:02}:{:02}:{:02}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60);
  if (ms % 1000 != 0) time += fmt::format(".{:03}", ms % 1000);
  if (!format.date && day == 0) return time;

  // Day 1 is 1 January 1900, and day 60 is a 29 February that the year did not have.
  const std::chrono::sys_days origin = from_1904
                                           ? std::chrono::year(1904) / 1 / 1
                                           : std::chrono::year(1899) / 12 / (day < 60 ? 31 : 30);
  const std::chrono::year_month_day date(origin + std::chrono::days(day));
  return fmt::format("{}-{:02}-{:02}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     format.time || ms != 0 ? 'T' + time : "");
}

}  // namespace prospect
