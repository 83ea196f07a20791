#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <memory>

namespace prospect {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Returns the text in composed form, with these further options of utf8proc applied. ASCII and
/// invalid UTF-8 stay as they are.
std::string normalised(std::string_view text, int options) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto length = utf8proc_map(bytes_of(text), std::ssize(text), &mapped,
                                   static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? std::string(text) : std::string(mapped, mapped + length);
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  const auto plain = [](char c) { return c > ' ' && c < '\x7F'; };
  while (!text.empty() && !(plain(text.front()) && plain(text.back()))) {
    if (blank(text.front())) {
      text.remove_prefix(1);
    } else if (blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::string composed(std::string_view text) { return normalised(text, 0); }

std::string lowercase(std::string_view text) {
  std::string lower = normalised(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  if (trim(text).empty()) return pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::string_view take_line(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  return trim(line);
}

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 1;
  for (std::size_t i = 0; (i = text.find('\n', i)) != std::string_view::npos; ++i) ++lines;
  for (std::size_t i = 0; (i = text.find('\r', i)) != std::string_view::npos; ++i)
    lines += text.substr(i, 2) == "\r\n" ? 0 : 1;
  return lines;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return {};
  // from_chars leaves the value unset on overflow and underflow; strtod gives infinity or zero.
  // It is given the C locale, as a program that uses the library may have set decimal commas.
  if (error == std::errc{}) return value;
  static const auto kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(std::string(text).c_str(), nullptr, kPlainLocale);
}

std::optional<double> parse_numeral(std::string_view text) {
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

bool looks_like_formula(std::string_view text) {
  const std::string_view cell = trim(text);
  if (cell.size() < 2 || std::string_view("=+-@").find(cell[0]) == std::string_view::npos)
    return false;
  const auto number = parse_numeral(cell);
  return !number || !std::isfinite(*number);
}

std::string_view unguarded(std::string_view text) {
  return text.starts_with('\'') && looks_like_formula(text.substr(1)) ? text.substr(1) : text;
}

std::size_t utf8_length(std::string_view text) {
  utf8proc_int32_t character = 0;
  return std::max<utf8proc_ssize_t>(utf8proc_iterate(bytes_of(text), std::ssize(text), &character),
                                    0);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    const bool c1 = length == 2 && first == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
    const bool safe = length > 0 && first >= 0x20 && first != 0x7F && !c1;
    shown += safe ? std::string(text.substr(0, length)) : fmt::format("\\x{:02X}", first);
    text.remove_prefix(safe ? length : 1);
  }
  return shown;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t end = 0;
  while (end < std::min(text.size(), kLongest)) {
    end += std::max<std::size_t>(utf8_length(text.substr(end)), 1);
  }
  return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string quote_all(const std::vector<std::string>& texts) {
  constexpr std::size_t kMost = 12;
  std::string list;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (i == kMost) return fmt::format("{} and {} more", list, texts.size() - i);
    if (i > 0) list += i + 1 == texts.size() ? " and " : ", ";
    list += quote(texts[i]);
  }
  return list;
}

}  // namespace prospect
