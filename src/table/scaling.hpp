#pragma once

#include "core/types.hpp"

namespace prospect {

/// (x - offset) / unit for each column.
struct Scaling {
  Vector offset;
  Vector unit;

  /// With `standardise`, each column of the pool gets mean 0 and population variance 1; but one of
  /// two values becomes 0 and 1, and a constant one 0. Without it, nothing changes.
  static Scaling of(const Matrix& pool, bool standardise);

  [[nodiscard]] Matrix apply(Matrix rows) const;
};

}  // namespace prospect
