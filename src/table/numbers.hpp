// The numbers of one file, which may have decimal points or decimal commas but not both.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

class CsvReader;

class NumberReader {
 public:
  /// A cell of the present row; empty if it is no number. Throws InputError at the other mark.
  std::optional<double> operator()(const CsvReader& csv, Index column);

  /// Throws InputError if every mark so far might as well part thousands, and that would matter.
  void settle() const;

  /// 0 until a number has had one.
  [[nodiscard]] char mark() const { return mark_; }

 private:
  enum Seen : unsigned char { kWhole = 1, kMarked = 2 };

  char mark_ = '\0';
  std::string doubt_;                ///< The refusal of the first mark, while all are in doubt.
  std::vector<unsigned char> seen_;  ///< For each column, while they are.
};

}  // namespace prospect
