#include "lookahead/side.hpp"

#include <cmath>
#include <numbers>

#include "core/normal.hpp"

namespace prospect {

Side<double> make_side(const Mixture& model, const Marginals& marginals, const Costs& costs,
                       std::span<const double> weights, const Matrix& errors) {
  using S = Side<double>;
  const Index components = std::ssize(model);
  S side{Grid<double>(S::row(components, S::kZ), marginals.p.size()), {}};
  for (const Component& component : model) side.component_weights.push_back(component.weight);

  Grid<double>& terms = side.terms;
  for (Index x = 0; x < side.size(); ++x) {
    const double e = margin(costs, marginals.p[x], marginals.not_p[x]);
    const double sign = e >= 0 ? 1 : -1;
    const double differ = e >= 0 ? marginals.not_p[x] : marginals.p[x];
    terms[S::kSign][x] = sign;
    terms[S::kAgree][x] = e >= 0 ? marginals.p[x] : marginals.not_p[x];
    terms[S::kDiffer][x] = differ;
    terms[S::kMargin][x] = std::abs(e);
    terms[S::kWeight][x] = weights.empty() ? 0 : weights[x];
    for (Index i = 0; i < components; ++i) {
      const double weight = model[i].weight;
      const double z = sign * marginals.means(i, x) / std::sqrt(1 + marginals.variances(i, x));
      terms[S::row(i, S::kZ)][x] = z;
      terms[S::row(i, S::kPeak)][x] = weight * std::exp(-0.5 * z * z) / (2 * std::numbers::pi);
      terms[S::row(i, S::kError)][x] = errors(i, x);
      if (components > 1) {
        terms[S::row(i, S::kSpread)][x] = std::sqrt(weight) * (differ - normal_cdf(-z));
      }
    }
  }
  return side;
}

Side<float> narrow(const Side<double>& side) {
  return {side.terms.cast<float>(), {side.component_weights.begin(), side.component_weights.end()}};
}

}  // namespace prospect
