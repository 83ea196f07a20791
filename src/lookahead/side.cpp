#include "lookahead/side.hpp"

#include <cmath>
#include <numbers>

#include "core/normal.hpp"

namespace prospect {

Side make_side(const Mixture& model, const Matrix& moments, const Costs& costs,
               std::span<const double> weights) {
  const Index components = std::ssize(model);
  Side side{Grid<double>(Side::row(components, Side::kZ), moments.rows()), {}};
  for (const Component& component : model) side.component_weights.push_back(component.weight);

  for (Index x = 0; x < side.size(); ++x) {
    const auto term = [&](Index i, Side::ComponentTerm which) -> double& {
      return side.terms[Side::row(i, which)][x];
    };
    const auto below_zero = [&](Index i, double sign) {  // Phi(-sign z).
      return sign * term(i, Side::kZ) > 0 ? term(i, Side::kTail) : 1 - term(i, Side::kTail);
    };
    double p = 0;
    double not_p = 0;
    for (Index i = 0; i < components; ++i) {
      const double v = moments(x, variance_of(i));
      const double z = term(i, Side::kZ) = moments(x, mean_of(i)) / std::sqrt(1 + v);
      term(i, Side::kPeak) = model[i].weight * std::exp(-0.5 * z * z) / (2 * std::numbers::pi);
      term(i, Side::kTail) = normal_cdf(-std::abs(z));
      term(i, Side::kShare) = v / (1 + v);
      p += model[i].weight * below_zero(i, -1);
      not_p += model[i].weight * below_zero(i, 1);
    }
    const double e = margin(costs, p, not_p);
    const double sign = side.terms[Side::kSign][x] = e >= 0 ? 1 : -1;
    const double differ = side.terms[Side::kDiffer][x] = e >= 0 ? not_p : p;
    side.terms[Side::kAgree][x] = e >= 0 ? p : not_p;
    side.terms[Side::kMargin][x] = std::abs(e);
    side.terms[Side::kWeight][x] = weights.empty() ? 0 : weights[x];
    for (Index i = 0; i < components; ++i) {
      if (components > 1)
        term(i, Side::kSpread) = std::sqrt(model[i].weight) * (differ - below_zero(i, sign));
      term(i, Side::kZ) *= sign;
    }
  }
  return side;
}

}  // namespace prospect
