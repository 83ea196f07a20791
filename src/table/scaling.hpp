#pragma once

#include "core/types.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// From the user's features to the model's: (x - offset) / unit for each column, then any
/// projection.
struct Scaling {
  Vector offset;
  Vector unit;
  Matrix axes;  ///< The principal axes, a column each; empty without them.

  /// When standardised, each column of the pool gets mean 0 and population variance 1; but one of
  /// two values becomes 0 and 1, and a constant one 0.
  static Scaling of(const MatrixView& pool, const ModelOptions& options);

  [[nodiscard]] Matrix apply(Matrix rows) const;
};

}  // namespace prospect
