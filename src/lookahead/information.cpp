#include "lookahead/information.hpp"

#include <cmath>
#include <numbers>

#include "numerics/normal.hpp"

namespace prospect {

Sloped probability(Gaussian f) {
  const double spread = std::sqrt(1 + f.variance);
  const double z = f.mean / spread;
  const double by_mean = normal_pdf(z) / spread;
  return {normal_cdf(z), by_mean, -by_mean * z / (2 * spread)};
}

double entropy_slope(double p, double not_p) {
  return std::log2(std::max(not_p, 1e-300) / std::max(p, 1e-300));
}

Sloped entropy_left(About about, Gaussian f) {
  if (about == About::kHyperparameters) {
    const Sloped p = probability(f);
    const double not_p = normal_cdf(-f.mean / std::sqrt(1 + f.variance));
    const double slope = entropy_slope(p.value, not_p);
    return {entropy_bits(p.value, not_p), slope * p.by_mean, slope * p.by_variance};
  }
  constexpr double kCSquared = std::numbers::pi * std::numbers::ln2 / 2;
  const double width = f.variance + kCSquared;
  const double ratio = f.mean / width;
  const double value = std::sqrt(kCSquared / width) * std::exp(-f.mean * ratio / 2);
  return {value, -value * ratio, value * (ratio * ratio - 1 / width) / 2};
}

}  // namespace prospect
