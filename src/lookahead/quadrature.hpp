// Tables for the pair kernel, computed at first use.
#pragma once

#include <vector>

namespace prospect {

/// A Gauss-Legendre rule on [0, 1].
template <class T>
struct Rule {
  std::vector<T> nodes;
  std::vector<T> weights;
  T reach;  ///< The longest interval on which it meets kQuadratureError.
};

/// For a function that is analytic and at most sqrt(2) in size where |Im t| <= pi / 4, a rule is
/// off by no more than this times the length of the interval.
template <class T>
constexpr T kQuadratureError = sizeof(T) == sizeof(float) ? T(2e-4) : T(1e-12);

/// In order of size and so of reach.
template <class T>
const std::vector<Rule<T>>& gauss_rules();

/// Phi(-z) = exp(-z^2 / 2) g(t) / (z + kShift) for z >= 0, t = (z - kShift) / (z + kShift). g is
/// smooth on [-1, 1]; these are its Chebyshev coefficients, good to 1e-15 of its value.
struct TailSeries {
  static constexpr double kShift = 4;
  std::vector<double> coefficients;
};
const TailSeries& tail_series();

}  // namespace prospect
