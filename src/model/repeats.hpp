// Finds rows that a model was fitted to, by their features alone.
#pragma once

#include "base/matrix.hpp"

namespace prospect {

/// Returns a key for each row. Rows that agree in single precision have the same key, and others
/// hardly ever do.
std::vector<std::size_t> row_keys(const MatrixView& rows);

/// Returns the share of a pool's rows that equal a `fitted` row other than themselves, given the
/// pool's row_keys(). It estimates how often a new row from the same source would equal a fitted
/// one.
double repeat_rate(const std::vector<std::size_t>& pool, const Rows& fitted);

/// Returns the positions of the rows that are among the fitted ones.
Rows repeated_rows(const MatrixView& rows, const MatrixView& fitted);

}  // namespace prospect
