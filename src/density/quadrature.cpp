#include "density/quadrature.hpp"

#include <cmath>

#include "base/matrix.hpp"

namespace prospect::density {

double absolute_mass(const double* masses, const Nodes& nodes) {
  const auto& [points, weights, discrete] = nodes;
  const Eigen::Map<const Eigen::ArrayXd> g(masses, std::ssize(weights));
  double sum = g.abs().sum();
  for (Index e = 1; e < g.size() && !discrete; ++e) {
    if (g[e - 1] * g[e] >= 0) continue;
    const double a = std::abs(g[e - 1]) / weights[e - 1];
    const double b = std::abs(g[e]) / weights[e];
    sum -= (points[e] - points[e - 1]) * a * b / (a + b);
  }
  return sum;
}

bool midpoints_resolve(double centre, double half_width, Index count, double mean, double sd) {
  return std::abs(mean - centre) + 3.5 * sd <= half_width &&
         sd >= 0.6 * 2 * half_width / static_cast<double>(count);
}

Nodes midpoints(double least, double most, Index count) {
  const double step = (most - least) / static_cast<double>(count);
  Nodes nodes{{}, std::vector(count, step)};
  for (Index i = 0; i < count; ++i)
    nodes.points.push_back(least + (static_cast<double>(i) + 0.5) * step);
  return nodes;
}

}  // namespace prospect::density
