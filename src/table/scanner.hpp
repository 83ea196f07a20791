// Splits text into records of cells, as RFC 4180 has it, with any delimiter and line ending.
#pragma once

#include <deque>
#include <string_view>

#include "core/basics.hpp"

namespace prospect {

class Scanner {
 public:
  /// A space stands for any run of spaces and tabs. The name and the text, which holds no NUL, must
  /// outlive the scanner. A copy goes on from the same place.
  Scanner(const std::string& name, const std::string& text, char delimiter, Index first_line = 1)
      : name_(&name), text_(&text), delimiter_(delimiter), next_line_(first_line) {}

  /// Moves to the next record, which may be empty. False at the end. Throws InputError.
  bool next();

  /// Trimmed, and valid until the next call of next().
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  [[nodiscard]] bool starts_quoted() const { return starts_quoted_; }

  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] Index line() const { return line_; }  ///< Where the record starts.
  [[nodiscard]] Index next_line() const { return next_line_; }
  [[nodiscard]] std::string_view rest() const {
    return std::string_view(*text_).substr(std::min(position_, text_->size()));
  }

  /// "file:line", to start a message with.
  [[nodiscard]] std::string place() const;

 private:
  [[nodiscard]] char here() const { return (*text_)[position_]; }
  void skip_blanks();
  std::string_view read_quoted();

  const std::string* name_;
  const std::string* text_;
  char delimiter_;
  std::size_t position_ = 0;
  Index line_ = 0;
  Index next_line_;
  bool starts_quoted_ = false;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

}  // namespace prospect
