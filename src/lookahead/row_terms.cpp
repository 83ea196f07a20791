#include "lookahead/row_terms.hpp"

#include <cmath>
#include <numbers>

#include "numerics/normal.hpp"

namespace prospect {

RowTerms make_row_terms(const Mixture& model, Role role, const Matrix& moments, const Costs& costs,
                        std::span<const double> weights) {
  const Index components = std::ssize(model);
  RowTerms rows{PaddedMatrix<double>(RowTerms::row(components, RowTerms::kZ), moments.rows()), {}};
  for (const Component& component : model) rows.component_weights.push_back(component.weight);

  for (Index x = 0; x < rows.size(); ++x) {
    const auto term = [&](Index i, RowTerms::ComponentTerm which) -> double& {
      return rows.terms[RowTerms::row(i, which)][x];
    };
    const auto below_zero = [&](Index i, double sign) {  // It returns Phi(-sign z).
      return sign * term(i, RowTerms::kZ) > 0 ? term(i, RowTerms::kTail)
                                              : 1 - term(i, RowTerms::kTail);
    };
    double p = 0;
    double not_p = 0;
    for (Index i = 0; i < components; ++i) {
      const Event& event = model[i].posterior.prior.event_at(role);
      const double v = moments(x, variance_of(i));
      const double z = term(i, RowTerms::kZ) = event.z({moments(x, mean_of(i)), v});
      term(i, RowTerms::kPeak) = model[i].weight * std::exp(-0.5 * z * z) / (2 * std::numbers::pi);
      term(i, RowTerms::kTail) = normal_cdf(-std::abs(z));
      term(i, RowTerms::kShare) = v / event.variance(v);
      p += model[i].weight * below_zero(i, -1);
      not_p += model[i].weight * below_zero(i, 1);
    }
    const double e = margin(costs, p, not_p);
    const double sign = rows.terms[RowTerms::kSign][x] = e >= 0 ? 1 : -1;
    const double differ = rows.terms[RowTerms::kDiffer][x] = e >= 0 ? not_p : p;
    rows.terms[RowTerms::kAgree][x] = e >= 0 ? p : not_p;
    rows.terms[RowTerms::kMargin][x] = std::abs(e);
    rows.terms[RowTerms::kWeight][x] = weights.empty() ? 0 : weights[x];
    for (Index i = 0; i < components; ++i) {
      if (components > 1)
        term(i, RowTerms::kSpread) = std::sqrt(model[i].weight) * (differ - below_zero(i, sign));
      term(i, RowTerms::kZ) *= sign;
    }
  }
  return rows;
}

}  // namespace prospect
