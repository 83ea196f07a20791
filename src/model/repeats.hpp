// Finds rows that a model was fitted to, by their features alone.
#pragma once

#include "base/matrix.hpp"

namespace prospect {

/// Returns a key for each row. Rows that agree in single precision have the same one, and others
/// hardly ever do.
std::vector<std::size_t> row_keys(const MatrixView& rows);

/// Returns the share of a pool's rows that equal one of the `fitted` other than themselves. So
/// often would a new row from the same source look like a fitted one.
double repeat_rate(const std::vector<std::size_t>& pool, const Rows& fitted);

/// Returns the positions of the rows that are among the fitted ones.
Rows repeated_rows(const MatrixView& rows, const MatrixView& fitted);

}  // namespace prospect
