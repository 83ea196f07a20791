// The prior over the latent function f:
//
//   f ~ GP(mean, k),    k(x, x') = nu exp(-r^2 / 2) + offset,    r^2 = sum_i (x_i - x'_i)^2 /
//   l_i^2.
#pragma once

#include "core/types.hpp"

namespace prospect {

struct Prior {
  Vector length_scale;         ///< l, one for each feature.
  double signal_variance = 1;  ///< nu.
  double mean = 0;
  double offset_variance = 0;  ///< Of an unknown constant in f: the balance of the classes.

  /// k(x, x).
  [[nodiscard]] double variance() const { return signal_variance + offset_variance; }

  void fields(auto& archive) { archive(length_scale, signal_variance, mean, offset_variance); }
};

/// k between each row of `a` and each row of `b`, by the definition. The plain twin of
/// covariance().
Matrix plain_covariance(const Prior& prior, const Matrix& a, const Matrix& b);

}  // namespace prospect
