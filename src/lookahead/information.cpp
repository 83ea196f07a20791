#include "lookahead/information.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numerics/normal.hpp"

namespace prospect {

Sloped probability(const Event& event, Gaussian f) {
  const double spread = event.spread(f.variance);
  const double z = event.z(f);
  const double by_mean = normal_pdf(z) / spread;
  return {normal_cdf(z), by_mean, -by_mean * z / (2 * spread)};
}

double entropy_slope(double p, double not_p) {
  return std::log2(std::max(not_p, 1e-300) / std::max(p, 1e-300));
}

Sloped entropy_left(About about, const Event& answer, Gaussian f) {
  if (about == About::kHyperparameters) {
    const Sloped p = probability(answer, f);
    const double not_p = normal_cdf(-answer.z(f));
    const double slope = entropy_slope(p.value, not_p);
    return {entropy_bits(p.value, not_p), slope * p.by_mean, slope * p.by_variance};
  }
  const double c_squared = std::numbers::pi * std::numbers::ln2 / 2 * answer.noise_variance;
  const double mean = f.mean - answer.threshold;
  const double width = f.variance + c_squared;
  const double ratio = mean / width;
  const double value = std::sqrt(c_squared / width) * std::exp(-mean * ratio / 2);
  return {value, -value * ratio, value * (ratio * ratio - 1 / width) / 2};
}

}  // namespace prospect
