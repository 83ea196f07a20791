// Gaussian elimination turns [A | I] into [L^T | L^-1], one row after another. A row has the
// earlier ones subtracted in three stages, so that nearly all of the work is in register blocks:
// those before its panel, those of its panel before its block, and those of its block.
#include <algorithm>
#include <cmath>

#include "base/stop.hpp"
#include "numerics/cholesky.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/inverse_cholesky.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must come after foreach_target.h.
#include "numerics/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

/// Subtracts the finished rows [top, first) of [upper | inverse] from the rows [first, end). Row i
/// loses upper[k][i] times row k.
void eliminate(PaddedMatrix<double>& upper, PaddedMatrix<double>& inverse, Index top, Index first,
               Index end) {
  using B = Block<double>;
  constexpr Index kStrip = 128;  // These rows of one block's columns stay in the first-level cache.
  const auto subtract = [&](PaddedMatrix<double>& half, Index column, Index from,
                            Index to) HWY_ATTR {
    for (Index row = first; row < end; row += B::kRows) {
      B block;
      block.update([&](Index i, Index j, B::V)
                       HWY_ATTR { return hn::Load(B::Tag(), half[row + i] + column + j); });
      block.accumulate(upper[from] + row, upper.stride(), half[from] + column, half.stride(),
                       to - from,
                       [](B::V x, B::V y, B::V sum) HWY_ATTR { return hn::NegMulAdd(x, y, sum); });
      block.store(half[row] + column, half.stride());
    }
  };
  for (Index from = top; from < first; from += kStrip) {
    const Index to = std::min(from + kStrip, first);
    for (Index column = first - first % B::kColumns; column < upper.cols(); column += B::kColumns)
      subtract(upper, column, from, to);
    for (Index column = 0; column < to; column += B::kColumns)
      subtract(inverse, column, std::max(from, column), to);
  }
}

/// Turns `upper` from A into L^T, and `inverse` from zeros into L^-1. Returns false if A is not
/// positive definite.
bool invert_factor(PaddedMatrix<double>& upper, PaddedMatrix<double>& inverse) {
  constexpr Index kPanel = 64;
  constexpr Index kRows = Block<double>::kRows;
  const Index n = upper.rows();
  for (Index row = 0; row < n; ++row) {
    if (row % kPanel == 0) {
      throw_if_stopped();
      eliminate(upper, inverse, 0, row, std::min(row + kPanel, n));
    }
    if (row % kRows == 0) eliminate(upper, inverse, row - row % kPanel, row, row + kRows);
    double* const right = upper[row];
    double* const left = inverse[row];
    left[row] = 1;
    for (Index k = row - row % kRows; k < row; ++k) {
      const double factor = upper[k][row];
      for (Index j = row; j < n; ++j) right[j] -= factor * upper[k][j];
      for (Index j = 0; j <= k; ++j) left[j] -= factor * inverse[k][j];
    }
    if (!(right[row] > 0)) return false;
    const double scale = 1 / std::sqrt(right[row]);
    std::fill_n(right, row, 0.0);
    for (Index j = row; j < n; ++j) right[j] *= scale;
    for (Index j = 0; j <= row; ++j) left[j] *= scale;
  }
  return true;
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(invert_factor);

std::optional<PaddedMatrix<double>> inverse_cholesky(PaddedMatrix<double> a) {
  PaddedMatrix<double> inverse(a.rows(), a.rows());
  if (!HWY_DYNAMIC_DISPATCH(invert_factor)(a, inverse)) return {};
  return inverse;
}

}  // namespace prospect
#endif
