// Tables for the pair kernel, computed at first use.
#pragma once

#include <vector>

namespace prospect {

/// A Gauss-Legendre rule on [0, 1].
struct Rule {
  std::vector<double> nodes;
  std::vector<double> weights;
  double max_length;  ///< The longest interval on which it meets kQuadratureError.
};

/// For a function that is analytic and at most sqrt(2) in size where |Im t| <= pi / 4, a rule is
/// off by no more than this times the length of the interval.
constexpr double kQuadratureError = 1e-12;

/// Returns the rules in ascending order of size, and so of max_length.
const std::vector<Rule>& gauss_rules();

/// Phi(-z) = exp(-z^2 / 2) g(t) / (z + kShift) for z >= 0, t = (z - kShift) / (z + kShift). g is
/// smooth on [-1, 1]; these are its Chebyshev coefficients, good to 1e-15 of its value.
struct TailSeries {
  static constexpr double kShift = 4;
  std::vector<double> coefficients;
};
const TailSeries& tail_series();

}  // namespace prospect
