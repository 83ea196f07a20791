// Users' text: reading numbers and lists from it, and showing it safely in a message.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace prospect {

/// Returns the text without spaces, tabs, line endings or no-break spaces at either end.
std::string_view trim(std::string_view text);

/// Returns the text with each accent joined to its letter (NFC), as systems differ in how they
/// store them.
std::string composed(std::string_view text);

/// Returns a text for comparisons, with one form of each letter, whatever its case or width
/// (NFKC_Casefold).
std::string lowercase(std::string_view text);

/// Returns the trimmed pieces between separators. Empty text has no pieces.
std::vector<std::string> split(std::string_view text, char separator);

/// Takes the first line off `text`, whatever its ending, and returns it trimmed.
std::string_view take_line(std::string_view& text);

/// Returns one more than the number of line endings, which may be LF, CRLF or CR.
std::size_t count_lines(std::string_view text);

/// Returns the whole text as a number, or nothing if it is none. The decimal mark is a point in any
/// locale. The number may be infinite or NaN.
std::optional<double> parse_number(std::string_view text);

/// Does what parse_number() does, but takes a comma as a decimal mark too.
std::optional<double> parse_numeral(std::string_view text);
inline bool is_numeral(std::string_view text) { return parse_numeral(text).has_value(); }

/// Returns the text with control characters and invalid UTF-8 written as \xNN, so that no terminal
/// acts on it.
std::string printable(std::string_view text);

/// Returns the text for a message: printable, in single quotes, and cut short if it is long.
std::string quote(std::string_view text);

/// Returns a list such as "'a', 'b' and 'c'", which is cut short after 12 texts.
std::string quote_all(const std::vector<std::string>& texts);

/// Returns whether a spreadsheet would run the text as a formula. Numerals are safe.
bool looks_like_formula(std::string_view text);

/// Returns the text without the apostrophe that prospect's output puts before such a formula.
std::string_view unguarded(std::string_view text);

/// Returns the length in bytes of the valid UTF-8 character that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text);

}  // namespace prospect
