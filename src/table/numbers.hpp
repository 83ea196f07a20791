// The numbers of one file, which may have decimal points or decimal commas but not both.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

class CsvReader;

/// Reads cells as numbers, and learns the file's decimal mark from them.
class NumberReader {
 public:
  /// Reads a cell of the present row, and returns nothing if it is no number. Throws InputError if
  /// an earlier number had the other decimal mark.
  std::optional<double> operator()(const CsvReader& csv, Index column);

  /// Throws InputError if every mark so far might as well separate thousands, and that would
  /// matter.
  void settle() const;

  /// Returns the file's decimal mark, which is 0 until a number has had one.
  [[nodiscard]] char mark() const { return mark_; }

 private:
  enum Seen : unsigned char { kWhole = 1, kMarked = 2 };

  char mark_ = '\0';
  std::string ambiguity_;            ///< The error for settle(), while every mark is ambiguous.
  std::vector<unsigned char> seen_;  ///< Each column's Seen flags, for settle().
};

}  // namespace prospect
