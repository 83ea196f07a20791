#include "gp/likelihood.hpp"

#include "numerics/normal.hpp"

namespace prospect {

double Likelihood::log_normaliser(Gaussian cavity, double y) const {
  return log_normal_cdf(y * positive.z(cavity));
}

Likelihood::Slopes Likelihood::slopes(Gaussian cavity, double y) const {
  const auto [ratio, shrink] = probit_slopes(y * positive.z(cavity));
  return {y * ratio / positive.spread(cavity.variance),
          shrink / positive.variance(cavity.variance)};
}

}  // namespace prospect
