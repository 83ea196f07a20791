// Label cells that hold numbers, and the weights of targets.
#pragma once

#include "table/classes.hpp"

namespace prospect {

/// What the user says about answers that are numbers.
struct NumberOptions {
  Numbers numbers{};        ///< The threshold, and which side of it is positive.
  bool from_values = true;  ///< If this is false, the model sees only each number's class.
  /// Beside an oracle's numbers, a table may have classes that are written as numerals, such as 0
  /// and 1. This says when numerals are classes: never, if they look like classes, or always.
  enum class Numerals { kNumbers, kEither, kClasses } numerals = Numerals::kNumbers;
  std::optional<std::string> weight_column{};
  Index draws = BoxSpace::kDraws;  ///< The number of targets to draw, if they come from a box.
};

/// Returns the number in an answer, which may be infinite but is not NaN. Fortran's 1.2D+02 is one.
std::optional<double> parse_answer(std::string_view text);

/// Removes the cells that are numbers, and returns them. What is left should be the names of
/// classes. `named` holds the classes, if the user has listed them. Throws InputError if a file has
/// both decimal marks.
std::vector<Measurement> take_numbers(std::vector<LabelCells>& all, const NumberOptions& options,
                                      const std::optional<Classes>& named, bool decimal_commas,
                                      const Notes& notes);

/// Throws InputError at the first of these cells that is a word, unless that says by itself which
/// side of the threshold it is on, as yes and no do.
void refuse_words(const std::vector<LabelCells>& all, bool has_threshold);

/// Adds the measurements' classes to the labels, and sorts both by row. Returns the value of each
/// label, which is NaN where there is only a class.
std::vector<double> merge_numbers(std::vector<Label>& labels,
                                  const std::vector<Measurement>& measured, const Numbers& numbers);

/// Reads a kept column of the table. Throws InputError at a cell that is no number from 0 up.
std::vector<double> read_weights(const Table& table, const std::string& column);

}  // namespace prospect
