#pragma once

#include "base/matrix.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// The map from the user's features to the model's. It takes any logarithms, then (x - offset) /
/// unit for each column, then any projection.
struct Scaling {
  Vector offset;
  Vector unit;
  Matrix axes;  ///< The principal axes, a column each, or empty if nothing is projected.
  /// The numbers of the columns that are on a log scale.
  Rows logged{};

  /// Returns the scaling that the options ask for. When standardised, each column of the pool gets
  /// mean 0 and population variance 1. A column with only two values becomes 0 and 1 instead, and a
  /// constant column becomes 0.
  static Scaling of(const MatrixView& pool, const ModelOptions& options, const Rows& logged = {});

  /// Returns the rows in the model's units. Throws InputError at a value that has no logarithm.
  [[nodiscard]] Matrix apply(Matrix rows) const;

  /// Does all that apply() does but the projection, in place.
  void standardise(Eigen::Ref<Matrix> rows) const;

  [[nodiscard]] bool projects() const { return axes.size() > 0; }

  /// Returns scaled rows in the user's units. The scaling must have no projection.
  [[nodiscard]] Matrix undo(Matrix rows) const;
};

/// Finds the columns whose values differ only by rounding, as 0.3 and 0.1 + 0.2 do, makes them
/// constant, and returns their numbers. Standardising would blow such differences up to variance 1.
/// `may_be_single` says that the values may have been stored in single precision.
Rows level_rounding_noise(Matrix& features, bool may_be_single);

}  // namespace prospect
