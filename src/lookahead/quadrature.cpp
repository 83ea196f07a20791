#include "lookahead/quadrature.hpp"

#include <boost/math/special_functions/legendre.hpp>
#include <cmath>
#include <numbers>

#include "numerics/normal.hpp"

namespace prospect {
namespace {

using std::numbers::pi;

// For a function bounded by M in the Bernstein ellipse of parameter R, n nodes on an interval of
// length w are off by at most (32 / 15) w M R^-2n / (1 - R^-2) (Gauss quadrature's classical
// bound). The ellipse fits the strip while (R - 1 / R) / 2 <= (pi / 4) / (w / 2).
double max_length(int n, double error) {
  double r = 2;
  for (int i = 0; i < 20; ++i) {
    r = std::pow(32.0 / 15 * std::numbers::sqrt2 / (error * (1 - 1 / (r * r))), 0.5 / n);
  }
  return pi / (r - 1 / r);
}

Rule gauss_rule(int n) {
  Rule rule{{}, {}, max_length(n, kQuadratureError)};
  for (const double zero : boost::math::legendre_p_zeros<double>(n)) {  // These are the zeros >= 0.
    const double slope = boost::math::legendre_p_prime(n, zero);
    for (const double side : {1, -1}) {
      rule.nodes.push_back((1 + side * zero) / 2);
      rule.weights.push_back(1 / ((1 - zero * zero) * slope * slope));
      if (zero == 0) break;
    }
  }
  return rule;
}

}  // namespace

const std::vector<Rule>& gauss_rules() {
  static const auto rules = [] {
    std::vector<Rule> all;
    for (const int n : {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24}) all.push_back(gauss_rule(n));
    return all;
  }();
  return rules;
}

const TailSeries& tail_series() {
  static const TailSeries series = [] {
    constexpr int kTerms = 24;
    TailSeries fitted{std::vector<double>(kTerms)};
    for (int j = 0; j < kTerms; ++j) {
      const double angle = pi * (j + 0.5) / kTerms;
      const double z = TailSeries::kShift * (1 + std::cos(angle)) / (1 - std::cos(angle));
      const double g = (z + TailSeries::kShift) / (std::sqrt(2 * pi) * probit_slopes(-z).ratio);
      for (int k = 0; k < kTerms; ++k) {
        fitted.coefficients[k] += (k == 0 ? 1 : 2) * g * std::cos(k * angle) / kTerms;
      }
    }
    return fitted;
  }();
  return series;
}

}  // namespace prospect
