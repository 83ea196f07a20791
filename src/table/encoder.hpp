// Turns the cells of a row into its features.
#pragma once

#include "prospect/error.hpp"
#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {

/// Returns whether the cell is 32 or more zeros and ones, which is too long to be meant as a
/// number.
bool is_bit_string(std::string_view cell);

/// RowEncoder throws this at a cell that is no number, in a column of numbers.
struct WordAmongNumbers : InputError {
  using InputError::InputError;
};

/// Returns the first half of the message for a word among numbers. The advice below is the second.
std::string describe_word(const std::string& place, const std::string& column,
                          std::string_view cell, std::string_view expected = "a number");
constexpr std::string_view kPlainNumbersAdvice =
    "write plain numbers with no units or thousands separators, or name the column in "
    "--categorical or --ignore";

/// Returns the value of a cell in a column of dates, times of day or amounts, if it fits there.
std::optional<double> parse_notation(const Column& column, std::string_view cell);

/// Encodes the rows of one reader, which must outlive it.
class RowEncoder {
 public:
  /// `at` has the reader's column for each of `columns`, or -1 for one of zeros.
  RowEncoder(CsvReader& csv, std::vector<Column> columns, Rows at, bool impute);

  /// Finds the pool's columns by name. Throws InputError.
  RowEncoder(CsvReader& csv, const Table& pool, bool impute);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] Index width() const { return width_; }

  /// Writes the features of the reader's present row: NaN for a missing number, and zeros for a
  /// category that is missing or new. Throws InputError.
  void operator()(double* out);

  /// Notes the columns in which a category was missing or new.
  void note_unknown_categories(const Notes& notes) const;

 private:
  void encode(std::size_t i, double* out);

  CsvReader& csv_;
  std::vector<Column> columns_;
  Rows at_;
  bool impute_;
  Index width_ = 0;
  Rows unknown_categories_;  ///< For each column, the cells whose category was missing or new.
};

}  // namespace prospect
