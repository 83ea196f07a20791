#include "lookahead/criterion.hpp"

#include <algorithm>
#include <cmath>

#include "lookahead/information.hpp"
#include "numerics/normal.hpp"

namespace prospect {

double Criterion::risk(double p, double not_p) const {
  switch (loss) {
    case Loss::kBrier:
      return p * not_p;
    case Loss::kLog:
      return entropy_bits(p, not_p);
    case Loss::kCost:
      break;
  }
  return std::min(costs.false_negative * p, costs.false_positive * not_p);
}

double Criterion::slope(double p) const {
  switch (loss) {
    case Loss::kBrier:
      return 1 - 2 * p;
    case Loss::kLog:
      return entropy_slope(p, 1 - p);
    case Loss::kCost:
      break;
  }
  const auto [fp, fn] = costs;
  return fn * p < fp * (1 - p) ? fn : -fp;
}

double Criterion::unit() const {
  return gains_only_by_flips() ? costs.false_positive + costs.false_negative : 1;
}

double Criterion::gain_scale(double p, double not_p, double sigma_squared) const {
  if (!gains_only_by_flips()) return sigma_squared;
  const double e = margin(costs, p, not_p);
  return std::sqrt(sigma_squared) * sigma_squared / (sigma_squared + 8 * e * e + 1e-300);
}

double margin(const Costs& costs, double p, double not_p) {
  return (costs.false_negative * p - costs.false_positive * not_p) /
         (costs.false_positive + costs.false_negative);
}

}  // namespace prospect
