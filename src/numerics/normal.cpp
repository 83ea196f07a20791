#include "numerics/normal.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/owens_t.hpp>
#include <cmath>
#include <numbers>

namespace prospect {
namespace {

using std::numbers::pi;

/// Keeps Boost from computing in long double, which is much slower.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// Below this z a continued fraction takes over. With r = N(z) / Phi(z), the sum r + z loses its
/// digits there, and further out Phi underflows.
constexpr double kTail = -6;

/// Returns r + z = 1 / (x + 2 / (x + 3 / ...)) for x = -z, which is Laplace's continued fraction.
/// From x = 6 on, 30 terms are accurate to 1e-16.
double tail_excess(double z) {
  double fraction = 0;
  for (int k = 30; k >= 1; --k) fraction = k / (fraction - z);
  return fraction;
}

/// Returns Owen's T(h, rise / h). `h` may be zero.
double owens_t(double h, double rise) {
  if (std::abs(h) < 1e-100) return std::copysign(0.25, h < 0 ? -rise : rise);
  return boost::math::owens_t(h, rise / h, InDouble());
}

}  // namespace

double normal_pdf(double z) { return std::exp(-0.5 * z * z) / std::sqrt(2 * pi); }

double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

double log_normal_cdf(double z) {
  if (z > 0) return std::log1p(-normal_cdf(-z));
  if (z > kTail) return std::log(normal_cdf(z));
  return -0.5 * (z * z + std::log(2 * pi)) - std::log(tail_excess(z) - z);
}

ProbitSlopes probit_slopes(double z) {
  if (z > kTail) {
    const double ratio = normal_pdf(z) / normal_cdf(z);
    return {ratio, ratio * (z + ratio)};
  }
  const double excess = tail_excess(z);
  return {excess - z, (excess - z) * excess};
}

double entropy_bits(double p, double q) {
  const double least = std::min(p, q);
  if (least <= 0) return 0;
  return -(least * std::log(least) + (1 - least) * std::log1p(-least)) / std::numbers::ln2;
}

double indicator_covariance(double a, double b, double rho) {
  // Negating a variable negates the covariance and rho. With a, b <= 0 every term is small.
  if (a > 0) return -indicator_covariance(-a, b, -rho);
  if (b > 0) return -indicator_covariance(a, -b, -rho);
  const double p_a = normal_cdf(a);
  const double p_b = normal_cdf(b);
  if (rho >= 1) return std::min(p_a, p_b) - p_a * p_b;
  if (rho <= -1) return -p_a * p_b;
  if (std::max(-a, -b) < 1e-20) return std::asin(rho) / (2 * pi);
  // Owen (1956). A zero limit is approached from below, where his correction term is zero.
  a = std::min(a, -1e-200);
  b = std::min(b, -1e-200);
  const double root = std::sqrt((1 - rho) * (1 + rho));
  return 0.5 * (p_a + p_b) - p_a * p_b - owens_t(a, (b - rho * a) / root) -
         owens_t(b, (a - rho * b) / root);
}

double normal_quantile(double p) {
  return -std::numbers::sqrt2 *
         boost::math::erfc_inv(2 * std::clamp(p, 1e-300, 1 - 0x1p-53), InDouble());
}

}  // namespace prospect
