#include "table/scanner.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Word processors and web pages write negative numbers with this sign.
constexpr std::string_view kUnicodeMinus = "−";

/// NUL counts as an ending, so the string's terminator stops every scan without a bounds check.
bool ends_record(char c) { return c == '\n' || c == '\r' || c == '\0'; }

}  // namespace

std::size_t whole_records(std::string_view text) {
  std::size_t end = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool may_open =
        i == 0 || std::string_view(",;\t \n\"").find(text[i - 1]) != std::string_view::npos;
    if (text[i] == '"') quoted = !quoted && may_open;
    if (text[i] == '\n' && !quoted) end = i + 1;
  }
  return end;
}

std::string Scanner::place() const { return fmt::format("{}:{}", *name_, line_); }

void Scanner::skip_blanks() {
  while (here() == ' ' || (delimiter() == ' ' && here() == '\t')) ++position_;
}

/// Moves past the blanks after a closing quote, and returns whether the cell ends there.
bool Scanner::ends_cell() {
  const std::size_t end = position_;
  skip_blanks();
  return here() == delimiter() || ends_record(here()) || (delimiter() == ' ' && position_ > end);
}

std::string_view Scanner::read_quoted() {
  const std::string& text = *text_;
  std::string& cell = unquoted_.emplace_back();
  for (++position_; here() != '\0'; ++position_) {
    const char c = here();
    if (c == '"' && text[++position_] != '"') {
      if (ends_cell()) return trim(cell);
      throw InputError(fmt::format(
          "{}: text follows the closing quote of {}; double each quote inside a quoted cell",
          place(), quote(cell)));
    }
    if (!syntax_.is_sheet && (c == '\n' || (c == '\r' && text[position_ + 1] != '\n')))
      ++next_line_;
    cell += c;
    if (std::ssize(cell) > kCellLimit.most) kCellLimit.check(cell.size(), place());
  }
  throw InputError(fmt::format("{}: the quote before {} is never closed; close it or remove it",
                               place(), quote(cell)));
}

/// Adds the cell if an apostrophe closes it, and otherwise stays in place. An apostrophe within the
/// cell is doubled, as in SQL, or follows a backslash, as Weka writes it.
bool Scanner::read_single_quoted(bool may_hold_delimiter) {
  const std::size_t opening = position_;
  std::string cell;
  for (++position_; !ends_record(here()) && (may_hold_delimiter || here() != delimiter());
       ++position_) {
    if ((here() == '\'' || here() == '\\') && (*text_)[position_ + 1] == '\'') {
      ++position_;
    } else if (here() == '\'') {
      ++position_;
      if (!ends_cell()) break;
      if (std::ssize(cell) > kCellLimit.most) kCellLimit.check(cell.size(), place());
      cells_.push_back(trim(unquoted_.emplace_back(std::move(cell))));
      return true;
    }
    cell += here();
  }
  position_ = opening;
  return false;
}

bool Scanner::next(std::size_t width) {
  if (position_ >= text_->size()) return false;
  start_ = position_;
  line_ = next_line_;
  read_record(true);
  if (cells_.size() < width && !unquoted_.empty()) read_record(false);
  if (syntax_.unicode_minus && record().find(kUnicodeMinus) != std::string_view::npos)
    replace_minus_signs();
  return true;
}

/// Replaces U+2212 by "-" in each cell that thereby becomes a number. Text keeps its spelling.
void Scanner::replace_minus_signs() {
  for (std::string_view& cell : cells_) {
    std::string plain(cell);
    for (std::size_t at = 0; (at = plain.find(kUnicodeMinus, at)) != std::string::npos;)
      plain.erase(at, kUnicodeMinus.size() - 1)[at] = '-';
    if (is_numeral(plain)) cell = unquoted_.emplace_back(std::move(plain));
  }
}

void Scanner::read_record(bool apostrophes_group) {
  const std::array<char, 5> stops = {delimiter(), '\n', '\r', delimiter() == ' ' ? '\t' : '\0'};
  position_ = start_;
  next_line_ = line_ + 1;
  cells_.clear();
  unquoted_.clear();
  skip_blanks();
  starts_quoted_ = here() == '"';
  while (true) {
    if (here() == '"') {
      cells_.push_back(read_quoted());
    } else if (here() != '\'' || !syntax_.single_quotes || !read_single_quoted(apostrophes_group)) {
      const char* const start = &(*text_)[position_];
      const std::size_t length = std::strcspn(start, stops.data());
      if (length > kCellLimit.most) kCellLimit.check(length, place());
      position_ += length;
      cells_.push_back(trim({start, length}));
    }
    if (cells_.size() > 2 * kFeatureLimit.most) kFeatureLimit.check(cells_.size(), place());
    if (delimiter() == ' ') skip_blanks();
    if (ends_record(here())) break;
    if (delimiter() != ' ') ++position_;
    skip_blanks();
  }
  position_ += rest().starts_with("\r\n") ? 2 : 1;
}

}  // namespace prospect
