#include "space/distribution.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/normal.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

bool is_log_normal(const Distribution& of) { return of.family == Distribution::Family::kLogNormal; }

/// Returns the mean and the standard deviation of the underlying normal variable, which for a
/// log-normal parameter is its logarithm.
std::pair<double, double> normal_moments(const Distribution& of) {
  if (!is_log_normal(of)) return {of.mean, of.sd};
  const double variance = std::log1p(std::pow(of.sd / of.mean, 2));
  return {std::log(of.mean) - variance / 2, std::sqrt(variance)};
}

}  // namespace

void validate(const Distribution& distribution) {
  if (!(std::abs(distribution.mean) <= 1e100 && distribution.sd > 0 && distribution.sd <= 1e100))
    throw InputError("mean and sd must be finite numbers, and sd above 0");
  if (is_log_normal(distribution) && distribution.mean <= 0) {
    throw InputError(
        "the mean of a log-normal parameter is its own, not its logarithm's, and must be above 0");
  }
}

double value_at(const Distribution& distribution, double z) {
  const auto [mean, sd] = normal_moments(distribution);
  return is_log_normal(distribution) ? std::exp(mean + sd * z) : mean + sd * z;
}

// The quantile is taken from the smaller tail, whose probability keeps its relative precision.
double value_at(const Interval& side, double z) {
  const Distribution& of = side.distribution.value();
  const auto z_of = [&, moments = normal_moments(of)](double value) {
    return ((is_log_normal(of) ? std::log(std::max(value, 0.0)) : value) - moments.first) /
           moments.second;
  };
  const double below =
      std::lerp(normal_cdf(z_of(side.lo)), normal_cdf(z_of(side.hi)), normal_cdf(z));
  const double above =
      std::lerp(normal_cdf(-z_of(side.hi)), normal_cdf(-z_of(side.lo)), normal_cdf(-z));
  const double tail = normal_quantile(std::max(std::min(below, above), 1e-300));
  return std::clamp(value_at(of, below < above ? tail : -tail), side.lo, side.hi);
}

}  // namespace prospect
