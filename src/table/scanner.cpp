#include "table/scanner.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// The text's terminator so ends every scan.
bool ends_record(char c) { return c == '\n' || c == '\r' || c == '\0'; }

}  // namespace

std::string Scanner::place() const { return fmt::format("{}:{}", *name_, line_); }

void Scanner::skip_blanks() {
  while (here() == ' ' || (delimiter_ == ' ' && here() == '\t')) ++position_;
}

std::string_view Scanner::read_quoted() {
  const std::string& text = *text_;
  std::string& cell = unquoted_.emplace_back();
  for (++position_; here() != '\0'; ++position_) {
    const char c = here();
    if (c == '"' && text[++position_] != '"') {
      const std::size_t end = position_;
      skip_blanks();
      if (here() == delimiter_ || ends_record(here()) || (delimiter_ == ' ' && position_ > end))
        return trim(cell);
      throw InputError(fmt::format(
          "{}: text follows the closing quote of {}; double each quote inside a quoted cell",
          place(), quote(cell)));
    }
    if (c == '\n' || (c == '\r' && text[position_ + 1] != '\n')) ++next_line_;
    cell += c;
    if (std::ssize(cell) > kCellLimit.most) kCellLimit.check(cell.size(), place());
  }
  throw InputError(fmt::format("{}: the quote before {} is never closed; close it or remove it",
                               place(), quote(cell)));
}

bool Scanner::next() {
  if (position_ >= text_->size()) return false;
  const std::array<char, 5> stops = {delimiter_, '\n', '\r', delimiter_ == ' ' ? '\t' : '\0'};
  line_ = next_line_++;
  cells_.clear();
  unquoted_.clear();
  skip_blanks();
  starts_quoted_ = here() == '"';
  while (true) {
    if (here() == '"') {
      cells_.push_back(read_quoted());
    } else {
      const char* const start = &(*text_)[position_];
      const std::size_t length = std::strcspn(start, stops.data());
      if (length > kCellLimit.most) kCellLimit.check(length, place());
      position_ += length;
      cells_.push_back(trim({start, length}));
    }
    if (cells_.size() > 2 * kFeatureLimit.most) kFeatureLimit.check(cells_.size(), place());
    if (delimiter_ == ' ') skip_blanks();
    if (ends_record(here())) break;
    if (delimiter_ != ' ') ++position_;
    skip_blanks();
  }
  position_ += rest().starts_with("\r\n") ? 2 : 1;
  return true;
}

}  // namespace prospect
