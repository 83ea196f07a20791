// The data that models are fitted to: n labelled rows of d scaled features.
#pragma once

#include "base/labels.hpp"

namespace prospect {

/// The labelled rows of a problem with two classes.
struct Labelled {
  Matrix inputs;  ///< The scaled features, n x d.
  Vector signs;   ///< +1 for the positive class, -1 for the negative.

  [[nodiscard]] Index size() const { return signs.size(); }
  [[nodiscard]] bool has_both_classes() const;
  [[nodiscard]] Labelled subset(const Rows& rows) const;
  void append(const MatrixView& table, Index row, double sign);

  void fields(auto& archive) { archive(inputs, signs); }
};

/// The labelled rows of a problem with any number of classes.
struct Examples {
  Matrix inputs;
  Rows classes;  ///< The class of each row, or -1 for a row that has none.
  /// The numeric answer of each row, or NaN for a row that has only a class. It is empty unless
  /// answers are numbers.
  Vector values{};

  /// Returns the rows of `table` that have these labels, in the order of the labels.
  static Examples of(const MatrixView& table, const std::vector<Label>& labels);

  [[nodiscard]] Index size() const { return std::ssize(classes); }
  [[nodiscard]] Index distinct_classes() const;
  /// Returns `classes` as a vector of doubles.
  [[nodiscard]] Vector class_numbers() const;
  [[nodiscard]] Examples subset(const Rows& rows) const;
  /// Returns these rows, and then those of `more`. If only one of the two has values, the rows of
  /// the other get NaN.
  [[nodiscard]] Examples followed_by(const Examples& more) const;

  /// Returns the rows with the sign +1 for the class `positive`, -1 for any other, and 0 for none.
  [[nodiscard]] Labelled against_rest(Index positive) const;

  void fields(auto& archive) { archive(inputs, classes, values); }
};

/// Returns the class that each classifier calls positive. Two classes need only one.
inline Rows positives_of(Index classes) { return classes == 2 ? Rows{1} : consecutive(classes); }

}  // namespace prospect
